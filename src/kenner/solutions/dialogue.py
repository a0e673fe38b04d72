"""A resolved ticket, as far as a shared fix may be drawn from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Role = Literal["customer", "staff"]

_FIRST_TURNS, _LAST_TURNS = 12, 36


@dataclass(frozen=True)
class Dialogue:
    """Internal notes and the agent's replies are no part of it. `problem` and `solution` were typed on resolving."""

    subject: str
    turns: Sequence[tuple[Role, str]]
    problem: str | None = None
    solution: str | None = None

    def texts(self, role: Role) -> list[str]:
        return [text for speaker, text in self.turns if speaker == role]

    def abridged(self) -> list[tuple[Role, str]]:
        """Of a long ticket, the start and the end: that is where the problem and the fix are."""
        return [*self.turns[:_FIRST_TURNS], *self.turns[_FIRST_TURNS:][-_LAST_TURNS:]]

    @property
    def subject_is_an_excerpt(self) -> bool:
        """A chat's subject is only the start of its first message, greeting and all."""
        first = " ".join("".join(self.texts("customer")[:1]).split())
        return first.startswith(self.subject.rstrip("…. "))
