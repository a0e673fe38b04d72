"""A note that is kept, and how much it counts."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import Text, cast

from kenner.db.tables.memory import memories
from kenner.errors import Conflict, NotFound
from kenner.memory.bank import Bank
from kenner.memory.entries import Entry, Status

_LONG = 300  # characters
_DAYS_PER_DOUBLING = 180  # a lesson counts as much as one with twice the evidence that is this much older


@dataclass(frozen=True)
class Lesson:
    """`evidence` is how often it was recorded or found helpful, and `helpful` by how many agents.

    `agents` starts with the one who first recorded it, which was at `recorded_at` and from `file`. `paths` are the
    files that it is limited to, `conflicts` the notes that say otherwise, and `doubt` what of it cannot be found.
    """

    id: int
    text: str
    topic: str
    status: Status
    evidence: int
    agents: list[str]
    helpful: int
    said_at: datetime
    recorded_at: datetime | None = None
    file: str | None = None
    paths: list[str] = field(default_factory=list)
    pinned: bool = False
    local: bool = False
    conflicts: list[int] = field(default_factory=list)
    doubt: str | None = None

    @classmethod
    def of(cls, entry: Entry, conflicts: Mapping[int, Sequence[Entry]]) -> "Lesson":
        attrs = entry.attrs
        return cls(
            *(number(entry), entry.text, entry.ref or "", entry.status, entry.evidence),
            *(list(attrs.get("agents", ())), len(attrs.get("helped", ())), entry.said_at),
            recorded_at=datetime.fromisoformat(attrs["since"]) if "since" in attrs else entry.created_at,
            file=attrs.get("file"),
            paths=list(attrs.get("paths", ())),
            pinned=bool(attrs.get("pinned")),
            local=bool(attrs.get("local")),
            conflicts=[number(other) for other in conflicts.get(entry.id, ())],
            doubt=attrs.get("doubt"),
        )

    @property
    def remarks(self) -> str:
        """What whoever acts on it must know beside its text."""
        remarks = (
            f"only in {', '.join(self.paths)}" * bool(self.paths),
            f"in conflict with {', '.join(f'[{other}]' for other in self.conflicts)}" * bool(self.conflicts),
            self.doubt,
        )
        return "; ".join(filter(None, remarks))

    @property
    def line(self) -> str:
        return f"[{self.id}] ({self.topic}) {self.text}" + f" ({self.remarks})" * bool(self.remarks)


def number(entry: Entry) -> int:
    """What people call it. The cache of a shared journal has that in the column `thread`."""
    return int(entry.thread or entry.id)


def numbered(bank: Bank | None, wanted: int) -> Entry:
    """Also by a number that it had before it was shared, or that a repeat of it had in another clone."""
    if bank and 0 < wanted < 2**53:
        own = bank.by_id([wanted]).get(wanted)
        if own and (not own.thread or wanted in own.attrs.get("was", ())):
            return own
        if found := bank.entries(memories.c.thread == str(wanted), status=None):
            return found[0]
        former = bank.entries(cast(memories.c.attrs, Text).contains(str(wanted)), status=None)
        former = [one for one in former if wanted in one.attrs.get("was", ())]
        if len(found := [one for one in former if one.status == "active"] or former[-1:]) == 1:
            return found[0]
        if found:
            raise Conflict(
                f"Several stores had a note {wanted}. Now they are {', '.join(map(str, map(number, found)))}."
            )
    raise NotFound(f"There is no note {wanted}.")


def conflicts_in(bank: Bank) -> dict[int, list[Entry]]:
    """By an active entry's id, the active ones that say otherwise. An edit settles a conflict."""
    found = defaultdict(list)
    if later := bank.entries(cast(memories.c.attrs, Text).contains('"conflicts"')):
        active = bank.entries()
        former = {old: one for one in active if one.source != "edited" for old in one.attrs.get("was", ())}
        known = former | {number(one): one for one in active}
        for one in later:
            for other in {known[n].id: known[n] for n in one.attrs.get("conflicts", ()) if n in known}.values():
                found[one.id].append(other)
                found[other.id].append(one)
    return dict(found)


def support(entry: Entry) -> float:
    """0 for what one agent said once. Another agent counts for more than a repeat."""
    agents = {*entry.attrs.get("agents", ()), *entry.attrs.get("helped", ())}
    return math.log2(entry.evidence) + math.log2(min(len(agents), entry.evidence) or 1)


def rank(entry: Entry) -> float:
    """The order of an export. It changes only with a decision about the entry, so exports differ little."""
    return support(entry) + float(entry.attrs.get("merit", 0)) - max(math.log2(len(entry.text) / _LONG), 0) / 2


def worth(entry: Entry) -> float | None:
    """None for one that is never evicted, and that a new note is compared with even while it is retired."""
    if any(entry.attrs.get(name) for name in ("by_hand", "pinned", "stale")):
        return None
    return rank(entry) + entry.said_at.timestamp() / (86400 * _DAYS_PER_DOUBLING)
