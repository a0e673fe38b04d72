"""A note that is kept, and how much it counts."""

import math
from dataclasses import dataclass
from datetime import datetime

from kenner.memory.entries import Entry, Status

_LONG = 300  # characters


@dataclass(frozen=True)
class Lesson:
    """`evidence` is how often it was recorded or found helpful, and `helpful` by how many agents."""

    id: int
    text: str
    topic: str
    status: Status
    evidence: int
    agents: list[str]
    helpful: int
    said_at: datetime

    @classmethod
    def of(cls, entry: Entry) -> "Lesson":
        agents, helpful = list(entry.attrs.get("agents", ())), len(entry.attrs.get("helped", ()))
        return cls(entry.id, entry.text, entry.ref or "", entry.status, entry.evidence, agents, helpful, entry.said_at)


def support(entry: Entry) -> float:
    """0 for what one agent said once. Another agent counts for more than a repeat."""
    agents = {*entry.attrs.get("agents", ()), *entry.attrs.get("helped", ())}
    return math.log2(entry.evidence) + math.log2(min(len(agents), entry.evidence) or 1)


def rank(entry: Entry) -> float:
    """The order of an export. It changes only with a decision about the entry, so exports differ little."""
    return support(entry) + float(entry.attrs.get("merit", 0)) - max(math.log2(len(entry.text) / _LONG), 0) / 2
