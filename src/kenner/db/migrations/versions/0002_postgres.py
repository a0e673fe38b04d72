"""What only PostgreSQL has: row-level security, and the workers' queue."""

from alembic import op

from kenner.db import walls

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    conn = op.get_bind()
    if conn.dialect.name != "postgresql":
        return
    from procrastinate.schema import SchemaManager

    # By default a row of over 2 kB has its vector moved to another table, which doubles the cost of reading it.
    op.execute("ALTER TABLE memories ALTER COLUMN vector SET STORAGE MAIN")
    walls.build(conn)
    conn.exec_driver_sql(SchemaManager.get_schema(), execution_options={"no_parameters": True})
