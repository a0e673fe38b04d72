"""Negations and opposites. To an encoder, on and off are nearly the same, and so are "use" and "never use"."""

import re
from functools import cache

from kenner.text.language import cues, tables
from kenner.text.terms import stem, terms

Direction = tuple[int, int]
"""A pair's place among the languages' `opposites`, and one of its two sides."""

_WORD = re.compile(r"[^\W\d_]+")
_APART, _DENIED_TERMS = 5, 3
_CLAUSE = re.compile(r"[.;:!?,](?:\s|$)|\n| [-–—] ")


def is_negated(text: str) -> bool:
    return any(_negations(part) for part in _CLAUSE.split(text))


def denied(text: str, other: str) -> set[str]:
    """The terms that `text` has only after a negation, and `other` only without one."""
    (affirmed, negated), (affirmed_there, negated_there) = _sides(text), _sides(other)
    return (negated - affirmed) & (affirmed_there - negated_there)


def _negations(clause: str) -> list[int]:
    words = clause.casefold().replace("’", "").replace("'", "").split()
    return [n for n, word in enumerate(words) if word.strip("*_()") in cues("negations")]


def _sides(text: str) -> tuple[set[str], set[str]]:
    """The terms that are affirmed, and the few after each negation. One that ends its clause denies what is before."""
    affirmed, negated = set(), set()
    for clause in _CLAUSE.split(text):
        words = clause.split()
        place = next(iter(_negations(clause)), len(words))
        before, after = (terms(" ".join(part), "en") for part in (words[:place], words[place + 1 :]))
        denial = after[:_DENIED_TERMS] or (before if place < len(words) else [])
        affirmed |= set(before) - set(denial)
        negated |= set(denial)
    return affirmed, negated


def directions(text: str) -> set[Direction]:
    stems = [stem(word) for word in _WORD.findall(text)]
    return {
        direction
        for place, word in enumerate(stems)
        for rest, direction in _phrases().get(word, ())
        if rest <= set(stems[place + 1 : place + 1 + _APART])
    }


def only_the_opposite(asked: set[Direction], title: str, text: str) -> bool:
    """The title goes the other way, and neither it nor the text ever goes the way that is asked."""
    opposite = {(pair, 1 - side) for pair, side in asked} - asked
    if not opposite or not (against := opposite & directions(title)):
        return False
    return bool({(pair, 1 - side) for pair, side in against} - directions(f"{title}\n{text}"))


@cache
def _phrases() -> dict[str, list[tuple[set[str], Direction]]]:
    """By a phrase's first stem: its other stems, and its direction."""
    found: dict[str, list[tuple[set[str], Direction]]] = {}
    for listed in tables("cues"):
        for pair, sides in enumerate(listed["opposites"]):
            for side, phrase in ((side, phrase) for side, phrases in enumerate(sides) for phrase in phrases):
                first, *rest = map(stem, phrase.split())
                found.setdefault(first, []).append((set(rest), (pair, side)))
    return found
