"""Moves all that one customer has to another, once they are known to be the same person."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Column, Connection, delete, exists, select, update

from kenner.db.columns import metadata
from kenner.db.tables import desk
from kenner.db.tables.imports import unlinked
from kenner.db.tables.memory import banks, decisions, journal, memories
from kenner.desk import customers
from kenner.memory.bank import Bank
from kenner.memory.entries import Draft
from kenner.memory.store import Memory


def merge(conn: Connection, memory: Memory, leaving: str, staying: str) -> None:
    if leaving == staying:
        return
    for customer_id in sorted((leaving, staying)):
        customers.lock(conn, customer_id)
    old, new = customers.get(conn, leaving), customers.get(conn, staying)
    if bank := memory.find(conn, "customer", leaving):
        if new.memory_enabled:
            _move_memory(bank, memory.bank(conn, "customer", staying))
        memory.drop(bank)
    for owner in _owner_columns():
        _move_rows(conn, owner, leaving, staying)
    conn.execute(delete(desk.customers).filter_by(id=leaving))
    contact = {name: getattr(new, name) or getattr(old, name) for name in ("name", "email", "company")}
    customers.change(conn, staying, profile={**old.profile, **new.profile}, **contact)


def _move_memory(old: Bank, new: Bank) -> None:
    """The curator reads the observations again, since only it can tell which of two facts still holds."""
    observed = exists().where(decisions.c.memory_id == memories.c.id, decisions.c.observation_id.is_not(None))
    # Typed by hand, or learned from a ticket that has since expired.
    unobserved = old.entries(~observed)
    vectors = old.vectors([entry.id for entry in unobserved])
    for entry in unobserved:
        new.add(Draft(entry.text, vectors[entry.id], entry.said_at, entry.source, attrs=entry.attrs))
    old.conn.execute(update(journal).filter_by(bank_id=old.id).values(bank_id=new.id, done_at=None))


def _owner_columns() -> Iterator[Column[Any]]:
    """Found by their keys, as erasure finds them, so that a table added later moves too."""
    for table in metadata.sorted_tables:
        if table is not banks and table is not unlinked:
            yield from (key.parent for key in table.foreign_keys if key.column.table is desk.customers)


def _move_rows(conn: Connection, owner: Column[Any], leaving: str, staying: str) -> None:
    """A row of which each has one, such as a vote on the same solution, stays behind and is deleted."""
    move = update(owner.table).where(owner == leaving).values({owner.name: staying})
    if owner.primary_key:
        theirs = owner.table.alias()
        same = [theirs.c[one.name] == one for one in owner.table.primary_key if one is not owner]
        move = move.where(~select(theirs).where(theirs.c[owner.name] == staying, *same).exists())
    conn.execute(move)
