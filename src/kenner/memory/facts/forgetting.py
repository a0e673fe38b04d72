"""Keeps what was deleted or taken back from being learned again out of older messages."""

from collections.abc import Collection, Iterable
from datetime import datetime

from sqlalchemy import case, func, select, update

from kenner.db.database import Database, upsert
from kenner.db.tables.facts import forgotten
from kenner.db.tables.memory import decisions, journal
from kenner.memory.bank import Bank
from kenner.memory.facts.statements import Terms, shared, terms_in
from kenner.text.sentences import sentences

EVERYTHING = "*"
_SIGNIFICANT_LETTERS = 6  # "postgres" and "postgresql" must hash alike


class Tombstones:
    """Hashes of terms, each with the time up to which statements about it do not count."""

    def __init__(self, db: Database, bank: Bank) -> None:
        self._db, self._bank = db, bank

    def bury(self, terms: Iterable[str], up_to: datetime) -> None:
        for digest in self._digests(terms):
            row = upsert(self._bank.conn, forgotten).values(bank_id=self._bank.id, digest=digest, up_to=up_to)
            later = case((forgotten.c.up_to > row.excluded.up_to, forgotten.c.up_to), else_=row.excluded.up_to)
            self._bank.conn.execute(row.on_conflict_do_update(["bank_id", "digest"], set_={"up_to": later}))

    def up_to(self, terms: Iterable[str]) -> datetime | None:
        mine = forgotten.c.bank_id == self._bank.id, forgotten.c.digest.in_(self._digests([*terms, EVERYTHING]))
        return self._bank.conn.scalar(select(func.max(forgotten.c.up_to)).where(*mine))

    def _digests(self, terms: Iterable[str]) -> set[str]:
        shortened = (term[:_SIGNIFICANT_LETTERS] if term.isalpha() else term for term in terms)
        return {self._db.digest("forgotten", str(self._bank.id), term) for term in shortened}


def scrub_journal(bank: Bank, entry_ids: Collection[int], terms: Terms) -> None:
    """Empties the observations that these entries came from, and takes every sentence with a term out of the rest."""
    sources = set(bank.conn.scalars(select(decisions.c.observation_id).where(decisions.c.memory_id.in_(entry_ids))))
    written = select(journal.c.id, journal.c.text, journal.c.details).where(
        journal.c.bank_id == bank.id, journal.c.text != ""
    )
    for row in bank.conn.execute(written).all():
        if row.id in sources or shared(terms, terms_in(row.details.get("message", ""))):
            blank(bank, row.id)
        elif shared(terms, terms_in(row.text)):
            rest = "\n".join(one for one in sentences(row.text) if not shared(terms, terms_in(one)))
            bank.conn.execute(update(journal).where(journal.c.id == row.id).values(text=rest))


def blank(bank: Bank, observation_id: int) -> None:
    bank.conn.execute(update(journal).filter_by(id=observation_id, bank_id=bank.id).values(text="", details={}))
