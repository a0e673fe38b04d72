"""What coding agents' notes need beside their bank."""

from sqlalchemy import Column, Table, Text

from kenner.db.columns import Moment, metadata

agent_statuses = Table(
    "agent_statuses",
    metadata,
    Column("agent", Text, primary_key=True),
    Column("text", Text, nullable=False),
    Column("updated_at", Moment, nullable=False),
)

# A digest of each note that was read from a file, so that reading the file again adds no evidence.
imported_notes = Table("imported_notes", metadata, Column("digest", Text, primary_key=True))

# Where to look again: the files that were adopted, and the repository that notes are checked against.
note_places = Table(
    "note_places",
    metadata,
    Column("kind", Text, primary_key=True),
    Column("path", Text, primary_key=True),
)
