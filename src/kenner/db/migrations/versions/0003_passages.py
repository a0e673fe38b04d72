"""Solutions are searched by passage. Those from before keep their entries until a chore has indexed them anew."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("solutions", sa.Column("index_version", sa.Integer, nullable=False, server_default="0"))
    op.create_index("ix_solutions_status_index_version", "solutions", ["status", "index_version"])
