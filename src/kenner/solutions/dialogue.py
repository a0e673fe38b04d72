"""A resolved ticket, as far as a shared fix may be drawn from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Role = Literal["customer", "staff"]


@dataclass(frozen=True)
class Dialogue:
    """Internal notes and the agent's replies are no part of it. `problem` and `solution` were typed on resolving."""

    subject: str
    turns: Sequence[tuple[Role, str]]
    problem: str | None = None
    solution: str | None = None

    def texts(self, role: Role) -> list[str]:
        return [text for speaker, text in self.turns if speaker == role]
