"""Banks, the journal and notes."""

import sqlalchemy as sa
from alembic import op

from kenner.db.columns import Serial, Vector


def create() -> None:
    op.create_table(
        "agent_statuses",
        sa.Column("agent", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("updated_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("agent", name="pk_agent_statuses"),
    )
    op.create_table(
        "imported_notes",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name="pk_imported_notes"),
    )
    op.create_table(
        "note_places",
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("kind", "path", name="pk_note_places"),
    )
    op.create_table(
        "banks",
        sa.Column("id", Serial, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("customer_id", sa.Text()),
        sa.Column("embedder", sa.Text(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("terms", sa.BigInteger(), nullable=False),
        sa.Column("lease_owner", sa.Text()),
        sa.Column("lease_until", sa.DateTime()),
        sa.ForeignKeyConstraint(["customer_id"], ["customers.id"], name="fk_banks_customer_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_banks"),
        sa.UniqueConstraint("kind", "name", name="uq_banks_kind_name"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_banks_customer_id", "banks", ["customer_id"])
    op.create_table(
        "forgotten",
        sa.Column("bank_id", Serial, nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("up_to", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["bank_id"], ["banks.id"], name="fk_forgotten_bank_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("bank_id", "digest", name="pk_forgotten"),
    )
    op.create_table(
        "journal",
        sa.Column("id", Serial, nullable=False),
        sa.Column("bank_id", Serial, nullable=False),
        sa.Column("ticket_id", sa.Text()),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("actor", sa.Text()),
        sa.Column("said_at", sa.DateTime(), nullable=False),
        sa.Column("recorded_at", sa.DateTime(), nullable=False),
        sa.Column("done_at", sa.DateTime()),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("retry_at", sa.DateTime()),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("details", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["bank_id"], ["banks.id"], name="fk_journal_bank_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["ticket_id"], ["tickets.id"], name="fk_journal_ticket_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_journal"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_journal_bank_id", "journal", ["bank_id"])
    op.create_index(
        "ix_journal_open",
        "journal",
        ["bank_id", "id"],
        sqlite_where=sa.text("done_at IS NULL"),
        postgresql_where=sa.text("done_at IS NULL"),
    )
    op.create_index("ix_journal_ticket_id", "journal", ["ticket_id"])
    op.create_table(
        "memories",
        sa.Column("id", Serial, nullable=False),
        sa.Column("bank_id", Serial, nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("ref", sa.Text()),
        sa.Column("thread", sa.Text()),
        sa.Column("position", sa.Integer()),
        sa.Column("evidence", sa.Integer(), nullable=False),
        sa.Column("worth", sa.Float()),
        sa.Column("superseded_by", Serial),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("said_at", sa.DateTime(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("updated_at", sa.DateTime(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("attrs", sa.JSON(), nullable=False),
        sa.Column("vector", Vector(), nullable=False),
        sa.ForeignKeyConstraint(["bank_id"], ["banks.id"], name="fk_memories_bank_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["superseded_by"], ["memories.id"], name="fk_memories_superseded_by", ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_memories"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_memories_bank_id_ref", "memories", ["bank_id", "ref"])
    op.create_index("ix_memories_bank_id_revision", "memories", ["bank_id", "revision"])
    op.create_index("ix_memories_bank_id_status_worth", "memories", ["bank_id", "status", "worth"])
    op.create_index("ix_memories_bank_id_thread_position", "memories", ["bank_id", "thread", "position"])
    op.create_index("ix_memories_superseded_by", "memories", ["superseded_by"])
    op.create_table(
        "decisions",
        sa.Column("id", Serial, nullable=False),
        sa.Column("bank_id", Serial, nullable=False),
        sa.Column("memory_id", Serial),
        sa.Column("observation_id", Serial),
        sa.Column("ticket_id", sa.Text()),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("actor", sa.Text()),
        sa.Column("undone", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["bank_id"], ["banks.id"], name="fk_decisions_bank_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["memory_id"], ["memories.id"], name="fk_decisions_memory_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["observation_id"], ["journal.id"], name="fk_decisions_observation_id", ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(["ticket_id"], ["tickets.id"], name="fk_decisions_ticket_id", ondelete="SET NULL"),
        sa.PrimaryKeyConstraint("id", name="pk_decisions"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_decisions_bank_id", "decisions", ["bank_id"])
    op.create_index("ix_decisions_memory_id", "decisions", ["memory_id"])
    op.create_index("ix_decisions_observation_id", "decisions", ["observation_id"])
    op.create_index("ix_decisions_ticket_id", "decisions", ["ticket_id"])
    op.create_table(
        "postings",
        sa.Column("bank_id", sa.BigInteger(), nullable=False),
        sa.Column("term", sa.BigInteger(), nullable=False),
        sa.Column("memory_id", Serial, nullable=False),
        sa.Column("count", sa.Integer(), nullable=False),
        sa.Column("length", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["memory_id"], ["memories.id"], name="fk_postings_memory_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("bank_id", "term", "memory_id", name="pk_postings"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_postings_memory_id", "postings", ["memory_id"])
