"""Fits the weights, chooses the thresholds on cases that each fit has not seen, and writes both."""

from collections.abc import Callable, Sequence
from statistics import fmean

from scripts.fit.cases import ROOT, Case, cases
from scripts.fit.model import Ranked, fit, ranked

_FILE = ROOT / "src" / "kenner" / "meaning" / "weights.toml"
_FOLDS = 4
_STEPS = [n / 100 for n in range(1, 100)]

# What each threshold may cost. Most of the cases that have no answer are near misses, written to mislead.
_WRONG_ANSWERS = 0.125
_OFFERS_LOST = 0.03
_MATCHED_WITHOUT_AN_ANSWER, _WRITTEN_MATCHED_WITHOUT_AN_ANSWER = 0.22, 0.08

Tried = Sequence[tuple[Case, Ranked]]


def main(everything: Sequence[Case]) -> None:
    tried = _held_out(everything)
    weights, thresholds = fit(everything), _thresholds(tried)
    tables = {model: {} for model, _ in weights} | {"thresholds": thresholds}
    for (model, name), weight in weights.items():
        tables[model][name] = round(weight, 3)
    lines = [f"\n[{name}]\n" + "".join(f"{k} = {v}\n" for k, v in table.items()) for name, table in tables.items()]
    _FILE.write_text("# Written by `python -m scripts.fit`, from model-written cases.\n" + "".join(lines))
    answerable = [found for case, found in tried if case.answerable and case.whole_store]
    first, among_three = (fmean(any(one.right for one in found[:n]) for found in answerable) for n in (1, 3))
    print(f"{len(everything)} cases. Held out, right first: {first:.2f}, among three: {among_three:.2f}. {thresholds}")


def _held_out(everything: Sequence[Case]) -> Tried:
    sources, tried = sorted({case.source for case in everything}), []
    for fold in (sources[n::_FOLDS] for n in range(_FOLDS)):
        weights = fit([case for case in everything if case.source not in fold])
        tried += [(case, ranked(case, weights)) for case in everything if case.source in fold and case.candidates]
    return tried


def _thresholds(tried: Tried) -> dict[str, float]:
    manuals = [
        found for case, found in tried if case.kind == "manual" and case.whole_store and found[0].model == "page"
    ]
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


if __name__ == "__main__":
    main(list(cases()))
