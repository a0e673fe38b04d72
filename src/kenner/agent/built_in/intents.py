"""Recognises the moves that every conversation has: a greeting, thanks, "that didn't help", asking for a person."""

from functools import cached_property
from typing import Literal, cast

from kenner.encoders.classifier import Classifier
from kenner.encoders.floats import Floats
from kenner.encoders.local import Encoders
from kenner.text.packaged import packaged

Intent = Literal["greeting", "thanks", "not_helped", "person", "abilities", "other"]

_LONGEST_WORDS = 25  # a longer message says more than a move
_SURE, _NEAR = 0.6, 0.6


class Intents:
    def __init__(self, encoders: Encoders) -> None:
        self._encoders = encoders

    def of(self, text: str, vector: Floats) -> Intent:
        if len(text.split()) > _LONGEST_WORDS:
            return "other"
        classifier, examples, labels = self._fitted
        (chances,) = classifier.predict(vector[None])
        best = max(chances, key=chances.__getitem__)
        # The classifier has an opinion on anything, so the message must also resemble one of that move's examples.
        nearest = max(cosine for cosine, label in zip(examples @ vector, labels, strict=True) if label == best)
        return cast(Intent, best) if chances[best] >= _SURE and nearest >= _NEAR else "other"

    @cached_property
    def _fitted(self) -> tuple[Classifier, Floats, list[str]]:
        by_label = packaged(__package__, "intents")
        labels = [label for label, texts in by_label.items() for _ in texts]
        vectors = self._encoders.embed_examples([text for texts in by_label.values() for text in texts])
        return Classifier.fit(vectors, labels, penalty=3e-4), vectors, labels
