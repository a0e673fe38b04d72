"""The default database: one SQLite file in WAL mode."""

import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from functools import partial
from pathlib import Path

from sqlalchemy import URL, Connection, create_engine, event

from kenner.db.database import Database
from kenner.db.local_index import LocalIndex
from kenner.errors import StorageUnavailable

_PRAGMAS = (
    "foreign_keys = ON",
    "synchronous = FULL",  # what was acknowledged survives a power cut
    "secure_delete = ON",  # deleted rows are overwritten, not left in free pages
    "temp_store = MEMORY",
    "mmap_size = 2000000000",  # every write empties the other connections' caches, and each page would be read again
)
_BUSY_SECONDS = 30


class SQLite(Database):
    def __init__(self, file: Path) -> None:
        self.file = file
        self.vectors = LocalIndex()
        self.engine = create_engine(
            URL.create("sqlite", database=str(file)),
            connect_args={"timeout": _BUSY_SECONDS, "isolation_level": None},
            json_serializer=partial(json.dumps, ensure_ascii=False),
            hide_parameters=True,
            max_overflow=-1,
            pool_size=10,
            pool_use_lifo=True,  # a connection keeps its cache and its mapping only until another one writes
        )
        event.listen(self.engine, "connect", _configure)
        # SQLite's own wait for the write lock sleeps and retries; among this process's threads a lock is prompt.
        self._writer = threading.Lock()

    def purge(self) -> None:
        """Rewrites the file, since moving rows between pages leaves copies that `secure_delete` misses."""
        try:
            with self._writer, closing(sqlite3.connect(self.file, _BUSY_SECONDS, isolation_level=None)) as raw:
                raw.execute("VACUUM")
                busy, _, _ = raw.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        except sqlite3.OperationalError as error:
            raise StorageUnavailable(f"The rows are deleted, but the file could not be rewritten: {error}.") from None
        if busy:
            raise StorageUnavailable("The rows are deleted, but a long read keeps them in the database's log.")

    @contextmanager
    def _begin(self, customer: str | None, writes: bool) -> Iterator[Connection]:
        with self._writer if writes else nullcontext(), self.engine.begin() as conn:
            conn.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
            yield conn


def _configure(connection: sqlite3.Connection, _: object) -> None:
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
