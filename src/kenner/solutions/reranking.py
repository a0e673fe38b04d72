"""The second look: where search is in doubt, the reranker reads the best passages of the best few pages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

from kenner.meaning.weights import Features
from kenner.solutions.candidates import Page, Reading
from kenner.solutions.features import in_english
from kenner.solutions.questions import Question

Rerank = Callable[[str, tuple[str, ...]], Sequence[float]]

_PAGES, _SUBJECT_CHARS, _PASSAGE_CHARS = 3, 150, 480
_HOPELESS, _A_RIVAL, _BEYOND_DOUBT = 0.08, 0.15, 0.8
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
        return cls(
            f"{subject} {question.text}".strip(), passage[:_PASSAGE_CHARS], in_english(reading, page), page.is_a_fix
        )


def second_look(pairs: Sequence[Pair], chances: Sequence[float], rerank: Rerank) -> list[Features]:
    """Features for the first few of `pairs`, which are best first, or none. It costs as much as the rest of a turn.

    Across languages there are no keywords, so the reranker is the only second opinion, and counts for more. Within
    English it only decides between a manual's close rivals.
    """
    best, second, *_ = (*chances, 0.0, 0.0)
    if not _HOPELESS < best < _BEYOND_DOUBT:
        return []
    if pairs[0].english and (pairs[0].is_a_fix or second < _A_RIVAL):
        return []
    read = pairs[:_PAGES]
    logits = rerank(read[0].query, tuple(one.passage for one in read))
    scores = [min(max(logit, _LEAST_LOGIT), _GREATEST_LOGIT) for logit in logits]
    return [
        {"any": 1.0, "lead": score - fmean(scores)} | ({} if one.english else {"not_english": 1.0, "score": score})
        for score, one in zip(scores, read, strict=True)
    ]
