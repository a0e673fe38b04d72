"""Banks, what they hold, and how it got there."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Float, Index, Integer, Table, Text, UniqueConstraint, text

from kenner.db.columns import Moment, Serial, Vector, linked_to, metadata, owned_by

banks = Table(
    "banks",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("name", Text, nullable=False),
    owned_by("customer_id", "customers.id", nullable=True),
    Column("embedder", Text, nullable=False),
    # Of the active entries: a counter of their changes, their number, and their keywords in all.
    Column("revision", BigInteger, nullable=False, default=0),
    Column("size", BigInteger, nullable=False, default=0),
    Column("terms", BigInteger, nullable=False, default=0),
    Column("lease_owner", Text),
    Column("lease_until", Moment),
    UniqueConstraint("kind", "name"),
    sqlite_autoincrement=True,
)

memories = Table(
    "memories",
    metadata,
    Column("id", Serial, primary_key=True),
    owned_by("bank_id", "banks.id", index=False),
    Column("status", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("ref", Text),
    Column("thread", Text),
    Column("position", Integer),
    Column("evidence", Integer, nullable=False),
    # What the budget evicts by, lowest first. Null is never evicted.
    Column("worth", Float),
    linked_to("superseded_by", "memories.id"),
    Column("revision", BigInteger, nullable=False),
    Column("said_at", Moment, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("updated_at", Moment, nullable=False),
    Column("text", Text, nullable=False),
    Column("attrs", JSON, nullable=False),
    Column("vector", Vector, nullable=False),
    Index(None, "bank_id", "revision"),
    Index(None, "bank_id", "status", "worth"),
    Index(None, "bank_id", "ref"),
    Index(None, "bank_id", "thread", "position"),
    sqlite_autoincrement=True,
)

postings = Table(
    "postings",
    metadata,
    Column("bank_id", BigInteger, primary_key=True),
    Column("term", BigInteger, primary_key=True),
    owned_by("memory_id", "memories.id", primary_key=True, index=True),
    Column("count", Integer, nullable=False),
    Column("length", Integer, nullable=False),
    sqlite_with_rowid=False,
)

journal = Table(
    "journal",
    metadata,
    Column("id", Serial, primary_key=True),
    owned_by("bank_id", "banks.id"),
    owned_by("ticket_id", "tickets.id", nullable=True),
    Column("kind", Text, nullable=False),
    Column("actor", Text),
    Column("said_at", Moment, nullable=False),
    Column("recorded_at", Moment, nullable=False),
    Column("done_at", Moment),
    Column("attempts", Integer, nullable=False, default=0),
    Column("retry_at", Moment),
    Column("text", Text, nullable=False),
    Column("details", JSON, nullable=False),
    Index(
        "ix_journal_open",
        "bank_id",
        "id",
        sqlite_where=text("done_at IS NULL"),
        postgresql_where=text("done_at IS NULL"),
    ),
    sqlite_autoincrement=True,
)

decisions = Table(
    "decisions",
    metadata,
    Column("id", Serial, primary_key=True),
    owned_by("bank_id", "banks.id"),
    owned_by("memory_id", "memories.id", nullable=True),
    linked_to("observation_id", "journal.id"),
    linked_to("ticket_id", "tickets.id"),
    Column("action", Text, nullable=False),
    Column("reason", Text, nullable=False),
    Column("actor", Text),
    Column("undone", Boolean, nullable=False, default=False),
    Column("created_at", Moment, nullable=False),
    # A decision about a solution may hold a ticket's words in its details, so it goes with either.
    owned_by("solution_id", "solutions.id", nullable=True),
    owned_by("learned_from", "tickets.id", nullable=True),
    # The id that it had before format 0004, by which it is still known.
    Column("former_id", BigInteger),
    # What an undo needs beyond the entries: a solution's text before and after an edit, or what a merge set aside.
    Column("details", JSON, nullable=False, server_default="{}"),
    sqlite_autoincrement=True,
)
