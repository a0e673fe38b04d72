"""The handle through which one bank is read and changed. Every query in it is bound to that bank."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, insert, select, update

from kenner.batches import batched
from kenner.db import keywords
from kenner.db.columns import now
from kenner.db.database import after_rollback
from kenner.db.paging import Page, Paging, paged
from kenner.db.tables.memory import banks, memories
from kenner.db.vectors import VectorIndex
from kenner.encoders.floats import Floats
from kenner.errors import NotFound
from kenner.memory.entries import ENTRY_COLUMNS, Draft, Entry, Status
from kenner.privacy.secrets import mask_secrets

Kind = Literal["customer", "solutions", "topics", "named"]

# "+ 0" keeps SQLite from choosing an index on the bank, and walking all of it, over the ids.
_WANTED = memories.c.id.in_(bindparam("ids")), memories.c.bank_id + 0 == bindparam("bank")
_ENTRIES, _VECTORS = select(*ENTRY_COLUMNS).where(*_WANTED), select(memories.c.id, memories.c.vector).where(*_WANTED)
_ADD = insert(memories).returning(*ENTRY_COLUMNS)
_ALL_ACTIVE = (
    select(memories.c.vector, *ENTRY_COLUMNS)
    .filter_by(bank_id=bindparam("bank"), status="active")
    .order_by(memories.c.id)
)


@dataclass(frozen=True)
class BankKey:
    """Names a bank outside a transaction."""

    id: int
    kind: Kind
    name: str
    customer_id: str | None


class Bank:
    """Valid for the one transaction that `conn` is in."""

    def __init__(self, conn: Connection, key: BankKey, index: VectorIndex) -> None:
        self.conn, self.key, self.id = conn, key, key.id
        self._index = index

    @property
    def _mine(self) -> ColumnElement[bool]:
        return memories.c.bank_id == self.id

    def entry(self, entry_id: int) -> Entry:
        if found := self.by_id([entry_id]):
            return found[entry_id]
        raise NotFound("There is no such memory.")

    def by_id(self, ids: Collection[int]) -> dict[int, Entry]:
        rows = self.conn.execute(_ENTRIES, {"bank": self.id, "ids": list(ids)}).all()
        return {row.id: Entry(*row) for row in rows}

    def entries(self, *conditions: ColumnElement[bool], status: Status | None = "active") -> list[Entry]:
        """Oldest first; of any status where it is None."""
        query = select(*ENTRY_COLUMNS).where(self._mine, *conditions).order_by(memories.c.id)
        return [Entry(*row) for row in self.conn.execute(query.filter_by(status=status) if status else query)]

    def forms(self, entry: Entry) -> list[Entry]:
        """The entry, and all that it took the place of."""
        forms = [entry]
        for form in forms:
            forms += self.entries(memories.c.superseded_by == form.id, status=None)
        return forms

    def with_vectors(self) -> list[tuple[Entry, Floats]]:
        """Every active entry, oldest first."""
        return [(Entry(*row), vector) for vector, *row in self.conn.execute(_ALL_ACTIVE, {"bank": self.id})]

    def page(self, paging: Paging, *conditions: ColumnElement[bool], status: Status = "active") -> Page[Entry]:
        query = select(*ENTRY_COLUMNS).where(self._mine, memories.c.status == status, *conditions)
        return paged(self.conn, query, [memories.c.id], paging, lambda row: Entry(*row))

    def newest(self, limit: int) -> list[int]:
        """The ids of the active entries that were added or restored last."""
        query = select(memories.c.id).where(self._mine, memories.c.status == "active")
        return list(self.conn.scalars(query.order_by(memories.c.revision.desc()).limit(limit)))

    def size(self) -> int:
        """The number of active entries."""
        return self.conn.scalar(select(banks.c.size).where(banks.c.id == self.id)) or 0

    def vectors(self, ids: Collection[int]) -> dict[int, Floats]:
        return {row.id: row.vector for row in self.conn.execute(_VECTORS, {"bank": self.id, "ids": list(ids)})}

    def nearest(self, vector: Floats, limit: int) -> dict[int, float]:
        """Active entries' ids and dot products, best first. `by_id` may miss one that was only just added."""
        return self._index.nearest(self.conn, self.id, vector, limit)

    def matching(self, query: str, limit: int) -> dict[int, float]:
        """Active entries' ids and BM25 scores, best first."""
        return keywords.search(self.conn, self.id, query, limit)

    def look_up(self, weights: Mapping[str, float]) -> keywords.Lookup:
        return keywords.Lookup(self.conn, self.id, weights)

    def add(self, draft: Draft) -> Entry:
        return self.add_all([draft])[0]

    def add_all(self, drafts: Sequence[Draft]) -> list[Entry]:
        if not drafts:
            return []
        active = sum(draft.status == "active" for draft in drafts)
        shared = {"bank_id": self.id, "revision": self._advance(size=active), "created_at": now(), "updated_at": now()}
        last, rows = self._last_positions({draft.thread for draft in drafts if draft.thread is not None}), []
        for draft in drafts:
            if draft.thread is not None:
                last[draft.thread] = last.get(draft.thread, 0) + 1
            position = None if draft.thread is None else last[draft.thread]
            own = {"text": mask_secrets(draft.text), "attrs": dict(draft.attrs), "position": position}
            rows.append(shared | vars(draft) | own)
        added = [Entry(*self.conn.execute(_ADD, row).one()) for row in rows]
        texts = {entry.id: entry.text for entry in added if entry.status == "active"}
        self._count_terms(keywords.index(self.conn, self.id, texts))
        return added

    def annotate(self, entry_id: int, **values: Any) -> Entry:
        """Sets columns that no index is built on: `evidence`, `worth`, `attrs`, `said_at`, `ref`."""
        change = update(memories).where(memories.c.id == entry_id, self._mine).values(updated_at=now(), **values)
        if row := self.conn.execute(change.returning(*ENTRY_COLUMNS)).first():
            return Entry(*row)
        raise NotFound("There is no such memory.")

    def set_status(self, entry_id: int, status: Status, superseded_by: int | None = None) -> Entry:
        self.lock()
        entry = self.entry(entry_id)
        growth = (status == "active") - (entry.status == "active")
        if growth > 0:
            self._count_terms(keywords.index(self.conn, self.id, {entry_id: entry.text}))
        elif growth < 0:
            self._count_terms(-keywords.remove(self.conn, entry_id))
        return self.annotate(entry_id, status=status, superseded_by=superseded_by, revision=self._advance(growth))

    def delete(self, ids: Iterable[int]) -> None:
        """Removes entries for good, with their vectors, their keywords and the decisions about them."""
        for entry_id in ids:
            self.set_status(entry_id, "retired")
            self.conn.execute(delete(memories).where(memories.c.id == entry_id, self._mine))

    def lock(self) -> None:
        """Makes other writers of this bank wait until the transaction ends."""
        self.conn.execute(select(banks.c.id).where(banks.c.id == self.id).with_for_update(key_share=True))

    def _advance(self, size: int) -> int:
        # The index's copy may take in rows of this transaction, which a rollback would leave behind in it.
        after_rollback(self.conn, lambda: self._index.forget(self.id))
        change = (
            update(banks).where(banks.c.id == self.id).values(revision=banks.c.revision + 1, size=banks.c.size + size)
        )
        if (revision := self.conn.scalar(change.returning(banks.c.revision))) is None:
            raise NotFound("This bank has been deleted.")
        return int(revision)

    def _count_terms(self, terms: int) -> None:
        self.conn.execute(update(banks).where(banks.c.id == self.id).values(terms=banks.c.terms + terms))

    def _last_positions(self, threads: Collection[str]) -> dict[str, int]:
        last = select(memories.c.thread, func.max(memories.c.position)).where(self._mine).group_by(memories.c.thread)
        rows = (self.conn.execute(last.where(memories.c.thread.in_(some))) for some in batched(threads, 500))
        return {thread: position or 0 for some in rows for thread, position in some}
