"""What customers said of replies, as staff read it."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, func, or_, select, update

from kenner.db.columns import now
from kenner.db.paging import Page, Paging, paged
from kenner.db.tables.desk import customers, feedback, messages
from kenner.desk.inbox import shown_name

_F = feedback.c
_UNREVIEWED = (_F.report.is_not(None), or_(_F.reviewed_at.is_(None), _F.reviewed_at < _F.updated_at))


@dataclass(frozen=True)
class Report:
    message_id: str
    reason: str
    at: datetime
    ticket_id: str
    reply: str
    customer: str


@dataclass(frozen=True)
class Reaction:
    helpful: bool | None
    report: str | None


def page(conn: Connection, paging: Paging) -> Page[Report]:
    """Those that nobody has ticked off, newest first."""
    query = (
        select(_F.message_id, _F.report, _F.updated_at, messages.c.ticket_id, messages.c.text, shown_name())
        .select_from(feedback.join(messages).join(customers, customers.c.id == _F.customer_id))
        .where(*_UNREVIEWED)
    )
    return paged(conn, query, [_F.updated_at, _F.message_id], paging, lambda row: Report(*row))


def count(conn: Connection) -> int:
    return conn.scalar(select(func.count()).where(*_UNREVIEWED)) or 0


def tick_off(conn: Connection, message_id: str) -> None:
    conn.execute(update(feedback).filter_by(message_id=message_id).values(reviewed_at=now()))


def reactions(conn: Connection, message_ids: Collection[str]) -> dict[str, Reaction]:
    rows = conn.execute(select(_F.message_id, _F.helpful, _F.report).where(_F.message_id.in_(message_ids)))
    return {message_id: Reaction(helpful, report) for message_id, helpful, report in rows}
