"""The decisions about solutions join those of the other banks."""

import sqlalchemy as sa
from alembic import op

from kenner.db import walls
from kenner.db.migrations.one_ledger import move_decisions

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for column, parent in (("solution_id", "solutions"), ("learned_from", "tickets")):
        # SQLite takes a foreign key only as part of the new column.
        key = f"CONSTRAINT fk_decisions_{column} REFERENCES {parent} (id) ON DELETE CASCADE"
        op.execute(f"ALTER TABLE decisions ADD COLUMN {column} TEXT {key}")
        op.create_index(f"ix_decisions_{column}", "decisions", [column])
    op.add_column("decisions", sa.Column("former_id", sa.BigInteger))
    op.add_column("decisions", sa.Column("details", sa.JSON, nullable=False, server_default="{}"))
    move_decisions(op.get_bind())
    if op.get_bind().dialect.name == "postgresql":
        walls.build(op.get_bind())
