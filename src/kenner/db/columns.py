"""The metadata, and the column types that behave alike on SQLite and PostgreSQL."""

import secrets
from datetime import UTC, datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import BigInteger, Column, DateTime, Dialect, ForeignKey, Integer, LargeBinary, MetaData, TypeDecorator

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


class Vector(TypeDecorator[NDArray[np.float32]]):
    """An embedding, stored in half precision."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: NDArray[np.float32] | None, dialect: Dialect) -> bytes | None:
        return None if value is None else value.astype("<f2").tobytes()

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> NDArray[np.float32] | None:
        return None if value is None else np.frombuffer(value, "<f2").astype(np.float32)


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
