"""Named banks: whatever a program stores through the bank API."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel
from sqlalchemy import Connection

from kenner.db.columns import now
from kenner.db.paging import Page, Paging
from kenner.errors import NotFound
from kenner.memory.bank import Bank
from kenner.memory.entries import Draft
from kenner.memory.ledger import Budget, Ledger, Record, history
from kenner.memory.recall import Effort, Hit, recall
from kenner.memory.store import Memory
from kenner.privacy.secrets import mask_secrets
from kenner.text.dates import Timestamp
from kenner.text.storable import Key, Prose

Mode = Literal["extract", "verbatim"]


class Item(BaseModel):
    text: Prose
    ref: Key | None = None
    at: Timestamp | None = None
    thread: Key | None = None


class NamedBanks:
    def __init__(self, memory: Memory, rules: Budget) -> None:
        self._memory, self._rules = memory, rules

    def keep(self, name: str, items: Sequence[Item]) -> list[int]:
        """Stores the items as they are, secrets aside. They have no `worth`, so no budget evicts them."""
        texts = [mask_secrets(item.text) for item in items]
        vectors = self._memory.embed("named", texts)
        with self._memory.db.write() as conn:
            bank = self._memory.bank(conn, "named", name)
            return [
                bank.add(Draft(text, vector, item.at or now(), "verbatim", item.ref, item.thread)).id
                for item, text, vector in zip(items, texts, vectors, strict=True)
            ]

    def observe(self, name: str, items: Sequence[Item], actor: str) -> None:
        """Leaves it to the curator what of the items is kept."""
        with self._memory.db.write() as conn:
            bank = self._memory.bank(conn, "named", name)
            for item in items:
                details = {"ref": item.ref, "thread": item.thread}
                self._memory.record(bank, "message", item.text, details=details, actor=actor, said_at=item.at)

    def recall(self, name: str, query: str, limit: int, effort: Effort, max_tokens: int) -> list[Hit]:
        return recall(self._memory, "named", name, query, limit, effort, max_tokens)

    def decisions(self, name: str, paging: Paging) -> Page[Record]:
        with self._memory.db.read() as conn:
            return history(self._existing(conn, name), paging)

    def undo(self, name: str, decision_id: int, actor: str) -> None:
        with self._memory.db.write() as conn:
            (bank := self._existing(conn, name)).lock()
            Ledger(bank, self._rules, actor).undo(decision_id)

    def _existing(self, conn: Connection, name: str) -> Bank:
        if bank := self._memory.find(conn, "named", name):
            return bank
        raise NotFound("There is no such bank.")
