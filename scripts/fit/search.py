"""Fits the weights of search and routing, and chooses their thresholds on cases that each fit has not seen."""

from collections.abc import Callable, Sequence
from functools import cache
from statistics import fmean

from kenner.encoders.local import Encoders
from scripts.fit.cases import Case, cases
from scripts.fit.model import Ranked, Weights, fit, ranked, second_stage
from scripts.fit.saving import save_weights

_FOLDS = 4
_STEPS = [n / 100 for n in range(1, 100)]

# What each threshold may cost. Most of the cases that have no answer are near misses, written to mislead.
_WRONG_ANSWERS = 0.14
_OFFERS_LOST = 0.011
_MATCHED_WITHOUT_AN_ANSWER, _WRITTEN_MATCHED_WITHOUT_AN_ANSWER = 0.11, 0.105

Tried = Sequence[tuple[Case, Ranked]]


def main(encoders: Encoders) -> None:
    everything = list(cases())
    rerank = cache(lambda query, passages: encoders.rerank(query, passages).tolist())
    weights = fit(everything)
    weights |= fit([second_stage(case, weights, rerank) for case in everything if case.whole_store])
    tried = _held_out(everything, weights, rerank)
    thresholds = _thresholds(tried)
    tables = {model: {} for model, _ in weights} | {"thresholds": thresholds}
    for (model, name), weight in weights.items():
        tables[model][name] = round(weight, 3)
    save_weights(tables)
    answerable = [found for case, found in tried if case.answerable and case.whole_store]
    first, among_three = (fmean(any(one.right for one in found[:n]) for found in answerable) for n in (1, 3))
    print(f"{len(everything)} cases. Held out, right first: {first:.2f}, among three: {among_three:.2f}. {thresholds}")


def _held_out(everything: Sequence[Case], weights: Weights, rerank: Callable) -> Tried:
    """The first stage is fitted anew without each case's source. The second has four weights, and stays."""
    sources, tried = sorted({case.source for case in everything}), []
    for fold in (sources[n::_FOLDS] for n in range(_FOLDS)):
        first = fit([case for case in everything if case.source not in fold])
        unseen = [case for case in everything if case.source in fold and case.candidates]
        tried += [(case, ranked(second_stage(case, first, rerank), weights)) for case in unseen]
    return tried


def _thresholds(tried: Tried) -> dict[str, float]:
    manuals = [found for case, found in tried if case.kind == "manual" and case.whole_store and not found[0].is_a_tool]
    offers = [sum(one.chance for one in found[:3]) for found in manuals if any(one.right for one in found[:3])]

    def lowest(cost: Callable[[float], float], most: float) -> float:
        return next(step for step in _STEPS if cost(step) <= most)

    def wrong(step: float) -> float:
        return fmean(not found[0].right for found in manuals if found[0].chance >= step)

    def matched(kind: str) -> Callable[[float], float]:
        best = [found[0].chance for case, found in tried if case.kind == kind and not case.answerable]
        return lambda step: fmean(chance >= step for chance in best)

    return {
        "sure": lowest(wrong, _WRONG_ANSWERS),
        "offer": round(sorted(offers)[int(_OFFERS_LOST * len(offers))], 2),
        "match": lowest(matched("learned"), _MATCHED_WITHOUT_AN_ANSWER),
        "match_written": lowest(matched("written"), _WRITTEN_MATCHED_WITHOUT_AN_ANSWER),
    }
