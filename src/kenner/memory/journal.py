"""The journal as a queue of work. Each observation has its own done mark: a cursor would skip a late commit."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, or_, select, update

from kenner.db.columns import now
from kenner.db.tables.desk import customers, tickets
from kenner.db.tables.memory import banks, journal
from kenner.memory.bank import Bank, BankKey, Kind

BANK_KEY = [banks.c[one.name] for one in fields(BankKey)]

_OPEN = journal.c.done_at.is_(None)
_LONGEST_WAIT = timedelta(hours=6)


@dataclass(frozen=True)
class Observation:
    id: int
    kind: str
    text: str
    details: Mapping[str, Any]
    ticket_id: str | None
    actor: str | None
    said_at: datetime
    attempts: int


@dataclass(frozen=True)
class Backlog:
    waiting: int
    failed: int


def newest(conn: Connection) -> int:
    return conn.scalar(select(func.max(journal.c.id))) or 0


def banks_with_work(conn: Connection, kinds: Collection[Kind], up_to: int | None = None) -> list[BankKey]:
    """Longest waiting first."""
    due = select(journal.c.bank_id, func.min(journal.c.id).label("first")).where(*_due(up_to))
    waiting = due.group_by(journal.c.bank_id).subquery()
    query = select(*BANK_KEY).where(banks.c.kind.in_(kinds))
    rows = conn.execute(query.join(waiting, waiting.c.bank_id == banks.c.id).order_by(waiting.c.first))
    return [BankKey(*row) for row in rows]


def due(bank: Bank, limit: int) -> list[Observation]:
    columns = (journal.c[one.name] for one in fields(Observation))
    query = select(*columns).where(journal.c.bank_id == bank.id, *_due()).order_by(journal.c.id).limit(limit)
    return [Observation(*row) for row in bank.conn.execute(query)]


def mark_done(bank: Bank, observation: Observation) -> bool:
    """False where it was erased, or done by another process, in the meantime."""
    change = update(journal).where(journal.c.id == observation.id, _OPEN).values(done_at=now())
    return bank.conn.execute(change).rowcount == 1


def mark_failed(bank: Bank, observation: Observation) -> bool:
    """It is tried again, ever less often, so that an upgrade that mends the cause also learns it. False as above."""
    wait = min(timedelta(seconds=30 * 2 ** min(observation.attempts, 16)), _LONGEST_WAIT)
    change = update(journal).where(journal.c.id == observation.id, _OPEN)
    return bank.conn.execute(change.values(attempts=observation.attempts + 1, retry_at=now() + wait)).rowcount == 1


def hold_off_erasure(conn: Connection, observations: Collection[Observation]) -> None:
    """An erasure locks its customer first and their tickets' observations later. The same order cannot deadlock."""
    if ticket_ids := [one.ticket_id for one in observations if one.ticket_id]:
        owners = customers.c.id.in_(select(tickets.c.customer_id).where(tickets.c.id.in_(ticket_ids)))
        conn.execute(select(customers.c.id).where(owners).with_for_update(read=True, key_share=True))


def backlog(conn: Connection, bank_id: int | None = None) -> Backlog:
    counts = select(func.count().filter(journal.c.attempts == 0), func.count().filter(journal.c.attempts > 0))
    of_bank = [] if bank_id is None else [journal.c.bank_id == bank_id]
    return Backlog(*conn.execute(counts.where(_OPEN, *of_bank)).one())


def _due(up_to: int | None = None) -> list[ColumnElement[bool]]:
    ready = [_OPEN, or_(journal.c.retry_at.is_(None), journal.c.retry_at <= now())]
    return ready if up_to is None else [*ready, journal.c.id + 0 <= up_to]
