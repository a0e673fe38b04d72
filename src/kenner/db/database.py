"""Connections and transactions."""

import hashlib
import hmac
import json
import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from sqlalchemy import Connection, Engine, Table, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import IntegrityError, OperationalError

from kenner.db.tables.install import properties
from kenner.db.vectors import VectorIndex
from kenner.errors import Conflict, StorageUnavailable

if TYPE_CHECKING:
    from kenner.db.postgres.jobs import Jobs

GONE = "What this refers to was deleted or changed in the meantime."

_AFTER_COMMIT, _AFTER_ROLLBACK = "after_commit", "after_rollback"


class Database(ABC):
    """One database. `customer` names the one customer whose rows a transaction is about, where there is one.

    PostgreSQL then hides every other customer's rows, and has that customer's writers take turns: see `walls`.
    """

    engine: Engine
    vectors: VectorIndex
    jobs: "Jobs | None" = None
    """The queue for `kenner worker`, where the database has one."""

    def read(self, customer: str | None = None) -> AbstractContextManager[Connection]:
        return self._transaction(customer, writes=False)

    def write(self, customer: str | None = None) -> AbstractContextManager[Connection]:
        """Commits at the end of the block. On SQLite it holds up every other writer: run no model inside it."""
        return self._transaction(customer, writes=True)

    @abstractmethod
    def purge(self) -> None:
        """Removes what deleted rows have left in the database's own files, as far as it allows."""

    def migrating(self) -> AbstractContextManager[Connection]:
        """A writing transaction that no other migration or restore runs beside."""
        return self.write()

    def digest(self, *parts: str) -> str:
        """A hash under this install's own key: it recognises a value again without holding it."""
        return hmac.new(self._hash_key, json.dumps(parts).encode(), hashlib.sha256).hexdigest()[:32]

    def ping(self) -> None:
        with self.read() as conn:
            conn.execute(select(properties.c.name).limit(1))

    def close(self) -> None:
        self.engine.dispose()

    @abstractmethod
    def _begin(self, customer: str | None, writes: bool) -> AbstractContextManager[Connection]: ...

    @contextmanager
    def _transaction(self, customer: str | None, writes: bool) -> Iterator[Connection]:
        hooks: dict[str, list[Callable[[], object]]] = {_AFTER_COMMIT: [], _AFTER_ROLLBACK: []}
        outcome = _AFTER_ROLLBACK
        try:
            with self._begin(customer, writes) as conn:
                conn.info.update(hooks)
                yield conn
            outcome = _AFTER_COMMIT
        except OperationalError as error:
            raise StorageUnavailable(f"The database cannot be used: {str(error.orig).splitlines()[0]}.") from None
        except IntegrityError:
            # Not chained: PostgreSQL quotes the offending row.
            raise Conflict(GONE) from None
        finally:
            for hook in hooks[outcome]:
                hook()

    @cached_property
    def _hash_key(self) -> bytes:
        with self.read() as conn:
            return bytes.fromhex(conn.scalars(select(properties.c.value).filter_by(name="hash_key")).one())


def create_hash_key(conn: Connection) -> None:
    key = {"name": "hash_key", "value": secrets.token_hex(32)}
    conn.execute(upsert(conn, properties).values(key).on_conflict_do_nothing())


def after_commit(conn: Connection, hook: Callable[[], object]) -> None:
    conn.info[_AFTER_COMMIT].append(hook)


def after_rollback(conn: Connection, hook: Callable[[], object]) -> None:
    conn.info[_AFTER_ROLLBACK].append(hook)


def upsert(conn: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that takes `on_conflict_do_nothing` and `on_conflict_do_update`."""
    return sqlite.insert(table) if conn.dialect.name == "sqlite" else postgresql.insert(table)
