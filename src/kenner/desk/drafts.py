"""Replies that the agent has written and staff have yet to send. A ticket has one at most: the latest."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, delete, insert, select

from kenner.db.tables.desk import drafts


@dataclass(frozen=True)
class Draft:
    """`answers` is the id of the customer's message."""

    ticket_id: str
    answers: str
    text: str
    details: Mapping[str, Any]


def keep(conn: Connection, draft: Draft) -> None:
    discard(conn, draft.ticket_id)
    conn.execute(insert(drafts), vars(draft))


def of(conn: Connection, ticket_id: str) -> Draft | None:
    row = conn.execute(select(drafts).filter_by(ticket_id=ticket_id)).first()
    return Draft(*row) if row else None


def discard(conn: Connection, ticket_id: str) -> None:
    conn.execute(delete(drafts).filter_by(ticket_id=ticket_id))
