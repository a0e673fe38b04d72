"""One softmax over a case's pages, its tools, and "none of them"."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scripts.fit.cases import Case

Weights = dict[tuple[str, str], float]

_PRIOR, _STEPS, _RATE = 8.0, 500, 0.05
# Any other feature is evidence for a candidate, whatever the habits of those who wrote the cases.
_MAY_COUNT_AGAINST = {
    *("any", "follows", "writes", "fix", "not_english", "other_language", "crowd", "length"),
    *("opposite", "names_anothers_id", "fault_for_a_question", "fix_title_keywords"),
}


class Place(NamedTuple):
    chance: float
    model: str
    right: bool


Ranked = list[Place]


def fit(cases: Sequence[Case]) -> Weights:
    """Maximises the chance of the right candidates together, by Adam, with an L2 prior on standardised weights."""
    everyone = [(n, one) for n, case in enumerate(cases) for one in case.candidates]
    names = sorted({(one.model, name) for _, one in everyone for name in one.features})
    x = np.array([[one.features.get(name, 0) * (one.model == model) for model, name in names] for _, one in everyone])
    owner, right = np.array([n for n, _ in everyone]), np.array([one.right for _, one in everyone])
    weight, none_is_right = np.array([case.weight for case in cases]), np.bincount(owner, right, len(cases)) == 0
    spread = np.array([_spread(column, name) for column, (_, name) in zip(x.T, names, strict=True)])
    least = np.array([-np.inf if name in _MAY_COUNT_AGAINST else 0 for _, name in names])
    x /= spread
    w, mean, square = np.zeros((3, len(names)))
    for step in range(1, _STEPS + 1):
        odds = np.exp(np.clip(x @ w, -40, 40))
        everything = 1 + np.bincount(owner, odds, len(cases))
        wanted = none_is_right + np.bincount(owner, odds * right, len(cases))
        gradient = x.T @ (weight[owner] * odds * (1 / everything[owner] - right / wanted[owner])) + _PRIOR * w
        mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
        w = np.maximum(w - _RATE * (mean / (1 - 0.9**step)) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8), least)
    return dict(zip(names, (w / spread).tolist(), strict=True))


def ranked(case: Case, weights: Weights) -> Ranked:
    """Each page and tool, best first."""
    odds: dict[tuple[str, str, bool], float] = defaultdict(float)
    for one in case.candidates:
        logit = sum(weights.get((one.model, name), 0) * value for name, value in one.features.items())
        odds[one.name, one.model, one.right] += float(np.exp(logit))
    whole = 1 + sum(odds.values())
    return sorted((Place(own / whole, model, right) for (_, model, right), own in odds.items()), reverse=True)


def _spread(column: np.ndarray, name: str) -> float:
    """Among the candidates that have the feature. The constant's is small, so that the prior leaves it free."""
    spread = column[column != 0].std()
    return 0.1 if name == "any" else spread if spread > 1e-6 else 0.5
