"""Whether two notes say the same. Their vectors cannot tell: they hardly move when a path, flag or number does."""

import re
from dataclasses import dataclass
from functools import cache

from kenner.notes.cues import DATE, cue
from kenner.text.packaged import packaged
from kenner.text.terms import stem, terms

CANDIDATE = 0.64
"""Notes whose cosine is lower are never the same."""
NEIGHBOURS = 8
"""How many of the nearest notes a new one is compared with."""

_ALIKE, _SYNONYM = 1.25, 0.93

_CODE = re.compile(r"`([^`\n]{1,300})`")
_WORD = re.compile(r"(?<![\w-])-{0,2}[\w@$~][\w@$~./+-]*")
_SHAPED = re.compile(r"^-|\d|\w_\w|\w\w\.\w|[a-z][A-Z]|^[A-Z]{2,}s?$|/$")
_NAME = re.compile(r"\b[a-z]+,? (?=([A-Z][a-z]+)\b)")
_QUANTITY = re.compile(r"v?(\d[\d.]*)(?:[a-z]{1,3}|-[a-z]+)?")


@dataclass(frozen=True)
class Gist:
    """`denied` is the word that follows each negation."""

    literals: frozenset[str]
    words: frozenset[str]
    stems: frozenset[str]
    denied: frozenset[str]


def gist(text: str) -> Gist:
    text = DATE.sub(" ", text.replace("’", "'"))
    affirmed, *negated = cue("text", "negation").split(text)
    stems = terms(cue("text", "advice").sub(" ", " ".join([affirmed, *negated])))
    denied = [next((term for term in terms(part[:60]) if term != stem("use")), "") for part in negated]
    words = [_plain(part) for word in _WORD.findall(text) for part in {word, *word.split("/")}]
    return Gist(frozenset(map(_plain, literals(text))), frozenset(words), frozenset(stems), frozenset(denied))


def same(one: Gist, other: Gist, cosine: float) -> bool:
    if cosine < CANDIDATE or (_lacking(one, other) and _lacking(other, one)) or _opposed(one, other):
        return False
    shared = len(one.stems & other.stems)
    mine, theirs = len(one.stems) - shared, len(other.stems) - shared
    # One sentence with a word exchanged is about something else, unless the encoders take the two for synonyms.
    if mine == theirs == 1 and cosine < _SYNONYM and len(one.words ^ other.words) <= 2:
        return False
    covered = shared / (shared + min(mine, theirs)) if shared else 0
    return cosine >= _SYNONYM or cosine + covered * min(shared / 4, 1) >= _ALIKE


def adds_to(new: Gist, old: Gist) -> bool:
    """Of two that say the same: whether the new one has all the literals of the old, and says more."""
    return not _lacking(old, new) and (bool(_lacking(new, old)) or len(new.stems) > 1.5 * len(old.stems))


def literals(text: str) -> list[str]:
    """What must be copied exactly: code, paths, flags, numbers, identifiers and names."""
    found = [word for code in _CODE.findall(text) for word in _WORD.findall(code)] + _NAME.findall(text)
    for word in _WORD.findall(_CODE.sub(" ", text)):
        word = word.rstrip(".-")
        is_path = word.count("/") > 1 or "." in word or word.endswith("/")
        parts = [word] if is_path else word.split("/")
        found += [part for part in parts if _SHAPED.search(part) or part.count("/") > 1 or part in _numbers()]
    return list(dict.fromkeys(word.rstrip(".") for word in found))


def _lacking(one: Gist, other: Gist) -> set[str]:
    """The literals of `one` that `other` does not have."""
    missing = one.literals - other.words
    return {literal for literal in missing if not (literal.isalpha() and stem(literal) in other.stems)}


def _opposed(one: Gist, other: Gist) -> bool:
    if one.denied.isdisjoint(other.denied) and one.denied != other.denied and len(one.stems ^ other.stems) <= 1:
        return True
    return any(
        (mine := row & one.words) and (theirs := row & other.words) and mine.isdisjoint(theirs)
        for row in _alternatives()
    )


def _plain(word: str) -> str:
    word = word.rstrip("./-").casefold()
    return quantity[1] if (quantity := _QUANTITY.fullmatch(word)) else _numbers().get(word, word)


@cache
def _numbers() -> dict[str, str]:
    return {word: str(n) for n, word in enumerate(packaged(__package__, "cues")["sameness"]["numbers"].split(), 2)}


@cache
def _alternatives() -> list[frozenset[str]]:
    return [frozenset(row.split()) for row in packaged(__package__, "cues")["sameness"]["alternatives"]]
