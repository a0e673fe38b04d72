"""The metadata, and the column types that behave alike on SQLite and PostgreSQL."""

import secrets
import struct
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import BigInteger, Column, ColumnElement, DateTime, Dialect, ForeignKey, Integer, MetaData
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement
from sqlalchemy.types import TypeDecorator, UserDefinedType

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)

# SQLite numbers rows only in a column that is spelled INTEGER.
Serial = BigInteger().with_variant(Integer(), "sqlite")


class Moment(TypeDecorator[datetime]):
    """A point in time, stored and returned in UTC. One without a zone is taken to be in UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.astimezone(UTC).replace(tzinfo=None) if value and value.tzinfo else value

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.replace(tzinfo=UTC) if value else None


class HalfVector(bytes):
    """An embedding as pgvector sends and receives a `halfvec`: its width, a spare word, and big-endian halves."""


class Vector(UserDefinedType[NDArray[np.float32]]):
    """An embedding of any width, stored in half precision: as bytes on SQLite, as pgvector's type on PostgreSQL."""

    cache_ok = True

    def get_col_spec(self, **options: Any) -> str:
        return "BLOB"

    def column_expression(self, colexpr: ColumnElement[Any]) -> ColumnElement[Any]:
        return _AsBytes(colexpr)

    def bind_processor(self, dialect: Dialect) -> Callable[[NDArray[np.float32] | None], bytes | None]:
        def pack(value: NDArray[np.float32] | None) -> bytes | None:
            if value is None:
                return None
            if dialect.name == "sqlite":
                return value.astype("<f2").tobytes()
            return HalfVector(struct.pack(">HH", len(value), 0) + value.astype(">f2").tobytes())

        return pack

    def result_processor(self, dialect: Dialect, coltype: object) -> Callable[[Any], NDArray[np.float32] | None]:
        halves, header = ("<f2", 0) if dialect.name == "sqlite" else (">f2", 4)
        return lambda value: None if value is None else np.frombuffer(value, halves, offset=header).astype(np.float32)


class _AsBytes(FunctionElement[NDArray[np.float32]]):
    """Spares PostgreSQL printing, and Python parsing, hundreds of decimals a row."""

    type, inherit_cache = Vector(), True


compiles(Vector, "postgresql")(lambda *_, **__: "halfvec")
compiles(_AsBytes)(lambda call, sql, **options: sql.process(call.clauses, **options))
compiles(_AsBytes, "postgresql")(lambda call, sql, **options: f"halfvec_send({sql.process(call.clauses, **options)})")


def owned_by(name: str, parent: str, **options: Any) -> Column[Any]:
    """A reference whose row is deleted with its parent's. Erasure rests on these."""
    options = {"nullable": False, "index": not options.get("primary_key"), **options}
    return Column(name, ForeignKey(parent, ondelete="CASCADE"), **options)


def linked_to(name: str, parent: str) -> Column[Any]:
    """A reference that is cut when its parent is deleted."""
    return Column(name, ForeignKey(parent, ondelete="SET NULL"), index=True)


def now() -> datetime:
    return datetime.now(UTC)


def new_id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(10)}"
