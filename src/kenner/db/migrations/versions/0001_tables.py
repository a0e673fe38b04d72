"""The first format."""

from kenner.db.migrations.first_format import agent, connectors, desk, memory, solutions

revision = "0001"
down_revision = None


def upgrade() -> None:
    desk.create()
    memory.create()
    agent.create()
    solutions.create()
    connectors.create()
