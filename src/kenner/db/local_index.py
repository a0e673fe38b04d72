"""Nearest neighbours on SQLite, from a copy of the bank's vectors in this process.

A small bank's copy is its vectors, and is scanned exactly. A large bank's copy is one bit for each dimension, a 32nd of
the size: it picks a few hundred candidates, whose stored vectors then decide.
"""

import json
import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, LargeBinary, Row, bindparam, func, select, type_coerce

from kenner.db.tables.memory import banks, memories

Floats = NDArray[np.float32]

LARGE = 8192
_CACHED_BANKS = 256
_LEAST_CANDIDATES, _CANDIDATES_PER_RESULT = 200, 5
_ROWS_AT_ONCE = 2048

_STORED = select(memories.c.id, type_coerce(memories.c.vector, LargeBinary), memories.c.status)
_BANK = select(banks.c.revision, banks.c.size, banks.c.customer_id).where(banks.c.id == bindparam("bank"))
_ACTIVE = _STORED.where(memories.c.bank_id == bindparam("bank"), memories.c.status == "active")
_CHANGED = _STORED.where(memories.c.bank_id == bindparam("bank"), memories.c.revision > bindparam("since"))
# One JSON parameter: binding hundreds, one by one, takes longer than reading their rows.
_BY_ID = _STORED.where(memories.c.id.in_(select(func.json_each(bindparam("ids")).table_valued("value").c.value)))


class _Copy:
    """A bank's active vectors as of one revision. Given a `centre`, it keeps only on which side of that they lie."""

    def __init__(self, width: int, centre: Floats | None = None) -> None:
        self.lock, self.centre, self.revision = threading.Lock(), centre, 0
        self.ids: list[int] = []
        self.rows: dict[int, int] = {}
        self.matrix = self._encode(np.zeros((0, width), dtype=np.float32))

    def put(self, ids: Sequence[int], vectors: Floats) -> None:
        for memory_id in ids:
            if self.rows.setdefault(memory_id, len(self.ids)) == len(self.ids):
                self.ids.append(memory_id)
        if len(self.ids) > len(self.matrix):
            grown = np.zeros_like(self.matrix, shape=(len(self.ids) * 3 // 2, self.matrix.shape[1]), order=self._order)
            grown[: len(self.matrix)] = self.matrix
            self.matrix = grown
        self.matrix[[self.rows[memory_id] for memory_id in ids]] = self._encode(vectors)

    def remove(self, memory_id: int) -> None:
        if (row := self.rows.pop(memory_id, None)) is None:
            return
        last = self.ids.pop()
        if last != memory_id:
            self.ids[row], self.rows[last], self.matrix[row] = last, row, self.matrix[len(self.ids)]
        self.matrix[len(self.ids)] = 0

    def exact(self, query: Floats, limit: int) -> dict[int, float]:
        return _best(self.ids, self.matrix[: len(self.ids)] @ query, limit)

    def candidates(self, query: Floats, count: int) -> list[int]:
        """Those whose bits differ least from the query's."""
        differing = np.zeros(len(self.ids), dtype=np.uint16)
        for column, word in zip(self.matrix[: len(self.ids)].T, self._encode(query[None])[0], strict=True):
            differing += np.bitwise_count(column ^ word)
        if count >= len(self.ids):
            return list(self.ids)
        rows = np.flatnonzero(differing <= np.partition(differing, count)[count])
        return [self.ids[row] for row in rows[np.argsort(differing[rows], kind="stable")[:count]].tolist()]

    @property
    def _order(self) -> Any:
        return "C" if self.centre is None else "F"  # bits are compared a column at a time

    def _encode(self, vectors: Floats) -> NDArray[Any]:
        return vectors if self.centre is None else np.packbits(vectors > self.centre, axis=1).view(np.uint64)


class LocalIndex:
    def __init__(self) -> None:
        self._copies: dict[int, _Copy] = {}  # least recently used first
        self._lock = threading.Lock()

    def nearest(self, conn: Connection, bank_id: int, query: Floats, limit: int) -> dict[int, float]:
        """The copy may be ahead of `conn`, which then does not find every id."""
        bank = conn.execute(_BANK, {"bank": bank_id}).first()
        if bank is None or not bank.size:
            return {}
        if bank.customer_id:  # never copied, so that an erasure leaves nothing behind in another process
            return _scan(conn.execute(_ACTIVE, {"bank": bank_id}).all(), query, limit)
        copy = self._copy(conn, bank_id, bank.size, len(query))
        with copy.lock:
            if bank.revision > copy.revision:
                _catch_up(conn, bank_id, copy, bank.size)
                copy.revision = bank.revision
            if copy.centre is None:
                return copy.exact(query, limit)
            ids = copy.candidates(query, max(_LEAST_CANDIDATES, _CANDIDATES_PER_RESULT * limit))
        return _scan(conn.execute(_BY_ID, {"ids": json.dumps(ids)}).all(), query, limit)

    def forget(self, bank_id: int) -> None:
        with self._lock:
            self._copies.pop(bank_id, None)

    def tend(self, offline: bool = False) -> None:
        """Nothing to do: a copy catches up when it is searched."""

    def _copy(self, conn: Connection, bank_id: int, size: int, width: int) -> _Copy:
        with self._lock:
            copy = self._copies.pop(bank_id, None) or _Copy(width)
            if copy.centre is None and size > LARGE:
                # Texts on one subject share much of their direction, which would make many bits the same in all.
                sample = conn.execute(_ACTIVE.limit(_ROWS_AT_ONCE), {"bank": bank_id}).all()
                copy = _Copy(width, _matrix(sample).mean(axis=0))
            self._copies[bank_id] = copy
            if len(self._copies) > _CACHED_BANKS:
                del self._copies[next(iter(self._copies))]
            return copy


def _catch_up(conn: Connection, bank_id: int, copy: _Copy, size: int) -> None:
    for rows in conn.execute(_CHANGED, {"bank": bank_id, "since": copy.revision}).partitions(_ROWS_AT_ONCE):
        if active := [row for row in rows if row.status == "active"]:
            copy.put([row.id for row in active], _matrix(active))
        for row in rows:
            if row.status != "active":
                copy.remove(row.id)
    if len(copy.ids) != size:  # a deleted row leaves no revision behind
        kept = conn.scalars(select(memories.c.id).filter_by(bank_id=bank_id, status="active"))
        for gone in copy.rows.keys() - set(kept):
            copy.remove(gone)


def _matrix(rows: Sequence[Row[int, bytes, str]]) -> Floats:
    return np.frombuffer(b"".join([row[1] for row in rows]), "<f2").astype(np.float32).reshape(len(rows), -1)


def _scan(rows: Sequence[Row[int, bytes, str]], query: Floats, limit: int) -> dict[int, float]:
    return _best([row[0] for row in rows], _matrix(rows) @ query, limit) if rows else {}


def _best(ids: Sequence[int], scores: Floats, limit: int) -> dict[int, float]:
    best = np.argpartition(-scores, limit)[:limit] if limit < len(scores) else np.arange(len(scores))
    return {ids[row]: float(scores[row]) for row in best[np.argsort(-scores[best], kind="stable")]}
