"""Tells what a clause does: states a fact, takes one back, asks, supposes, gives an order.

An embedding mostly says what a clause is about, and its small words say what it does. The classifier sees both.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from kenner.encoders.classifier import Classifier
from kenner.encoders.floats import Floats
from kenner.encoders.local import Encoders
from kenner.memory.facts.vocabulary import attributes, empty_words, examples, tokens, words

Chances = dict[str, float]

_WORDING_WEIGHT, _PENALTY = 0.2, 1e-4
_CLASSES = ("possessives", "be", "verbs", "other_verbs", "negations", "changes", "endings", "many")


class Speech:
    def __init__(self, encoders: Encoders) -> None:
        texts, labels = examples("clauses_en", "clauses_de")
        seen = Counter(mark for text in texts for mark in _wording(text))
        self._columns = {mark: n for n, mark in enumerate(sorted(mark for mark in seen if seen[mark] > 1))}
        self._classifier = Classifier.fit(self._features(texts, encoders.embed_examples(texts)), labels, _PENALTY)

    def of(self, texts: Sequence[str], vectors: Floats) -> list[Chances]:
        """The chance of each label of data/clauses_en.toml."""
        return self._classifier.predict(self._features(texts, vectors))

    def _features(self, texts: Sequence[str], vectors: Floats) -> Floats:
        wording = np.zeros((len(texts), len(self._columns)), dtype=np.float32)
        for row, text in zip(wording, texts, strict=True):
            row[[self._columns[mark] for mark in _wording(text) if mark in self._columns]] = _WORDING_WEIGHT
        return np.hstack([vectors, wording])


@cache
def speech(encoders: Encoders) -> Speech:
    return Speech(encoders)


def _wording(text: str) -> set[str]:
    said = tokens(text)[:60]
    outline = ["^", *(word if word in empty_words() else "0" if word[0].isdigit() else "_" for word in said), "$"]
    marks = {*said, *(f"{first} {second}" for first, second in pairwise(outline))}
    marks |= {f"<{name}>" for name in _CLASSES if not words(name).isdisjoint(said)}
    if not attributes("single", "other", "environments").keys().isdisjoint(said):
        marks.add("<attribute>")
    return marks | ({"?", "??"} if "?" in text else set())  # twice, since it says more than any word
