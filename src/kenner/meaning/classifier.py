"""The one classifier: a network with a single hidden layer, small enough to be fitted in seconds with NumPy."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kenner.encoders.floats import Floats, softmax

Chances = dict[str, float]
Places = NDArray[np.intp]

_BATCH, _MARKS_LENGTH = 64, 3.0


@dataclass(frozen=True)
class Sample:
    """A row of numbers and a set of marks for each part of a text. Each hidden unit hears the part that fits best."""

    rows: Floats
    marks: Sequence[Collection[str]]

    @classmethod
    def single(cls, row: Floats | Sequence[float], marks: Collection[str] = ()) -> "Sample":
        return cls(np.asarray(row, dtype=np.float32)[None], [marks])


@dataclass(frozen=True)
class Training:
    hidden: int = 192
    epochs: int = 8
    rate: float = 3e-3
    dropout: float = 0.3
    """The share of numbers and of marks that each step leaves out."""
    hidden_dropout: float = 0.45
    least_uses: int = 2
    """Of a mark, for it to get weights."""
    spread: float = 0.4
    """To which each number is scaled. The lower, the more the marks count."""


class Classifier:
    def __init__(self, arrays: Mapping[str, Any]) -> None:
        """`arrays` are those of a fitted classifier, also as lists."""
        self.arrays = {
            name: np.asarray(one, dtype=str if name in ("labels", "marks") else np.float32)
            for name, one in arrays.items()
        }
        self._places = {mark: n for n, mark in enumerate(self.arrays["marks"].tolist())}

    @classmethod
    def fit(cls, samples: Sequence[Sample], labels: Sequence[str], training: Training) -> "Classifier":
        """Seeded, so the same examples give the same weights."""
        random, names, hidden = np.random.default_rng(0), sorted(set(labels)), training.hidden
        uses = Counter(mark for one in samples for marks in one.marks for mark in marks)
        marks = ["", *sorted(mark for mark, count in uses.items() if count >= training.least_uses)]
        some = np.vstack([one.rows for one in samples[:: 1 + len(samples) // 5000]])
        fitted = cls(
            {
                "labels": names,
                "marks": marks,
                "centre": some.mean(axis=0),
                "scale": training.spread / np.maximum(some.std(axis=0), 0.02),
                "by_row": random.normal(0, 0.6 / np.sqrt(some.shape[1]), (some.shape[1], hidden)),
                "by_mark": random.normal(0, 0.02, (len(marks), hidden)),
                "out": random.normal(0, 0.05, (hidden, len(names))),
                "bias": np.zeros(len(names)),
            }
        )
        fitted._train(samples, np.equal.outer(labels, names).astype(np.float32), training, random)
        return fitted

    def predict(self, samples: Sequence[Sample]) -> list[Chances]:
        """Each sample's probability of each label."""
        labels, found = self.arrays["labels"].tolist(), []
        for start in range(0, len(samples), _BATCH):
            batch = _Batch([self._coded(one) for one in samples[start : start + _BATCH]], self.arrays)
            heard = np.maximum(np.maximum.reduceat(batch.sums(self.arrays), batch.starts), 0)
            found += softmax(heard @ self.arrays["out"] + self.arrays["bias"]).tolist()
        return [dict(zip(labels, row, strict=True)) for row in found]

    def _coded(self, sample: Sample) -> tuple[Floats, Places, Places]:
        """Every row has the empty mark, which carries the hidden layer's bias."""
        known = [[0, *sorted(self._places[mark] for mark in marks if mark in self._places)] for marks in sample.marks]
        return sample.rows, np.concatenate(known), np.array([len(places) for places in known])

    def _train(self, samples: Sequence[Sample], wanted: Floats, how: Training, random: np.random.Generator) -> None:
        """By RMSProp with dropout, at a rate that falls to nothing."""

        def kept(shape: tuple[int, ...], dropped: float) -> Floats:
            return (random.random(shape, np.float32) > dropped).astype(np.float32) / (1 - dropped)

        coded, weights = [self._coded(one) for one in samples], self.arrays
        squares = {name: np.zeros_like(weights[name]) for name in ("by_row", "by_mark", "out", "bias")}
        epochs = (random.permutation(len(samples)) for _ in range(how.epochs))
        batches = [chosen for order in epochs for chosen in np.array_split(order, 1 + len(samples) // _BATCH)]
        for step, chosen in enumerate(batches, 1):
            batch = _Batch([coded[n] for n in chosen], weights)
            batch.rows *= kept(batch.rows.shape, how.dropout)
            batch.strengths *= kept(batch.strengths.shape, how.dropout)
            sums = batch.sums(weights)
            heard = np.maximum(np.maximum.reduceat(sums, batch.starts), 0)
            awake = kept(heard.shape, how.hidden_dropout)
            error = (softmax(heard * awake @ weights["out"] + weights["bias"]) - wanted[chosen]) / len(chosen)
            blame = (error @ weights["out"].T * awake)[batch.owners] * (sums == heard[batch.owners])
            changes: dict[str, tuple[Places | slice, Floats]] = {
                "by_row": (slice(None), batch.rows.T @ blame),
                "by_mark": batch.by_mark(blame),
                "out": (slice(None), (heard * awake).T @ error),
                "bias": (slice(None), error.sum(axis=0)),
            }
            rate = np.float32(how.rate * (1 - step / len(batches)) * np.sqrt(1 - 0.99**step))
            for name, (where, gradient) in changes.items():
                squares[name][where] = square = 0.99 * squares[name][where] + 0.01 * gradient**2
                weights[name][where] -= rate * gradient / (np.sqrt(square) + 1e-6)


class _Batch:
    """The rows of some samples, one under the other, and which of the marks in use each row has."""

    def __init__(self, coded: Sequence[tuple[Floats, Places, Places]], arrays: Mapping[str, Any]) -> None:
        rows, places, counts = (np.concatenate(each) for each in zip(*coded, strict=True))
        sizes = [len(one[0]) for one in coded]
        self.rows = (rows - arrays["centre"]) * arrays["scale"]
        self.starts, self.owners = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
        self._used, columns = np.unique(places, return_inverse=True)
        self._cells = np.repeat(np.arange(len(rows)), counts), columns
        self.strengths = np.repeat(_MARKS_LENGTH / np.sqrt(counts, dtype=np.float32), counts)
        self._marks = np.zeros((len(rows), len(self._used)), dtype=np.float32)

    def sums(self, arrays: Mapping[str, Any]) -> Floats:
        self._marks[self._cells] = self.strengths
        return np.asarray(self.rows @ arrays["by_row"] + self._marks @ arrays["by_mark"][self._used])

    def by_mark(self, blame: Floats) -> tuple[Places, Floats]:
        return self._used, self._marks.T @ blame
