"""What the curator can decide. A reason is shown to staff and never quotes a message."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from kenner.memory.entries import Draft


@dataclass(frozen=True)
class Add:
    draft: Draft
    reason: str


@dataclass(frozen=True)
class Confirm:
    """More evidence for an entry, and new `attrs` for it if given."""

    entry_id: int
    reason: str
    attrs: Mapping[str, Any] | None = None


@dataclass(frozen=True)
class Supersede:
    """A new entry takes the place of others. With `inherit` it says the same, and takes over their evidence."""

    entry_ids: tuple[int, ...]
    draft: Draft
    reason: str
    inherit: bool = False


@dataclass(frozen=True)
class Retire:
    entry_id: int
    reason: str


@dataclass(frozen=True)
class Restore:
    entry_id: int
    reason: str


@dataclass(frozen=True)
class Amend:
    """New `attrs` for an entry, and a new `ref` if given. Without a reason, it is a part of the next decision."""

    entry_id: int
    attrs: Mapping[str, Any]
    reason: str | None = None
    ref: str | None = None


@dataclass(frozen=True)
class Drop:
    """Nothing in the observation is kept."""

    reason: str


Decision = Add | Confirm | Supersede | Retire | Restore | Amend | Drop
