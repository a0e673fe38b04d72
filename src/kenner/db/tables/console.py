"""Who may enter the console, and the figures that only it keeps."""

from sqlalchemy import BigInteger, Column, Date, Table, Text

from kenner.db.columns import Moment, metadata, owned_by

invitations = Table(
    "invitations",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("invited_by", Text),
    # Of the code in the link, until that is used.
    Column("digest", Text, unique=True),
    Column("expires_at", Moment, nullable=False),
    Column("entered_at", Moment),
)

staff_sessions = Table(
    "staff_sessions",
    metadata,
    Column("digest", Text, primary_key=True),
    # Null for one that a staff token opened.
    owned_by("invitation_id", "invitations.id", nullable=True),
    Column("name", Text, nullable=False),
    Column("expires_at", Moment, nullable=False),
)

memory_sizes = Table(
    "memory_sizes",
    metadata,
    Column("day", Date, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("entries", BigInteger, nullable=False),
)
