"""How well each solution near a question fits it, on a scale where one threshold tells an answer from a neighbour."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from kenner.encoders.floats import Floats, multilingual, unit
from kenner.encoders.local import Encoders
from kenner.solutions import roles
from kenner.solutions.index import Wording
from kenner.solutions.literals import codes, family
from kenner.text.language import Language
from kenner.text.terms import terms

SURE = 0.455

_ENGLISH_WITHIN_ENGLISH, _ENGLISH_OTHERWISE = 0.8, 0.1
_BEST_WORDING = 0.25
_RUNNER_UP, _LEAST_RUNNER_UP = 0.35, 0.3
_CROWD, _CROWDED_FROM, _CROWDED_TO = 0.65, 0.45, 0.65
_LENGTH, _MOST_TERMS = 0.045, 16
_LONE_WORDING = 0.045
_BOTH_TROUBLE, _OTHER_KIND, _JUDGED_CHARS = 0.02, 0.1, 600
_SAME_CODE, _SAME_STATUS, _OTHER_CODE, _UNKNOWN_CODE = 0.15, 0.04, 0.3, 0.03
_RERANKED, _UNDECIDED_LOGIT, _LOGITS = 0.03, -4, (-7, 3)
_DOUBTFUL_FROM, _DOUBTFUL_TO, _CLOSE_SECOND = SURE - 0.17, SURE + 0.09, 0.06
_OUT_OF_REACH = _DOUBTFUL_FROM - _CLOSE_SECOND - _BOTH_TROUBLE


@dataclass(frozen=True)
class Question:
    text: str
    language: Language
    vector: Floats

    def weighed(self, english: float) -> Floats:
        """Its dot product with a vector of space `both` gives the English encoder's cosine this share."""
        shares = np.array([1 - english, english], dtype=np.float32)
        return 2 * self.vector * np.repeat(shares, len(self.vector) // 2)


@dataclass(frozen=True)
class _Likeness:
    cosine: float
    allowance: float
    english: bool
    closest: Wording


def fits(question: Question, candidates: Mapping[str, Sequence[Wording]], encoders: Encoders) -> dict[str, float]:
    if not (alike := {ref: _likeness(question, wordings) for ref, wordings in candidates.items()}):
        return {}
    # Each further word of a question lowers its cosine with anything.
    shift = _LENGTH * math.log1p(min(len(terms(question.text)), _MOST_TERMS))
    shift -= _background(sorted((one.cosine for one in alike.values()), reverse=True))
    scores = {ref: one.cosine + one.allowance + shift for ref, one in alike.items()}
    if not (within_reach := [ref for ref in alike if scores[ref] > _OUT_OF_REACH]):
        return scores
    asked, *known = _trouble(encoders, [question, *(alike[ref].closest for ref in within_reach)])
    for ref, trouble in zip(within_reach, known, strict=True):
        scores[ref] += _BOTH_TROUBLE * asked * trouble - _OTHER_KIND * (1 - asked) * trouble
    # Within English the vectors alone are as good. Otherwise only the weaker encoder has had a say.
    for ref in _doubtful(scores):
        if not alike[ref].english:
            logit = np.clip(encoders.rerank(question.text, [alike[ref].closest.text])[0], *_LOGITS)
            scores[ref] += _RERANKED * (float(logit) - _UNDECIDED_LOGIT)
    return scores


def _likeness(question: Question, wordings: Sequence[Wording]) -> _Likeness:
    """Mostly to the solution as a whole, since the fix often names what the problem only hints at."""
    problems = [one for one in wordings if one.part == "problem"]
    english = question.language == "en" and all(one.language == "en" for one in wordings)
    asked = question.weighed(_ENGLISH_WITHIN_ENGLISH if english else _ENGLISH_OTHERWISE)
    closest = max(problems, key=lambda one: float(one.vector @ asked))
    whole = unit(np.sum([one.vector for one in wordings], axis=0).reshape(2, -1)).ravel() / math.sqrt(2)
    cosine = _BEST_WORDING * closest.vector @ asked + (1 - _BEST_WORDING) * whole @ asked
    # A lone title is near every question about the same product.
    allowance = _by_codes(question.text, wordings) - _LONE_WORDING * (english and len(problems) == 1)
    return _Likeness(float(cosine), allowance, english, closest)


def _trouble(encoders: Encoders, said: Sequence[Question | Wording]) -> list[float]:
    """How surely each reports a fault. A fix for a fault seldom answers "how do I …?", however near the topic."""
    meanings = multilingual(np.stack([one.vector for one in said]))
    odds = roles.judge(encoders, "customer", [one.text[:_JUDGED_CHARS] for one in said], meanings)
    return [1 - one["inquiry"] / (one["inquiry"] + one["problem"] + one["failed"]) for one in odds]


def _by_codes(question: str, wordings: Sequence[Wording]) -> float:
    """To a vector, E14 and E15 are the same. And a fix that never mentions the error is less likely to be its fix."""
    if not (asked := codes(question)):
        return 0.0
    known = codes("\n".join(one.text for one in wordings))
    if shared := asked & known:
        return _SAME_STATUS if all(map(str.isdigit, shared)) else _SAME_CODE
    return -_OTHER_CODE if set(map(family, asked)) & set(map(family, known)) else -_UNKNOWN_CODE


def _background(cosines: Sequence[float]) -> float:
    """The fuller the bank, the nearer something is by chance. The other candidates show how near that is."""
    runner_up, crowd = max([*cosines[1:2], _LEAST_RUNNER_UP]), max([*cosines[5:6], _CROWDED_FROM])
    return _RUNNER_UP * runner_up + _CROWD * (min(crowd, _CROWDED_TO) - _CROWDED_FROM)


def _doubtful(scores: Mapping[str, float]) -> list[str]:
    best = sorted(scores, key=lambda ref: -scores[ref])[:2]
    if not _DOUBTFUL_FROM < scores[best[0]] < _DOUBTFUL_TO:
        return []
    return [ref for ref in best if scores[ref] >= scores[best[0]] - _CLOSE_SECOND]
