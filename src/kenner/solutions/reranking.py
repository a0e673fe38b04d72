"""The second look: where search is in doubt, the reranker reads the best passages of the best few pages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

from kenner.meaning.weights import Features
from kenner.solutions.candidates import Page, Reading
from kenner.solutions.features import in_english
from kenner.solutions.questions import Question

Rerank = Callable[[str, tuple[str, ...]], Sequence[float]]

_PAGES, _SUBJECT_CHARS = 3, 150
_HOPELESS, _BEYOND_DOUBT = 0.08, 0.8
_LEAST_LOGIT, _GREATEST_LOGIT = -9.0, 6.0


@dataclass(frozen=True)
class Pair:
    query: str
    passage: str
    english: bool
    is_a_fix: bool

    @classmethod
    def of(cls, question: Question, reading: Reading, page: Page, passage: str) -> "Pair":
        subject = question.subject.text[:_SUBJECT_CHARS] if question.subject and reading.follows else ""
        return cls(f"{subject} {question.text}".strip(), passage, in_english(reading, page), page.is_a_fix)


def second_look(pairs: Sequence[Pair], best_chance: float, rerank: Rerank) -> list[Features]:
    """Features for the first few of `pairs`, which are best first, or none.

    Across languages there are no keywords, so the reranker is the only second opinion, and counts for more. For an
    English question against an English fix's problem, the vectors alone are as good.
    """
    if not _HOPELESS < best_chance < _BEYOND_DOUBT or (pairs[0].english and pairs[0].is_a_fix):
        return []
    read = pairs[:_PAGES]
    logits = rerank(read[0].query, tuple(one.passage for one in read))
    scores = [min(max(logit, _LEAST_LOGIT), _GREATEST_LOGIT) for logit in logits]
    return [
        {"any": 1.0, "lead": score - fmean(scores)} | ({} if one.english else {"not_english": 1.0, "score": score})
        for score, one in zip(scores, read, strict=True)
    ]
