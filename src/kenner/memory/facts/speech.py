"""Tells what a clause does: states a fact, takes one back, asks, supposes, gives an order.

An embedding mostly says what a clause is about, and its small words say what it does. A kernel ridge regression over
both is fitted on the examples at first use. Its weights are then kept beside the models.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from kenner.encoders.floats import Floats, softmax
from kenner.encoders.local import Encoders
from kenner.meaning.classifier import fitted_once
from kenner.memory.facts.statements import take_apart
from kenner.memory.facts.vocabulary import all_attributes, data, empty_words, tokens, words
from kenner.text.packaged import labelled_lines

Chances = dict[str, float]

# Chosen by leaving out one example at a time.
_WORDING_SHARE, _CLASS_WEIGHT, _STEEPNESS, _RIDGE, _SHARPNESS = 0.3, 1.6, 1.5, 0.1, 8
_READ_CHARS, _STEPS = 400, 150
_CLASSES = """first_persons possessives addressees relations be verbs negations changes endings many standing passing
troubles"""


class Speech:
    def __init__(self, encoders: Encoders) -> None:
        texts, labels = labelled_lines(data("clauses_en"), data("clauses_de"))
        self._labels, self._vectors = sorted(set(labels)), encoders.embed_examples(texts)
        wordings = [_wording(text) for text in texts]
        postings: dict[str, dict[int, float]] = defaultdict(dict)
        for n, wording in enumerate(wordings):
            for mark, weight in wording.items():
                postings[mark][n] = weight
        self._postings = {mark: (np.array([*of]), np.array([*of.values()])) for mark, of in postings.items()}
        wanted = np.equal.outer(labels, self._labels).astype(np.float32)
        self._weights = encoders.kept(
            [texts, labels, wordings, _WORDING_SHARE, _STEEPNESS, _RIDGE, _STEPS],
            lambda: _solve(self._likeness(wordings, self._vectors), wanted),
        )

    def of(self, texts: Sequence[str], vectors: Floats) -> list[Chances]:
        """The chance of each label of data/clauses_en.toml."""
        scores = self._likeness([_wording(text) for text in texts], vectors) @ self._weights
        return [dict(zip(self._labels, row.tolist(), strict=True)) for row in softmax(_SHARPNESS * scores)]

    def _likeness(self, wordings: Sequence[dict[str, float]], vectors: Floats) -> Floats:
        """Of each text to each example."""
        cosines = (1 - _WORDING_SHARE) * vectors @ self._vectors.T
        for row, wording in zip(cosines, wordings, strict=True):
            for mark in sorted(wording.keys() & self._postings.keys()):
                places, weights = self._postings[mark]
                row[places] += _WORDING_SHARE * wording[mark] * weights
        cosines -= 1  # in place: among the examples themselves, each copy would be 80 MB
        cosines *= _STEEPNESS
        return np.asarray(np.exp(cosines, out=cosines), dtype=np.float32)


speech = fitted_once(Speech)


def _solve(likeness: Floats, wanted: Floats) -> Floats:
    """By conjugate gradients, since `numpy.linalg.solve` would make two copies in double precision."""
    weights, residual = np.zeros_like(wanted), wanted.copy()
    direction, size = residual.copy(), (residual**2).sum(axis=0)
    for _ in range(_STEPS):
        image = likeness @ direction + _RIDGE * direction
        step = size / (direction * image).sum(axis=0)
        weights += step * direction
        residual -= step * image
        before, size = size, (residual**2).sum(axis=0)
        direction = residual + size / before * direction
    return weights


def _wording(text: str) -> dict[str, float]:
    """A sparse unit vector of the words, their classes, and the pairs of its outline. Names are left out."""
    said = tokens(start := text[:_READ_CHARS])
    names = {start[word.start : word.end].lower() for word in take_apart(start).words if word.named}
    outline = ["^", *("_" if word in names else _outline(word) for word in said), "$"]
    classes = {name: not words(name).isdisjoint(said) for name in _CLASSES.split()} | {
        "attribute": not all_attributes().keys().isdisjoint(said),
        "name": bool(names),
        "question": "?" in text,
        "last question": text.endswith("?"),
    }
    marks = dict.fromkeys([*(word for word in said if word not in names), *map(" ".join, pairwise(outline))], 1.0)
    marks |= {f"<{name}>": _CLASS_WEIGHT for name, present in classes.items() if present}
    length = math.hypot(*marks.values())
    return {mark: weight / length for mark, weight in marks.items()}


def _outline(word: str) -> str:
    """A small word as it is, and of any other only its kind, so that what is learned holds for every topic."""
    if word in empty_words():
        return word
    return "0" if word[0].isdigit() else "-ing" if word.endswith("ing") else "-ed" if word.endswith("ed") else "_"
