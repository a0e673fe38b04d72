"""Nearest neighbours within one bank, from an exact scan of a copy kept in memory."""

import threading

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, select

from kenner.db.tables.memory import banks, memories

_CACHED_BANKS = 256


class _Copy:
    """A bank's active vectors as of one revision."""

    def __init__(self, width: int) -> None:
        self.lock = threading.Lock()
        self.revision = 0
        self.ids: list[int] = []
        self.rows: dict[int, int] = {}
        self.matrix = np.zeros((16, width), dtype=np.float32)

    def put(self, memory_id: int, vector: NDArray[np.float32]) -> None:
        if memory_id not in self.rows:
            if len(self.ids) == len(self.matrix):
                self.matrix = np.vstack([self.matrix, np.zeros_like(self.matrix)])
            self.rows[memory_id] = len(self.ids)
            self.ids.append(memory_id)
        self.matrix[self.rows[memory_id]] = vector

    def remove(self, memory_id: int) -> None:
        if (row := self.rows.pop(memory_id, None)) is None:
            return
        last = self.ids.pop()
        if last != memory_id:
            self.ids[row], self.rows[last], self.matrix[row] = last, row, self.matrix[len(self.ids)]
        self.matrix[len(self.ids)] = 0

    def nearest(self, query: NDArray[np.float32], limit: int) -> dict[int, float]:
        scores = self.matrix[: len(self.ids)] @ query
        best = np.argpartition(-scores, limit)[:limit] if limit < len(scores) else np.arange(len(scores))
        return {self.ids[row]: float(scores[row]) for row in best[np.argsort(-scores[best], kind="stable")]}


class VectorIndex:
    def __init__(self) -> None:
        self._copies: dict[int, _Copy] = {}  # least recently used first
        self._lock = threading.Lock()

    def nearest(self, conn: Connection, bank_id: int, query: NDArray[np.float32], limit: int) -> dict[int, float]:
        """Ids and dot products, best first. The copy may be ahead of `conn`, which then does not find every id."""
        bank = conn.execute(select(banks.c.revision, banks.c.size).where(banks.c.id == bank_id)).first()
        if bank is None or not bank.size:
            return {}
        copy = self._copy(bank_id, len(query))
        with copy.lock:
            if bank.revision > copy.revision:
                _catch_up(conn, bank_id, copy, bank.size)
                copy.revision = bank.revision
            return copy.nearest(query, limit)

    def forget(self, bank_id: int) -> None:
        with self._lock:
            self._copies.pop(bank_id, None)

    def _copy(self, bank_id: int, width: int) -> _Copy:
        with self._lock:
            copy = self._copies[bank_id] = self._copies.pop(bank_id) if bank_id in self._copies else _Copy(width)
            if len(self._copies) > _CACHED_BANKS:
                del self._copies[next(iter(self._copies))]
            return copy


def _catch_up(conn: Connection, bank_id: int, copy: _Copy, size: int) -> None:
    changed = select(memories.c.id, memories.c.status, memories.c.vector).where(
        memories.c.bank_id == bank_id, memories.c.revision > copy.revision
    )
    for row in conn.execute(changed):
        if row.status == "active":
            copy.put(row.id, row.vector)
        else:
            copy.remove(row.id)
    if len(copy.ids) != size:  # a deleted row leaves no revision behind
        active = conn.scalars(select(memories.c.id).filter_by(bank_id=bank_id, status="active"))
        for gone in copy.rows.keys() - set(active):
            copy.remove(gone)
