"""Whether two notes say the same. Their vectors cannot tell: they hardly move when a path, flag or number does."""

import re
from dataclasses import dataclass
from functools import cache

from kenner.notes.cues import DATE, cue, data
from kenner.text.terms import stem, terms

CANDIDATE = 0.72
"""Notes whose cosine is lower are never the same."""
NEIGHBOURS = 8
"""How many of the nearest notes a new one is compared with."""

_CODE = re.compile(r"`([^`\n]{1,300})`")
_WORD = re.compile(r"-{0,2}[\w@$~][\w@$~./+-]*")
_LITERAL = re.compile(r"^-|\d|\w[_/]\w|\w\w\.\w|[a-z][A-Z]|^[A-Z]{2,}s?$")
_QUANTITY = re.compile(r"v?(\d[\d.]*)(?:[a-z]{1,3}|-[a-z]+)?")


@dataclass(frozen=True)
class Gist:
    literals: frozenset[str]
    words: frozenset[str]
    stems: frozenset[str]
    negated: bool


def gist(text: str) -> Gist:
    text = DATE.sub(" ", text.replace("’", "'"))
    words = frozenset(_plain(word) for word in _WORD.findall(text))
    return Gist(literals(text), words, frozenset(terms(text)), bool(cue("text", "negation").search(text)))


def literals(text: str) -> frozenset[str]:
    """What must be copied exactly: code, paths, flags, numbers, identifiers and acronyms."""
    quoted = [word for code in _CODE.findall(text) for word in _WORD.findall(code)]
    shaped = [word for word in _WORD.findall(text) if _LITERAL.search(word.rstrip("./-"))]
    return frozenset(_plain(word) for word in quoted + shaped)


def same(one: Gist, other: Gist, cosine: float) -> bool:
    if cosine < CANDIDATE or _opposed(one, other):
        return False
    mine, theirs = _lacking(one, other), _lacking(other, one)
    if mine and theirs:
        return False
    return cosine >= 0.8


def adds_to(new: Gist, old: Gist) -> bool:
    """Of two that say the same: whether the new one has all the literals of the old, and more."""
    return bool(_lacking(new, old)) and not _lacking(old, new)


def _lacking(one: Gist, other: Gist) -> set[str]:
    """The literals of `one` that `other` does not have."""
    return {literal for literal in one.literals - other.words if stem(literal) not in other.stems}


def _opposed(one: Gist, other: Gist) -> bool:
    for row in _alternatives():
        mine, theirs = row & one.words, row & other.words
        if mine and theirs and not mine & theirs:
            return True
    return False


def _plain(word: str) -> str:
    word = word.rstrip("./-").casefold()
    return quantity[1] if (quantity := _QUANTITY.fullmatch(word)) else word


@cache
def _alternatives() -> list[frozenset[str]]:
    return [frozenset(row.split()) for row in data("cues")["sameness"]["alternatives"]]
