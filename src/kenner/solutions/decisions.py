"""What became of each ticket and solution, and why. A reason never quotes a message."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Connection, Select, func, insert, select, update

from kenner.db.columns import now
from kenner.db.paging import Page, Paging, paged
from kenner.db.tables.desk import tickets
from kenner.db.tables.solutions import solution_decisions, solutions
from kenner.errors import Conflict, NotFound

Action = Literal["publish", "hold", "merge", "skip", "retire", "edit"]

_D = solution_decisions.c


@dataclass(frozen=True)
class Cause:
    """The ticket that is being learned from, and the person who is acting. Neither, for the curator's own upkeep."""

    ticket_id: str | None = None
    actor: str | None = None


@dataclass(frozen=True)
class Record:
    id: int
    action: Action
    reason: str
    solution_id: str | None
    problem: str | None
    ticket_id: str | None
    ticket_ref: str | None
    actor: str | None
    undone: bool
    created_at: datetime


@dataclass(frozen=True)
class Tally:
    action: Action
    reason: str
    tickets: int


def note(
    conn: Connection,
    cause: Cause,
    action: Action,
    reason: str,
    solution_id: str | None = None,
    details: Mapping[str, Any] | None = None,
) -> None:
    row = {"action": action, "reason": reason, "solution_id": solution_id, "details": dict(details or {})}
    conn.execute(insert(solution_decisions), row | vars(cause) | {"created_at": now()})


def page(conn: Connection, paging: Paging, **filters: str | None) -> Page[Record]:
    """Newest first, narrowed by `action`, `solution_id` or `ticket_id` where given."""
    query = _records().where(*(_D[name] == value for name, value in filters.items() if value is not None))
    return paged(conn, query, [_D.id], paging, lambda row: Record(*row))


def tally(conn: Connection, since: datetime) -> list[Tally]:
    """What came of the tickets that were learned since then, commonest first."""
    query = select(_D.action, _D.reason, func.count()).where(_D.ticket_id.is_not(None), _D.created_at >= since)
    return [Tally(*row) for row in conn.execute(query.group_by(_D.action, _D.reason).order_by(func.count().desc()))]


def take_back(conn: Connection, decision_id: int) -> tuple[Record, Mapping[str, Any]]:
    """Marks a decision as undone, and returns it with its details."""
    if (row := conn.execute(_records().add_columns(_D.details).where(_D.id == decision_id)).first()) is None:
        raise NotFound("There is no such decision.")
    if row.undone:
        raise Conflict("This decision is already undone.")
    conn.execute(update(solution_decisions).filter_by(id=decision_id).values(undone=True))
    return Record(*row[:-1]), row.details


def _records() -> Select[*tuple[Any, ...]]:
    about = (_D.solution_id, solutions.c.problem, _D.ticket_id, func.coalesce(tickets.c.ref, tickets.c.id))
    return (
        select(_D.id, _D.action, _D.reason, *about, _D.actor, _D.undone, _D.created_at)
        .outerjoin(solutions, solutions.c.id == _D.solution_id)
        .outerjoin(tickets, tickets.c.id == _D.ticket_id)
    )
