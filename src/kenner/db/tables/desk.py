"""Customers and the record of what was said."""

from sqlalchemy import JSON, Boolean, Column, Index, Integer, Table, Text, UniqueConstraint, text

from kenner.db.columns import Moment, metadata, owned_by

customers = Table(
    "customers",
    metadata,
    # Random, so that work in flight for an erased customer cannot attach to them when they return.
    Column("id", Text, primary_key=True),
    Column("name", Text),
    Column("email", Text),
    Column("company", Text),
    Column("profile", JSON, nullable=False),
    Column("memory_enabled", Boolean, nullable=False),
    Column("created_at", Moment, nullable=False),
    Index(None, "created_at", "id"),
)

identities = Table(
    "identities",
    metadata,
    Column("source", Text, primary_key=True),
    Column("external_id", Text, primary_key=True),
    owned_by("customer_id", "customers.id"),
)

tombstones = Table(
    "tombstones",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("created_at", Moment, nullable=False),
)

tickets = Table(
    "tickets",
    metadata,
    Column("id", Text, primary_key=True),
    owned_by("customer_id", "customers.id"),
    Column("source", Text, nullable=False),
    Column("ref", Text),
    Column("subject", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("with_staff", Boolean, nullable=False),
    Column("message_count", Integer, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("updated_at", Moment, nullable=False),
    Column("assignee", Text),
    # When the customer said that it is solved. Cleared when they write again.
    Column("solved_at", Moment, index=True),
    UniqueConstraint("source", "ref"),
    Index(None, "updated_at", "id"),
    Index(None, "status", "updated_at", "id"),
    Index(None, "assignee", "status", "updated_at", "id"),
)

messages = Table(
    "messages",
    metadata,
    Column("id", Text, primary_key=True),
    owned_by("ticket_id", "tickets.id", index=False),
    owned_by("customer_id", "customers.id"),
    Column("position", Integer, nullable=False),
    Column("role", Text, nullable=False),
    Column("author", Text),
    Column("text", Text, nullable=False),
    Column("details", JSON, nullable=False),
    Column("created_at", Moment, nullable=False),
    UniqueConstraint("ticket_id", "position"),
)

feedback = Table(
    "feedback",
    metadata,
    owned_by("message_id", "messages.id", primary_key=True),
    owned_by("customer_id", "customers.id"),
    Column("helpful", Boolean),
    Column("report", Text),
    Column("updated_at", Moment, nullable=False),
    # When staff last ticked the report off.
    Column("reviewed_at", Moment),
    Index(
        "ix_feedback_reported",
        "updated_at",
        sqlite_where=text("report IS NOT NULL"),
        postgresql_where=text("report IS NOT NULL"),
    ),
)

# Not a message, so that nothing which shows a customer their messages can show a draft.
drafts = Table(
    "drafts",
    metadata,
    owned_by("ticket_id", "tickets.id", primary_key=True),
    owned_by("answers", "messages.id"),
    Column("text", Text, nullable=False),
    Column("details", JSON, nullable=False),
)

outbox = Table(
    "outbox",
    metadata,
    Column("id", Text, primary_key=True),
    owned_by("ticket_id", "tickets.id"),
    owned_by("message_id", "messages.id", nullable=True),
    Column("event", Text, nullable=False),
    Column("channel", Text, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("due_at", Moment, nullable=False, index=True),
)
