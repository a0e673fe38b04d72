"""Shared fixes, where they came from and how they fared. Only their published wordings are in the solutions bank."""

from sqlalchemy import JSON, Boolean, Column, Index, Integer, Table, Text

from kenner.db.columns import Moment, metadata, owned_by

solutions = Table(
    "solutions",
    metadata,
    Column("id", Text, primary_key=True),
    # Set until the first publication: a draft may hold a customer's words, so it goes with its ticket.
    owned_by("draft_of", "tickets.id", nullable=True),
    Column("status", Text, nullable=False),
    Column("source", Text, nullable=False),
    # Staff typed, edited or approved this text, so the curator does not rewrite it.
    Column("vetted", Boolean, nullable=False),
    Column("language", Text, nullable=False),
    Column("evidence", Integer, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("updated_at", Moment, nullable=False),
    Column("url", Text),
    Column("problem", Text, nullable=False),
    Column("solution", Text, nullable=False),
    Column("wordings", JSON, nullable=False),
    Column("doubtful", JSON, nullable=False),
    # The `solutions.index.VERSION` by which its entries in the bank were made.
    Column("index_version", Integer, nullable=False, server_default="0"),
    Index(None, "status", "index_version"),
    Index(None, "status", "created_at", "id"),
    Index(None, "status", "vetted", "evidence", "updated_at"),
)

solution_tickets = Table(
    "solution_tickets",
    metadata,
    owned_by("solution_id", "solutions.id", primary_key=True),
    owned_by("ticket_id", "tickets.id", primary_key=True, index=True),
)

solution_votes = Table(
    "solution_votes",
    metadata,
    owned_by("solution_id", "solutions.id", primary_key=True),
    owned_by("customer_id", "customers.id", primary_key=True, index=True),
    Column("outcome", Text, nullable=False),
    Column("updated_at", Moment, nullable=False),
)

word_sightings = Table(
    "word_sightings",
    metadata,
    # Both are keyed hashes.
    Column("word", Text, primary_key=True),
    Column("company", Text, primary_key=True),
    owned_by("ticket_id", "tickets.id"),
)

article_words = Table(
    "article_words",
    metadata,
    Column("word", Text, primary_key=True),
    owned_by("solution_id", "solutions.id", primary_key=True, index=True),
)
