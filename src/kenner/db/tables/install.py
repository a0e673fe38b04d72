"""What belongs to the install as a whole."""

from sqlalchemy import Column, Table, Text

from kenner.db.columns import metadata

properties = Table(
    "properties",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)
