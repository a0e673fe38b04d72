"""A solution, before and after it is stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from kenner.text.language import Language

Status = Literal["published", "review", "retired"]
Source = Literal["ticket", "staff"]

MOST_WORDINGS = 10


@dataclass(frozen=True)
class Lesson:
    """A problem and its fix. `wordings` are other ways to put the problem: matched on, never shown to a customer."""

    problem: str
    solution: str
    wordings: Sequence[str] = ()
    doubtful: Sequence[str] = ()
    """Words of the fix that may be the customer's."""
    doubt: str | None = None
    """Why it must wait for review, in words that complete "held because …"."""


@dataclass(frozen=True)
class Nothing:
    """Why a ticket has no lesson, in words that complete "skipped because …" and never quote it."""

    reason: str


NO_ADVICE = Nothing("staff gave no advice that others could use")


@dataclass(frozen=True)
class Solution:
    id: str
    problem: str
    solution: str
    status: Status
    source: Source
    vetted: bool
    url: str | None
    language: Language
    wordings: Sequence[str]
    doubtful: Sequence[str]
    evidence: int
    created_at: datetime
    updated_at: datetime

    @property
    def lesson(self) -> Lesson:
        return Lesson(self.problem, self.solution, self.wordings, self.doubtful)
