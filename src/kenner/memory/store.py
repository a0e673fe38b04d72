"""Finds and creates banks."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from functools import partial
from typing import Any

from sqlalchemy import Connection, bindparam, delete, insert, select

from kenner.db.columns import now
from kenner.db.database import Database, after_commit, upsert
from kenner.db.tables.memory import banks, journal
from kenner.encoders.floats import Floats
from kenner.encoders.local import Encoders, Space
from kenner.errors import Misconfigured, NotFound
from kenner.memory.bank import Bank, BankKey, Kind
from kenner.privacy.secrets import mask_secrets

# The English embedder pays where one entry must be told from its near neighbours.
SPACES: Mapping[Kind, Space] = {
    "customer": "multilingual",
    "named": "multilingual",
    "solutions": "both",
    "topics": "both",
}

_BANK = select(banks.c.id, banks.c.customer_id, banks.c.embedder).filter_by(
    kind=bindparam("kind"), name=bindparam("name")
)


class Memory:
    def __init__(self, db: Database, encoders: Encoders) -> None:
        self.db, self.encoders = db, encoders
        self.on_record: Callable[[int], object] = lambda bank_id: None
        """Told of a bank once new observations for it are committed. The job runner sets it."""
        with db.read() as conn:
            for kind, embedder in conn.execute(select(banks.c.kind, banks.c.embedder).distinct()):
                self._check_embedder(kind, embedder)

    def find(self, conn: Connection, kind: Kind, name: str = "") -> Bank | None:
        """A customer's bank is named by the customer's internal id; the shared banks have no name."""
        if (row := conn.execute(_BANK, {"kind": kind, "name": name}).first()) is None:
            return None
        self._check_embedder(kind, row.embedder)
        return self.open(conn, BankKey(row.id, kind, name, row.customer_id))

    def bank(self, conn: Connection, kind: Kind, name: str = "") -> Bank:
        """As `find`, but creates the bank, so it needs a writing transaction."""
        if found := self.find(conn, kind, name):
            return found
        row = {"kind": kind, "name": name, "customer_id": name if kind == "customer" else None}
        row["embedder"] = self.encoders.fingerprint(SPACES[kind])
        conn.execute(upsert(conn, banks).values(row).on_conflict_do_nothing())
        if created := self.find(conn, kind, name):
            return created
        raise NotFound("This bank has been deleted.")

    def open(self, conn: Connection, key: BankKey) -> Bank:
        return Bank(conn, key, self.db.vectors)

    def drop(self, bank: Bank) -> None:
        """Deletes a bank with its entries, journal and decisions."""
        bank.conn.execute(delete(banks).where(banks.c.id == bank.id))
        after_commit(bank.conn, partial(self.db.vectors.forget, bank.id))

    def embed(self, kind: Kind, texts: Sequence[str]) -> Floats:
        return self.encoders.embed(texts, SPACES[kind])

    def record(
        self,
        bank: Bank,
        kind: str,
        text: str = "",
        *,
        details: Mapping[str, Any] | None = None,
        ticket_id: str | None = None,
        actor: str | None = None,
        said_at: datetime | None = None,
    ) -> int:
        """Appends an observation to the journal, with secrets masked. It is deleted with its ticket."""
        row = {
            "bank_id": bank.id,
            "ticket_id": ticket_id,
            "kind": kind,
            "actor": actor,
            "said_at": said_at or now(),
            "recorded_at": now(),
            "text": mask_secrets(text),
            "details": dict(details or {}),
        }
        after_commit(bank.conn, lambda: self.on_record(bank.id))
        return int(bank.conn.scalars(insert(journal).returning(journal.c.id), row).one())

    def _check_embedder(self, kind: Kind, stored: str) -> None:
        if stored != (wanted := self.encoders.fingerprint(SPACES[kind])):
            raise Misconfigured(
                f"This store was indexed with {stored}, but Kenner is set to use {wanted}. "
                "Run `kenner reindex` to its end, or set KENNER_EMBEDDER as it was."
            )
