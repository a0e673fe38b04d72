"""What a customer, or staff on their behalf, can see and change of what is remembered."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, select

from kenner.db.columns import now
from kenner.db.paging import Page, Paging
from kenner.db.tables.memory import decisions, memories
from kenner.errors import NotFound
from kenner.memory import ledger
from kenner.memory.bank import Bank
from kenner.memory.decisions import Add
from kenner.memory.entries import Draft, Entry
from kenner.memory.ledger import Budget, Ledger, Record
from kenner.memory.store import Memory
from kenner.privacy.secrets import mask_secrets


@dataclass(frozen=True)
class Fact:
    """`ticket_id` is where it was first said, while that ticket is kept."""

    id: str
    text: str
    source: str
    evidence: int
    ticket_id: str | None
    said_at: datetime
    created_at: datetime


class CustomerMemories:
    def __init__(self, memory: Memory, rules: Budget) -> None:
        self._memory, self._rules = memory, rules

    def page(self, customer_id: str, paging: Paging) -> Page[Fact]:
        with self._bank(customer_id, writes=False) as bank:
            found = bank.page(paging)
            return Page([_fact(bank, entry) for entry in found.items], found.next)

    def correct(self, customer_id: str, entry_id: int, text: str, actor: str) -> Fact:
        (vector,) = self._memory.embed("customer", [text := mask_secrets(text)])
        with self._bank(customer_id, writes=True) as bank:
            bank.delete(_forms(bank, entry_id))
            entry = Ledger(bank, self._rules, actor).apply(Add(Draft(text, vector, now()), "corrected by hand"))
            assert entry is not None
            return _fact(bank, entry)

    def delete(self, customer_id: str, entry_id: int) -> None:
        with self._bank(customer_id, writes=True) as bank:
            bank.delete(_forms(bank, entry_id))

    def delete_all(self, customer_id: str) -> None:
        with self._bank(customer_id, writes=True) as bank:
            bank.delete(entry.id for entry in bank.entries(status=None))

    def decisions(self, customer_id: str, paging: Paging) -> Page[Record]:
        with self._bank(customer_id, writes=False) as bank:
            return ledger.history(bank, paging)

    def undo(self, customer_id: str, decision_id: int, actor: str) -> None:
        with self._bank(customer_id, writes=True) as bank:
            Ledger(bank, self._rules, actor).undo(decision_id)

    def export(self, conn: Connection, customer_id: str) -> dict[str, object]:
        bank = self._memory.find(conn, "customer", customer_id)
        return {"entries": bank.entries(status=None) if bank else []}

    @contextmanager
    def _bank(self, customer_id: str, writes: bool) -> Iterator[Bank]:
        with (self._memory.db.write if writes else self._memory.db.read)(customer_id) as conn:
            if (bank := self._memory.find(conn, "customer", customer_id)) is None:
                raise NotFound("There is no such customer.")
            yield bank


def _forms(bank: Bank, entry_id: int) -> list[int]:
    """The entry, and all that it superseded."""
    earlier = bank.entries(memories.c.superseded_by == entry_id, status=None)
    return [bank.entry(entry_id).id, *(form for one in earlier for form in _forms(bank, one.id))]


def _fact(bank: Bank, entry: Entry) -> Fact:
    ticket_id = bank.conn.scalar(select(decisions.c.ticket_id).filter_by(memory_id=entry.id, action="add"))
    return Fact(str(entry.id), entry.text, entry.source, entry.evidence, ticket_id, entry.said_at, entry.created_at)
