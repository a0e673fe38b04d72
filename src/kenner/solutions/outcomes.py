"""How solutions fared with customers. Each customer has one vote on a solution: their latest."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import Connection, bindparam, delete, func, select, true

from kenner.db.columns import now
from kenner.db.database import upsert
from kenner.db.tables.solutions import solution_votes

Outcome = Literal["helpful", "unhelpful", "handoff"]

_V = solution_votes.c
_COUNTS = (
    select(_V.solution_id, _V.outcome, func.count())
    .where(_V.solution_id.in_(bindparam("ids")))
    .group_by(_V.solution_id, _V.outcome)
)
_FAILURES_BEFORE_REVIEW = 3


@dataclass(frozen=True)
class Outcomes:
    helpful: int = 0
    unhelpful: int = 0
    handoff: int = 0

    @property
    def standing(self) -> float:
        """From -1 to 1. Two imagined abstentions keep a first vote from deciding everything."""
        return (self.helpful - self._failures) / (self.helpful + self._failures + 2)

    @property
    def failing(self) -> bool:
        return self._failures >= _FAILURES_BEFORE_REVIEW and self._failures > 2 * self.helpful

    @property
    def _failures(self) -> float:
        # People also ask for a person when the fix was right.
        return self.unhelpful + self.handoff / 2


def vote(conn: Connection, customer_id: str, solution_id: str, outcome: Outcome) -> None:
    cast = {"outcome": outcome, "updated_at": now()}
    row = upsert(conn, solution_votes).values(solution_id=solution_id, customer_id=customer_id, **cast)
    # A hand-over after "not helpful" is the same complaint, and must not soften it.
    replaces = _V.outcome != "unhelpful" if outcome == "handoff" else true()
    conn.execute(row.on_conflict_do_update(index_elements=["solution_id", "customer_id"], set_=cast, where=replaces))


def of(conn: Connection, solution_ids: Collection[str]) -> dict[str, Outcomes]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for solution_id, outcome, count in conn.execute(_COUNTS, {"ids": list(solution_ids)}):
        counts[solution_id][outcome] = count
    return {solution_id: Outcomes(**counts[solution_id]) for solution_id in solution_ids}


def forgive(conn: Connection, solution_id: str) -> None:
    """Without this, the next complaint would send back what staff have just looked at."""
    conn.execute(delete(solution_votes).where(_V.solution_id == solution_id, _V.outcome != "helpful"))


def cast_by(conn: Connection, customer_id: str) -> list[dict[str, Any]]:
    query = select(_V.solution_id, _V.outcome, _V.updated_at).where(_V.customer_id == customer_id)
    return [row._asdict() for row in conn.execute(query)]
