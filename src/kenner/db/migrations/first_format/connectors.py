"""What the importers and connectors keep."""

import sqlalchemy as sa
from alembic import op

from kenner.db.columns import Serial


def create() -> None:
    op.create_table(
        "unlinked",
        sa.Column("customer_id", sa.Text(), nullable=False),
        sa.Column("email", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["customer_id"], ["customers.id"], name="fk_unlinked_customer_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("customer_id", name="pk_unlinked"),
    )
    op.create_index("ix_unlinked_email", "unlinked", ["email"])
    op.create_table(
        "bank_profiles",
        sa.Column("bank_id", Serial, nullable=False),
        sa.Column("profile", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["bank_id"], ["banks.id"], name="fk_bank_profiles_bank_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("bank_id", name="pk_bank_profiles"),
    )
    op.create_table(
        "chatwoot_events",
        sa.Column("id", Serial, nullable=False),
        sa.Column("ticket_id", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("steps", sa.JSON(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("due_at", sa.DateTime()),
        sa.ForeignKeyConstraint(["ticket_id"], ["tickets.id"], name="fk_chatwoot_events_ticket_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_chatwoot_events"),
        sa.UniqueConstraint("ticket_id", "key", name="uq_chatwoot_events_ticket_id_key"),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "ix_chatwoot_events_open",
        "chatwoot_events",
        ["ticket_id", "id"],
        sqlite_where=sa.text("due_at IS NOT NULL"),
        postgresql_where=sa.text("due_at IS NOT NULL"),
    )
    op.create_table(
        "article_sections",
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("article", sa.Text(), nullable=False),
        sa.Column("section", sa.Text(), nullable=False),
        sa.Column("solution_id", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["solution_id"], ["solutions.id"], name="fk_article_sections_solution_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("source", "article", "section", name="pk_article_sections"),
    )
    op.create_index("ix_article_sections_solution_id", "article_sections", ["solution_id"])
    op.create_table(
        "memory_tags",
        sa.Column("memory_id", Serial, nullable=False),
        sa.Column("tag", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["memory_id"], ["memories.id"], name="fk_memory_tags_memory_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("memory_id", "tag", name="pk_memory_tags"),
    )
