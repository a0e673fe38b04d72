"""Confirmations, stored replies, limits and the request log."""

import sqlalchemy as sa
from alembic import op

from kenner.db.columns import Serial


def create() -> None:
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
