"""The first format."""

import sqlalchemy as sa
from alembic import op

from kenner.db.columns import Serial, Vector

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "agent_statuses",
        sa.Column("agent", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("updated_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("agent", name="pk_agent_statuses"),
    )
    op.create_table(
        "allowances",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("ends_at", sa.DateTime(), nullable=False),
        sa.Column("used", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("digest", "kind", "ends_at", name="pk_allowances"),
    )
    op.create_index("ix_allowances_ends_at", "allowances", ["ends_at"])
    op.create_table(
        "customers",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text()),
        sa.Column("email", sa.Text()),
        sa.Column("company", sa.Text()),
        sa.Column("profile", sa.JSON(), nullable=False),
        sa.Column("memory_enabled", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_customers"),
    )
    op.create_index("ix_customers_created_at_id", "customers", ["created_at", "id"])
    op.create_table(
        "imported_notes",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name="pk_imported_notes"),
    )
    op.create_table(
        "invitations",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("invited_by", sa.Text()),
        sa.Column("digest", sa.Text()),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.Column("entered_at", sa.DateTime()),
        sa.PrimaryKeyConstraint("id", name="pk_invitations"),
        sa.UniqueConstraint("digest", name="uq_invitations_digest"),
        sa.UniqueConstraint("name", name="uq_invitations_name"),
    )
    op.create_table(
        "memory_sizes",
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("entries", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("day", "kind", name="pk_memory_sizes"),
    )
    op.create_table(
        "note_places",
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("kind", "path", name="pk_note_places"),
    )
    op.create_table(
        "properties",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_properties"),
    )
    op.create_table(
        "tombstones",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name="pk_tombstones"),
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
        "identities",
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("external_id", sa.Text(), nullable=False),
        sa.Column("customer_id", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["customer_id"], ["customers.id"], name="fk_identities_customer_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("source", "external_id", name="pk_identities"),
    )
    op.create_index("ix_identities_customer_id", "identities", ["customer_id"])
    op.create_table(
        "staff_sessions",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("invitation_id", sa.Text()),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["invitation_id"], ["invitations.id"], name="fk_staff_sessions_invitation_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("digest", name="pk_staff_sessions"),
    )
    op.create_index("ix_staff_sessions_invitation_id", "staff_sessions", ["invitation_id"])
    op.create_table(
        "tickets",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("customer_id", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("ref", sa.Text()),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("with_staff", sa.Boolean(), nullable=False),
        sa.Column("message_count", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("updated_at", sa.DateTime(), nullable=False),
        sa.Column("assignee", sa.Text()),
        sa.Column("solved_at", sa.DateTime()),
        sa.ForeignKeyConstraint(["customer_id"], ["customers.id"], name="fk_tickets_customer_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_tickets"),
        sa.UniqueConstraint("source", "ref", name="uq_tickets_source_ref"),
    )
    op.create_index("ix_tickets_assignee_status_updated_at_id", "tickets", ["assignee", "status", "updated_at", "id"])
    op.create_index("ix_tickets_customer_id", "tickets", ["customer_id"])
    op.create_index("ix_tickets_solved_at", "tickets", ["solved_at"])
    op.create_index("ix_tickets_status_updated_at_id", "tickets", ["status", "updated_at", "id"])
    op.create_index("ix_tickets_updated_at_id", "tickets", ["updated_at", "id"])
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
        "confirmations",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("customer_id", sa.Text(), nullable=False),
        sa.Column("ticket_id", sa.Text(), nullable=False),
        sa.Column("tool", sa.Text(), nullable=False),
        sa.Column("arguments", sa.JSON(), nullable=False),
        sa.Column("summary", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.Column("reply", sa.JSON(none_as_null=True)),
        sa.ForeignKeyConstraint(
            ["customer_id"], ["customers.id"], name="fk_confirmations_customer_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["ticket_id"], ["tickets.id"], name="fk_confirmations_ticket_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_confirmations"),
    )
    op.create_index("ix_confirmations_customer_id", "confirmations", ["customer_id"])
    op.create_index("ix_confirmations_ticket_id", "confirmations", ["ticket_id"])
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
        "messages",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("ticket_id", sa.Text(), nullable=False),
        sa.Column("customer_id", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("author", sa.Text()),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("details", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["customer_id"], ["customers.id"], name="fk_messages_customer_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["ticket_id"], ["tickets.id"], name="fk_messages_ticket_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_messages"),
        sa.UniqueConstraint("ticket_id", "position", name="uq_messages_ticket_id_position"),
    )
    op.create_index("ix_messages_customer_id", "messages", ["customer_id"])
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
        "drafts",
        sa.Column("ticket_id", sa.Text(), nullable=False),
        sa.Column("answers", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("details", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["answers"], ["messages.id"], name="fk_drafts_answers", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["ticket_id"], ["tickets.id"], name="fk_drafts_ticket_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("ticket_id", name="pk_drafts"),
    )
    op.create_index("ix_drafts_answers", "drafts", ["answers"])
    op.create_table(
        "feedback",
        sa.Column("message_id", sa.Text(), nullable=False),
        sa.Column("customer_id", sa.Text(), nullable=False),
        sa.Column("helpful", sa.Boolean()),
        sa.Column("report", sa.Text()),
        sa.Column("updated_at", sa.DateTime(), nullable=False),
        sa.Column("reviewed_at", sa.DateTime()),
        sa.ForeignKeyConstraint(["customer_id"], ["customers.id"], name="fk_feedback_customer_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["message_id"], ["messages.id"], name="fk_feedback_message_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("message_id", name="pk_feedback"),
    )
    op.create_index("ix_feedback_customer_id", "feedback", ["customer_id"])
    op.create_index(
        "ix_feedback_reported",
        "feedback",
        ["updated_at"],
        sqlite_where=sa.text("report IS NOT NULL"),
        postgresql_where=sa.text("report IS NOT NULL"),
    )
    op.create_table(
        "memory_tags",
        sa.Column("memory_id", Serial, nullable=False),
        sa.Column("tag", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["memory_id"], ["memories.id"], name="fk_memory_tags_memory_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("memory_id", "tag", name="pk_memory_tags"),
    )
    op.create_table(
        "outbox",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("ticket_id", sa.Text(), nullable=False),
        sa.Column("message_id", sa.Text()),
        sa.Column("event", sa.Text(), nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("due_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["message_id"], ["messages.id"], name="fk_outbox_message_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["ticket_id"], ["tickets.id"], name="fk_outbox_ticket_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_outbox"),
    )
    op.create_index("ix_outbox_due_at", "outbox", ["due_at"])
    op.create_index("ix_outbox_message_id", "outbox", ["message_id"])
    op.create_index("ix_outbox_ticket_id", "outbox", ["ticket_id"])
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
    op.create_table(
        "replies",
        sa.Column("customer_id", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("request_digest", sa.Text(), nullable=False),
        sa.Column("message_id", sa.Text(), nullable=False),
        sa.Column("running_until", sa.DateTime(), nullable=False),
        sa.Column("reply", sa.JSON(none_as_null=True)),
        sa.ForeignKeyConstraint(["customer_id"], ["customers.id"], name="fk_replies_customer_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["message_id"], ["messages.id"], name="fk_replies_message_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("customer_id", "key", name="pk_replies"),
    )
    op.create_index("ix_replies_message_id", "replies", ["message_id"])
    op.create_index("ix_replies_running_until", "replies", ["running_until"])
    op.create_table(
        "requests",
        sa.Column("id", Serial, nullable=False),
        sa.Column("ticket_id", sa.Text()),
        sa.Column("message_id", sa.Text()),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("mode", sa.Text(), nullable=False),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.Column("tools", sa.JSON(), nullable=False),
        sa.Column("duration_ms", sa.Integer(), nullable=False),
        sa.Column("model_calls", sa.Integer(), nullable=False),
        sa.Column("input_tokens", sa.Integer(), nullable=False),
        sa.Column("output_tokens", sa.Integer(), nullable=False),
        sa.Column("recalled_tokens", sa.Integer(), nullable=False),
        sa.Column("cost_usd", sa.Float()),
        sa.Column("satisfied", sa.Boolean()),
        sa.ForeignKeyConstraint(["message_id"], ["messages.id"], name="fk_requests_message_id", ondelete="SET NULL"),
        sa.ForeignKeyConstraint(["ticket_id"], ["tickets.id"], name="fk_requests_ticket_id", ondelete="SET NULL"),
        sa.PrimaryKeyConstraint("id", name="pk_requests"),
    )
    op.create_index("ix_requests_created_at", "requests", ["created_at"])
    op.create_index("ix_requests_message_id", "requests", ["message_id"])
    op.create_index("ix_requests_ticket_id", "requests", ["ticket_id"])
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
