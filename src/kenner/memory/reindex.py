"""Embeds a store's entries again, for another embedder. Cut off at any point, it goes on from there."""

from collections.abc import Callable

from sqlalchemy import ColumnElement, and_, bindparam, func, or_, select, update

from kenner.db.database import Database
from kenner.db.tables.memory import banks, memories
from kenner.encoders.local import Encoders
from kenner.memory.bank import Kind
from kenner.memory.store import SPACES

_AT_ONCE = 128
# Stands in a half-done bank's `embedder`, so that neither the old embedder nor the new one will search it.
_UP_TO = " up to entry "


class Reindex:
    def __init__(self, db: Database, encoders: Encoders) -> None:
        self._db, self._encoders = db, encoders

    def entries(self) -> int:
        """How many the banks that are not done hold in all."""
        with self._db.read() as conn:
            return conn.scalar(select(func.count()).select_from(memories.join(banks)).where(self._stale())) or 0

    def run(self, progress: Callable[[int], object] = lambda done: None) -> int:
        """Returns the number of banks that it changed."""
        with self._db.read() as conn:
            stale = conn.execute(select(banks.c.id, banks.c.kind, banks.c.embedder).where(self._stale())).all()
        for bank_id, kind, state in stale:
            wanted = self._encoders.fingerprint(SPACES[kind])
            embedder, _, last = state.partition(_UP_TO)
            after: int | None = int(last) if embedder == wanted else 0
            while after is not None:
                after = self._step(bank_id, kind, after, progress)
        self._db.vectors.tend(offline=True)
        return len(stale)

    def _stale(self) -> ColumnElement[bool]:
        fingerprint = self._encoders.fingerprint
        return or_(*(and_(banks.c.kind == kind, banks.c.embedder != fingerprint(s)) for kind, s in SPACES.items()))

    def _step(self, bank_id: int, kind: Kind, after: int, progress: Callable[[int], object]) -> int | None:
        """Returns the last id that is done, or None once the bank is."""
        with self._db.read() as conn:
            entries = select(memories.c.id, memories.c.text).where(memories.c.bank_id == bank_id, memories.c.id > after)
            rows = conn.execute(entries.order_by(memories.c.id).limit(_AT_ONCE)).all()
        vectors = self._encoders.embed([row.text for row in rows], SPACES[kind])
        last = rows[-1].id if len(rows) == _AT_ONCE else None
        state = self._encoders.fingerprint(SPACES[kind]) + (f"{_UP_TO}{last}" if last else "")
        with self._db.write() as conn:
            bank = update(banks).filter_by(id=bank_id).values(embedder=state, revision=banks.c.revision + 1)
            revision = conn.scalar(bank.returning(banks.c.revision))
            if rows and revision:
                changed = [{"entry": row.id, "vector": vector} for row, vector in zip(rows, vectors, strict=True)]
                conn.execute(update(memories).filter_by(id=bindparam("entry")).values(revision=revision), changed)
        progress(len(rows))
        return last
