"""Keeps what was deleted or taken back from being learned again out of older messages."""

from collections.abc import Collection, Iterable
from datetime import datetime

from sqlalchemy import case, select, update

from kenner.db.columns import now
from kenner.db.database import Database, upsert
from kenner.db.tables.facts import forgotten
from kenner.db.tables.memory import decisions, journal, memories
from kenner.memory.bank import Bank
from kenner.memory.entries import Entry
from kenner.memory.facts.statements import Parts, Terms, attribute_terms, missing, shared, take_apart, terms_in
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
            self._bank.conn.execute(
                row.on_conflict_do_update(index_elements=["bank_id", "digest"], set_={"up_to": later})
            )

    def up_to(self, terms: Iterable[str]) -> datetime | None:
        mine = forgotten.c.bank_id == self._bank.id, forgotten.c.digest.in_(self._digests([*terms, EVERYTHING]))
        return max(self._bank.conn.scalars(select(forgotten.c.up_to).where(*mine)), default=None)

    def _digests(self, terms: Iterable[str]) -> set[str]:
        shortened = (term[:_SIGNIFICANT_LETTERS] if term.isalpha() else term for term in terms)
        return {self._db.digest("forgotten", str(self._bank.id), term) for term in shortened}


def retracted(retraction: Parts) -> Terms:
    """What to bury for a retraction. One about Ada, or about staging, leaves the same fact about others alone."""
    return _owned_values(retraction) or retraction.values | {word.term for word in retraction.words if word.named}


def recognised_by(parts: Parts) -> Terms:
    return parts.gist | _owned_values(parts)


def _owned_values(parts: Parts) -> Terms:
    owners = {word.term for word in parts.words if word.named and word.role == "subject"}
    owners |= parts.terms & attribute_terms("environments")
    return frozenset(f"{owner} {value}" for owner in owners for value in parts.values)


def forget(db: Database, bank: Bank, entry: Entry) -> None:
    """Deletes an entry with its earlier forms, and leaves their text nowhere in the bank."""
    forms = _forms(bank, entry)
    terms = frozenset(term for form in forms for term in _marks(form))
    ids = {form.id for form in forms}
    past = bank.entries(memories.c.status != "active", memories.c.id.not_in(ids), status=None)
    forms += [one for one in past if not missing(_marks(one), terms)]  # the same, once retracted or evicted
    _scrub_journal(bank, [form.id for form in forms], terms)
    bank.delete(form.id for form in forms)
    Tombstones(db, bank).bury(terms, now())


def _forms(bank: Bank, entry: Entry) -> list[Entry]:
    forms = [entry]
    for form in forms:
        forms += bank.entries(memories.c.superseded_by == form.id, status=None)
    return forms


def _marks(entry: Entry) -> Terms:
    return frozenset([entry.attrs["habit"]]) if entry.source == "derived" else take_apart(entry.text).gist


def _scrub_journal(bank: Bank, entry_ids: Collection[int], terms: Terms) -> None:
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
