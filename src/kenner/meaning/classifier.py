"""A small logistic regression, fitted at first use on example sentences that ship with Kenner."""

import threading
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

import numpy as np

from kenner.encoders.floats import Floats, softmax

T = TypeVar("T")

_STEPS = 300


def fitted_once(fit: Callable[..., T]) -> Callable[..., T]:
    """As `cache`, but those who ask during the fit wait for it. At a start, requests and the curator all ask."""
    fitted, locks = cache(fit), dict[Hashable, threading.Lock]()

    def ask(*arguments: Hashable) -> T:
        with locks.setdefault(arguments, threading.Lock()):
            return fitted(*arguments)

    return ask


@dataclass(frozen=True)
class Classifier:
    labels: tuple[str, ...]
    centre: Floats
    weights: Floats
    bias: Floats

    @classmethod
    def fit(cls, features: Floats, labels: Sequence[str], penalty: float = 1e-3) -> "Classifier":
        """Deterministic: accelerated gradient descent from zero, with an L2 `penalty`."""
        names = tuple(sorted(set(labels)))
        wanted = np.equal.outer(labels, names).astype(np.float32)
        centre = features.mean(axis=0)
        x = np.zeros((len(features), features.shape[1] + 1), dtype=np.float32)
        np.subtract(features, centre, out=x[:, :-1])
        # A constant column of the features' own size carries the bias, so that one step size suits all.
        x[:, -1] = level = np.float32(np.linalg.norm(x) / np.sqrt(len(x)) / 4)
        smaller_gram = x.T @ x if len(x) > x.shape[1] else x @ x.T
        step = 1 / (float(np.linalg.norm(smaller_gram)) / (2 * len(x)) + penalty)
        weights = ahead = np.zeros((x.shape[1], len(names)), dtype=np.float32)
        for n in range(_STEPS):
            gradient = x.T @ (softmax(x @ ahead) - wanted) / len(x) + penalty * ahead
            before, weights = weights, ahead - step * gradient
            ahead = weights + n / (n + 3) * (weights - before)
        return cls(names, centre, weights[:-1], weights[-1] * level)

    def packed(self) -> Floats:
        """One array, to be kept on disk."""
        return np.vstack([self.weights, self.bias - self.centre @ self.weights])

    @classmethod
    def unpacked(cls, labels: Sequence[str], packed: Floats) -> "Classifier":
        return cls(tuple(sorted(set(labels))), np.zeros(len(packed) - 1, dtype=np.float32), packed[:-1], packed[-1])

    def predict(self, features: Floats) -> list[dict[str, float]]:
        """Each row's probability of each label."""
        rows = softmax((features - self.centre) @ self.weights + self.bias)
        return [dict(zip(self.labels, row.tolist(), strict=True)) for row in rows]
