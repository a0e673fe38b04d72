"""Classifies a text by the labelled examples that every language's folder holds under one name."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

import numpy as np

from kenner.encoders.floats import Floats, unit
from kenner.encoders.local import Encoders
from kenner.meaning.classifier import Classifier, fitted_once
from kenner.text.language import in_every_language
from kenner.text.packaged import labelled_lines

Examples = Literal["acts", "claims", "follow_ups"]
Chances = dict[str, float]

# The best of a small grid on the conversations in scripts/companies, which are not among the examples.
_WORDING_WEIGHT, _PRIOR = 2.0, 0.1
_READ_CHARS = 600
_TOKEN = re.compile(r"\w+|[?!.,]")
_APOSTROPHES = str.maketrans("", "", "'’")


def classify(encoders: Encoders, examples: Examples, texts: Sequence[str], vectors: Floats) -> list[Chances]:
    """Each text's probability of each label. `vectors` are the texts' embeddings in space `both`."""
    return _fitted(encoders, examples).of(texts, vectors)


def warm_up(encoders: Encoders, *names: Examples) -> None:
    for name in names:
        _fitted(encoders, name)


class _Fitted:
    """An embedding mostly tells the topic. What a text does is in its small words and their order, so both count."""

    def __init__(self, encoders: Encoders, examples: Examples) -> None:
        texts, labels = labelled_lines(*in_every_language(examples))
        seen = Counter(mark for text in texts for mark in _marks(text))
        rarity = {mark: 1 + math.log(len(texts) / count) for mark, count in sorted(seen.items()) if count > 1}
        self._columns = {mark: (column, weight) for column, (mark, weight) in enumerate(rarity.items())}

        def fit() -> Floats:
            features = self._features(texts, encoders.embed(texts, "both"))
            return Classifier.fit(features, labels, _PRIOR / len(texts)).packed()

        packed = encoders.kept([texts, labels, rarity, _WORDING_WEIGHT, _PRIOR], fit)
        self._classifier = Classifier.unpacked(labels, packed)

    def of(self, texts: Sequence[str], vectors: Floats) -> list[Chances]:
        return self._classifier.predict(self._features(texts, vectors))

    def _features(self, texts: Sequence[str], vectors: Floats) -> Floats:
        features = np.zeros((len(texts), vectors.shape[1] + len(self._columns)), dtype=np.float32)
        features[:, : vectors.shape[1]] = vectors
        for wording, text in zip(features[:, vectors.shape[1] :], texts, strict=True):
            for column, weight in (self._columns[mark] for mark in _marks(text) if mark in self._columns):
                wording[column] = weight
            wording[:] = _WORDING_WEIGHT * unit(wording)
        return features


_fitted = fitted_once(_Fitted)


def _marks(text: str) -> set[str]:
    """Its words, their pairs, and its length in steps. All numbers and ids are one word."""
    found = _TOKEN.findall(text[:_READ_CHARS].casefold().translate(_APOSTROPHES))
    words = ["^", *("0" if any(map(str.isdigit, word)) else word for word in found), "$"]
    return {*words, *map(" ".join, pairwise(words)), f"<{int(1.5 * math.log2(len(words)))}>"}
