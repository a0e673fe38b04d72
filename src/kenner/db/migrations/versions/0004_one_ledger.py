"""The decisions about solutions join those of the other banks."""

import sqlalchemy as sa
from alembic import op

from kenner.db import walls
from kenner.db.migrations.one_ledger import move_decisions

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    # SQLite cannot add a foreign key, so there the table is copied.
    with op.batch_alter_table("decisions", table_kwargs={"sqlite_autoincrement": True}) as table:
        for column, parent in (("solution_id", "solutions"), ("learned_from", "tickets")):
            table.add_column(sa.Column(column, sa.Text))
            table.create_foreign_key(f"fk_decisions_{column}", parent, [column], ["id"], ondelete="CASCADE")
            table.create_index(f"ix_decisions_{column}", [column])
        table.add_column(sa.Column("former_id", sa.BigInteger))
        table.add_column(sa.Column("details", sa.JSON, nullable=False, server_default="{}"))
    move_decisions(op.get_bind())
    if op.get_bind().dialect.name == "postgresql":
        walls.build(op.get_bind())
