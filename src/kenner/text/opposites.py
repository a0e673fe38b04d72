"""Tells whether a text explains only the opposite of what is asked. To an encoder, on and off are nearly the same."""

import re
from functools import cache

from kenner.text.language import in_every_language
from kenner.text.terms import stem

Direction = tuple[int, int]
"""A pair's place among the languages' `opposites`, and one of its two sides."""

_WORD = re.compile(r"[^\W\d_]+")
_APART = 5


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
    for listed in in_every_language("cues"):
        for pair, sides in enumerate(listed["opposites"]):
            for side, phrase in ((side, phrase) for side, phrases in enumerate(sides) for phrase in phrases):
                first, *rest = map(stem, phrase.split())
                found.setdefault(first, []).append((set(rest), (pair, side)))
    return found
