"""One softmax over a case's pages, its tools, and "none of them"."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kenner.solutions.reranking import Rerank, second_look
from scripts.fit.cases import Candidate, Case

Weights = dict[tuple[str, str], float]

_PRIORS, _STEPS, _RATE = {"page": 6.0, "tool": 1.5, "reranked": 6.0}, 500, 0.05
# Any other feature is evidence for a candidate, whatever the habits of those who wrote the cases.
_MAY_COUNT_AGAINST = {
    *("any", "follows", "writes", "fix", "not_english", "other_language", "crowd", "length"),
    *("opposite", "fault_for_a_question", "fix_title_keywords", "fix_without_the_code", "unshared"),
}


class Place(NamedTuple):
    chance: float
    is_a_tool: bool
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
    prior = np.array([_PRIORS[model] for model, _ in names])
    offset = np.array([one.offset for _, one in everyone])
    x /= spread
    w, mean, square = np.zeros((3, len(names)))
    for step in range(1, _STEPS + 1):
        odds = np.exp(np.clip(offset + x @ w, -40, 40))
        everything = 1 + np.bincount(owner, odds, len(cases))
        wanted = none_is_right + np.bincount(owner, odds * right, len(cases))
        gradient = x.T @ (weight[owner] * odds * (1 / everything[owner] - right / wanted[owner])) + prior * w
        mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
        w = np.maximum(w - _RATE * (mean / (1 - 0.9**step)) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8), least)
    return dict(zip(names, (w / spread).tolist(), strict=True))


def second_stage(case: Case, weights: Weights, rerank: Rerank) -> Case:
    """One candidate for each page and tool. Only those in doubt have features, which come from the reranker."""
    readings = defaultdict(list)
    for one in sorted(case.candidates, key=lambda one: -_log_odds(one, weights)):
        readings[one.model, one.name].append(one)
    merged = [
        replace(some[0], features={}, offset=float(np.logaddexp.reduce([_log_odds(one, weights) for one in some])))
        for some in readings.values()
    ]
    pages, tools = ([one for one in merged if one.model == model] for model in ("page", "tool"))
    pages.sort(key=lambda one: -one.offset)
    odds = np.exp([one.offset for one in pages])
    for n, found in enumerate(second_look([one.pair for one in pages], odds / (1 + odds.sum()), rerank)):
        pages[n] = replace(pages[n], model="reranked", features=dict(found))
    return replace(case, candidates=[*pages, *tools])


def ranked(case: Case, weights: Weights) -> Ranked:
    """Of a case in its second stage, best first."""
    odds = np.exp([_log_odds(one, weights) for one in case.candidates])
    chances = zip(odds / (1 + odds.sum()), case.candidates, strict=True)
    return sorted((Place(float(chance), one.model == "tool", one.right) for chance, one in chances), reverse=True)


def _log_odds(one: Candidate, weights: Weights) -> float:
    return one.offset + sum(weights.get((one.model, name), 0) * value for name, value in one.features.items())


def _spread(column: np.ndarray, name: str) -> float:
    """Among the candidates that have the feature. The constant's is small, so that the prior leaves it free."""
    spread = column[column != 0].std()
    return 0.1 if name == "any" else spread if spread > 1e-6 else 0.5
