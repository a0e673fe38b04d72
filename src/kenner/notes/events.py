"""What agents and people do to the notes. The lessons follow from these events, in a database or from tracked files."""

import hashlib
import secrets
from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field

from kenner.db.columns import now
from kenner.memory.entries import Status
from kenner.memory.journal import Observation
from kenner.text.dates import Timestamp

Kind = Literal[
    "note", "edit", "helpful", "outdated", "retire", "restore", "pin", "unpin", "checked", "undo", "forget", "verdicts"
]  # fmt: skip
Relation = Literal["same", "narrower", "replaces", "conflicts", "beside"]

FIRST_NUMBER = 10**11


def number_of(text: str) -> int:
    """The same in every clone. With twelve digits, two of 20,000 notes share one in one project of 5,000."""
    digest = hashlib.sha256(" ".join(text.split()).encode()).digest()
    return FIRST_NUMBER + int.from_bytes(digest[:8]) % (9 * FIRST_NUMBER)


class Verdict(BaseModel):
    """What the classifiers make of a note by itself. `dropped` is the reason why it is no lesson."""

    dropped: str | None = None
    merit: Annotated[float, Field(ge=0, le=1)] = 0
    reverses: bool = False


class Kept(BaseModel):
    """What a store knew of a lesson before it was shared."""

    number: int
    status: Status = "active"
    evidence: Annotated[int, Field(ge=1, le=10**6)] = 1
    agents: list[str] = []
    helped: list[str] = []
    pinned: bool = False
    stale: bool = False


class Event(BaseModel):
    kind: Kind
    at: Timestamp = Field(default_factory=now)
    by: str
    name: str = Field(default="", exclude=True)
    """In a shared journal, that of its file. Names sort by time."""
    note: int | None = None
    """The lesson that it is about."""
    text: str = ""
    """A note with the headings that it needs, or a reason."""

    body: str | None = None
    context: list[str] = []
    when: str = ""
    """The headings that forbid or restrict it."""
    logged: bool = False
    file: str | None = None
    topic: str | None = None
    paths: list[str] | None = None
    local: bool = False
    apart: bool = False
    """A person wants it kept as it is."""
    kept: Kept | None = None

    gone: bool = False
    """Of a check: git shows that what the note names was there and went. Of forgetting: so do any edits of it."""
    undoes: str | None = None
    forgotten: list[int] = []
    verdicts: dict[int, Verdict] = {}
    relations: dict[int, dict[int, Relation]] = {}
    """By the later note's number, and then by the earlier one's."""

    @classmethod
    def of(cls, seen: Observation) -> Self:
        fields = {"kind": seen.kind, "at": seen.said_at, "by": seen.actor or "", "text": seen.text}
        return cls.model_validate({**seen.details, **fields})

    @property
    def details(self) -> dict[str, Any]:
        """All that a row of the journal has no column for."""
        return self.model_dump(mode="json", exclude_defaults=True, exclude={"kind", "at", "by", "text"})

    @property
    def is_a_text(self) -> bool:
        return self.kind in ("note", "edit")

    def named(self) -> Self:
        return self.model_copy(update={"name": self.name or _new_name(self.at, self.kind)})


def _new_name(at: datetime, kind: Kind) -> str:
    return f"{at:%Y-%m/%d-%H%M%S%f}-{secrets.token_hex(4)}-{kind}.json"
