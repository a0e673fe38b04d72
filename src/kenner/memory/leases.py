"""One curator to a bank at a time, across threads and processes.

A lease only saves doing slow work twice: the done marks and the bank's lock keep the result right without it.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from sqlalchemy import ColumnElement, or_, update

from kenner.db.columns import new_id, now
from kenner.db.database import Database
from kenner.db.tables.memory import banks
from kenner.errors import StorageUnavailable

LASTS = timedelta(seconds=15)
"""Renewed while its holder lives, so this is how long a killed one holds a bank up."""


class Leases:
    def __init__(self, db: Database) -> None:
        self._db, self._owner = db, new_id("curator")
        self._mine = banks.c.lease_owner == self._owner
        self._busy: set[int] = set()
        self._lock = threading.Lock()

    @contextmanager
    def on(self, bank_id: int) -> Iterator[bool]:
        """Yields whether the bank was free."""
        with self._lock:
            free = bank_id not in self._busy
            self._busy.add(bank_id)
        if not free:
            yield False
            return
        try:
            if not self._take(bank_id, or_(self._mine, banks.c.lease_until.is_(None), banks.c.lease_until < now())):
                yield False
                return
            with self._kept(bank_id):
                yield True
        finally:
            self._busy.discard(bank_id)

    @contextmanager
    def _kept(self, bank_id: int) -> Iterator[None]:
        done = threading.Event()
        threading.Thread(target=self._renew, args=(bank_id, done), name="kenner_lease", daemon=True).start()
        try:
            yield
        finally:
            done.set()
            with self._db.write() as conn:
                held = update(banks).where(banks.c.id == bank_id, self._mine)
                conn.execute(held.values(lease_owner=None, lease_until=None))

    def _renew(self, bank_id: int, done: threading.Event) -> None:
        while not done.wait(LASTS.total_seconds() / 3):
            with suppress(StorageUnavailable):  # the curator meets the same failure, and reports it
                self._take(bank_id, self._mine)

    def _take(self, bank_id: int, allowed: ColumnElement[bool]) -> bool:
        with self._db.write() as conn:
            row = update(banks).where(banks.c.id == bank_id, allowed)
            return conn.execute(row.values(lease_owner=self._owner, lease_until=now() + LASTS)).rowcount == 1
