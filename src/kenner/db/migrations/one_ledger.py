"""Formats before 0004 kept the decisions about solutions in a table of their own. So do their backups."""

from sqlalchemy import JSON, Boolean, Column, Connection, MetaData, Table, Text, text

from kenner.db.columns import Moment, Serial

OLD_TABLE = Table(
    "solution_decisions",
    MetaData(),
    Column("id", Serial, primary_key=True),
    *(Column(name, Text) for name in ("solution_id", "ticket_id", "action", "reason", "actor")),
    Column("undone", Boolean),
    Column("created_at", Moment),
    Column("details", JSON),
)

# Each keeps the id that the API gave it. Every new id is higher than all of those.
_MOVE = text("""
    INSERT INTO decisions (
        id, former_id, bank_id, solution_id, learned_from, action, reason, actor, undone, created_at, details
    )
    SELECT old.id + (SELECT coalesce(max(id), 0) FROM decisions), old.id, banks.id, solution_id, ticket_id, action,
        reason, actor, undone, created_at, details
    FROM solution_decisions old JOIN banks ON banks.kind = 'solutions'
""")
_NUMBER_ON = text("SELECT setval(pg_get_serial_sequence('decisions', 'id'), max(id)) FROM decisions")


def move_decisions(conn: Connection) -> None:
    conn.execute(_MOVE)
    if conn.dialect.name == "postgresql":
        conn.execute(_NUMBER_ON)
    OLD_TABLE.drop(conn)
