"""Shared fixes."""

import sqlalchemy as sa
from alembic import op

from kenner.db.columns import Serial


def create() -> None:
    op.create_table(
        "solutions",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("draft_of", sa.Text()),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("vetted", sa.Boolean(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("evidence", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("updated_at", sa.DateTime(), nullable=False),
        sa.Column("url", sa.Text()),
        sa.Column("problem", sa.Text(), nullable=False),
        sa.Column("solution", sa.Text(), nullable=False),
        sa.Column("wordings", sa.JSON(), nullable=False),
        sa.Column("doubtful", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["draft_of"], ["tickets.id"], name="fk_solutions_draft_of", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_solutions"),
    )
    op.create_index("ix_solutions_draft_of", "solutions", ["draft_of"])
    op.create_index("ix_solutions_status_created_at_id", "solutions", ["status", "created_at", "id"])
    op.create_index(
        "ix_solutions_status_vetted_evidence_updated_at", "solutions", ["status", "vetted", "evidence", "updated_at"]
    )
    op.create_table(
        "word_sightings",
        sa.Column("word", sa.Text(), nullable=False),
        sa.Column("company", sa.Text(), nullable=False),
        sa.Column("ticket_id", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["ticket_id"], ["tickets.id"], name="fk_word_sightings_ticket_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("word", "company", name="pk_word_sightings"),
    )
    op.create_index("ix_word_sightings_ticket_id", "word_sightings", ["ticket_id"])
    op.create_table(
        "article_words",
        sa.Column("word", sa.Text(), nullable=False),
        sa.Column("solution_id", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["solution_id"], ["solutions.id"], name="fk_article_words_solution_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("word", "solution_id", name="pk_article_words"),
    )
    op.create_index("ix_article_words_solution_id", "article_words", ["solution_id"])
    op.create_table(
        "solution_decisions",
        sa.Column("id", Serial, nullable=False),
        sa.Column("solution_id", sa.Text()),
        sa.Column("ticket_id", sa.Text()),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("actor", sa.Text()),
        sa.Column("undone", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("details", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["solution_id"], ["solutions.id"], name="fk_solution_decisions_solution_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["ticket_id"], ["tickets.id"], name="fk_solution_decisions_ticket_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_solution_decisions"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_solution_decisions_solution_id", "solution_decisions", ["solution_id"])
    op.create_index("ix_solution_decisions_ticket_id", "solution_decisions", ["ticket_id"])
    op.create_table(
        "solution_tickets",
        sa.Column("solution_id", sa.Text(), nullable=False),
        sa.Column("ticket_id", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["solution_id"], ["solutions.id"], name="fk_solution_tickets_solution_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["ticket_id"], ["tickets.id"], name="fk_solution_tickets_ticket_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("solution_id", "ticket_id", name="pk_solution_tickets"),
    )
    op.create_index("ix_solution_tickets_ticket_id", "solution_tickets", ["ticket_id"])
    op.create_table(
        "solution_votes",
        sa.Column("solution_id", sa.Text(), nullable=False),
        sa.Column("customer_id", sa.Text(), nullable=False),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.Column("updated_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["customer_id"], ["customers.id"], name="fk_solution_votes_customer_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["solution_id"], ["solutions.id"], name="fk_solution_votes_solution_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("solution_id", "customer_id", name="pk_solution_votes"),
    )
    op.create_index("ix_solution_votes_customer_id", "solution_votes", ["customer_id"])
