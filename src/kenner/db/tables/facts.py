"""What a bank must not learn again."""

from sqlalchemy import Column, Table, Text

from kenner.db.columns import Moment, metadata, owned_by

forgotten = Table(
    "forgotten",
    metadata,
    owned_by("bank_id", "banks.id", primary_key=True),
    Column("digest", Text, primary_key=True),
    Column("up_to", Moment, nullable=False),
)
