"""A short text as the encoder has read it, word by word, and the samples that classifiers make of that."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from kenner.encoders.floats import Floats, unit
from kenner.encoders.local import Encoders
from kenner.meaning.classifier import Sample
from kenner.text.language import LANGUAGES, function_words

_NOT_A_LETTER, _REPEATS = re.compile(r"[\W_]"), re.compile(r"(.)\1+")
_READ_WORDS = 80
_TOPIC_TAKEN_OUT = 0.6


@dataclass(frozen=True, eq=False)
class Words:
    written: Sequence[str]
    states: Floats
    """A row for each word, and one for the text's start and end."""

    @property
    def text(self) -> str:
        return " ".join(self.written)

    @cached_property
    def vector(self) -> Floats:
        return unit(self.states.sum(axis=0))

    @cached_property
    def _spelled(self) -> "_Spelled":
        return _Spelled(self.written)

    @cached_property
    def own(self) -> Floats:
        """Every word's state holds much of the whole text's topic. Without it, the word's own part stands out."""
        rows = unit(self.states[:-1])
        return unit(rows - _TOPIC_TAKEN_OUT * unit(rows.mean(axis=0)))

    def part(self, start: int, end: int | None = None) -> "Words":
        return Words(self.written[start:end], np.vstack([self.states[:-1][start:end], self.states[-1]]))

    def __add__(self, other: "Words") -> "Words":
        return Words([*self.written, *other.written], np.vstack([self.states[:-1], other.states]))

    @cached_property
    def as_a_whole(self) -> Sample:
        """For what the text does."""
        own = self.own[:_READ_WORDS]
        return Sample(own, [self._spelled.marks(n, 0) for n in range(len(own))])

    @cached_property
    def one_by_one(self) -> list[Sample]:
        """For the part that each word plays."""
        spelled, own = self._spelled, self.own
        rows = np.hstack([own, own - np.vstack([0 * own[:1], own[:-1]])])
        return [Sample.single(row, spelled.marks(n, 3)) for n, row in enumerate(rows)]


def read(encoders: Encoders, texts: Sequence[str]) -> list[Words]:
    """No text may be empty."""
    written = [text.split() for text in texts]
    return list(map(Words, written, encoders.embed_words(written)))


def bare(word: str) -> str:
    return _NOT_A_LETTER.sub("", word).casefold()


@cache
def small_words() -> frozenset[str]:
    return frozenset().union(*map(function_words, LANGUAGES))


class _Spelled:
    """An outline keeps the small words and only the shape of others, so that what is learned holds for any topic."""

    def __init__(self, written: Sequence[str]) -> None:
        self._bare = ["^", *map(bare, written), "$"]
        self._shapes = ["^", *map(_shape, written), "$"]
        self._outline = [
            word + shape.lstrip("xX'") if word in small_words() else shape + word[-2:] * (shape == "x")
            for word, shape in zip(self._bare, self._shapes, strict=True)
        ]

    def marks(self, place: int, reach: int) -> list[str]:
        n, words, outline = place + 1, self._bare, self._outline
        near = range(max(n - reach, 0), min(n + reach + 1, len(words)))
        return [
            *(f"{at - n} {words[at]}" for at in {*near, n - 1}),
            *(f"shape {at - n} {self._shapes[at]}" for at in near if abs(at - n) < 2),
            *(f"outline {at - n} {outline[at - 1]} {outline[at]}" for at in {*near[2:-1], n, n + 1}),
            f"pair {words[n - 1]} {words[n]}",
            f"start {words[n][:5]}",
            f"end {words[n][-3:]}",
            f"place {min(place, 3)}",
        ]


def _shape(word: str) -> str:
    if word.isalpha() and (word.islower() or word.istitle()) and len(word) > 1:  # most are, and this is quicker
        return "x" if word.islower() else "Xx"
    kinds = ("0" if one.isdigit() else "X" if one.isupper() else "x" if one.isalpha() else one for one in word[:40])
    return _REPEATS.sub(r"\1", "".join(kinds).replace("’", "'"))[-5:]
