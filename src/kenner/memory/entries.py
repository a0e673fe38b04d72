"""What a bank holds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import Any, Literal

from kenner.db.tables.memory import memories
from kenner.encoders.floats import Floats

Status = Literal["active", "superseded", "retired"]


@dataclass(frozen=True)
class Draft:
    """An entry before it is stored. `attrs` is whatever the bank's policy wants to keep with it, as JSON."""

    text: str
    vector: Floats
    said_at: datetime
    source: str = "said"
    ref: str | None = None
    thread: str | None = None
    attrs: Mapping[str, Any] = field(default_factory=dict)
    status: Status = "active"
    evidence: int = 1


@dataclass(frozen=True)
class Entry:
    id: int
    text: str
    status: Status
    source: str
    ref: str | None
    thread: str | None
    attrs: Mapping[str, Any]
    evidence: int
    superseded_by: int | None
    said_at: datetime
    created_at: datetime
    updated_at: datetime


ENTRY_COLUMNS = [memories.c[one.name] for one in fields(Entry)]
