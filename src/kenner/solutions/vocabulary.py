"""The uncommon words that are known to be public: the operator's own, and those that three companies have typed."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, delete, func, insert, select

from kenner.batches import batched
from kenner.db.database import Database, upsert
from kenner.db.tables.solutions import article_words, solutions, word_sightings
from kenner.desk.customers import Customer
from kenner.privacy.gate import uncommon_words
from kenner.privacy.network import page_of

_COMPANIES = 3
_MOST_SIGHTINGS = 500  # of one ticket: a pasted log is mostly ids that nobody will type again
_AT_ONCE = 500
_LONGEST_WORD = 300


@dataclass(frozen=True)
class Sighting:
    """Keyed hashes of a company and of the uncommon words in one of its tickets."""

    company: str
    words: Collection[str]


class Vocabulary:
    def __init__(self, db: Database, public_terms: str) -> None:
        terms = [term.strip().casefold() for term in public_terms.split(",")]
        self._db, self._terms = db, {*terms, *(word for term in terms for word in term.split())}

    def public(self, words: set[str]) -> set[str]:
        """Those of `words` that may pass the gate."""
        hashed = {self._db.digest("word", word): word for word in words}
        with self._db.read() as conn:
            seen = {hashed[digest] for digest in _widely_seen(conn, hashed)}
            written = select(article_words.c.word).distinct()
            for some in batched(words, _AT_ONCE):
                seen.update(conn.scalars(written.where(article_words.c.word.in_(some))))
            if pages := [word + end for word in words if "://" in word for end in ("", "/")][:_AT_ONCE]:
                linked = (
                    select(solutions.c.url).filter_by(status="published").where(func.lower(solutions.c.url).in_(pages))
                )
                seen.update(page_of(url) for url in conn.scalars(linked))
        return seen | (words & self._terms)

    def sighting(self, customer: Customer, typed: Sequence[str]) -> Sighting | None:
        """None for a customer of no known company, since any three of those could be colleagues."""
        if not (company := _company(customer)):
            return None
        words = sorted({word for text in typed for word in uncommon_words(text)}, key=lambda word: (len(word), word))
        hashes = [self._db.digest("word", word) for word in words[:_MOST_SIGHTINGS]]
        return Sighting(self._db.digest("company", company), hashes)


def count(conn: Connection, ticket_id: str, sighting: Sighting) -> None:
    # A word that is already public needs no fourth witness, so no word has more than three rows.
    if words := set(sighting.words) - _widely_seen(conn, sighting.words):
        rows = [{"word": word, "company": sighting.company, "ticket_id": ticket_id} for word in words]
        conn.execute(upsert(conn, word_sightings).on_conflict_do_nothing(), rows)


def add_article(conn: Connection, solution_id: str, text: str) -> None:
    if words := [word for word in uncommon_words(text) if len(word) <= _LONGEST_WORD]:
        conn.execute(insert(article_words), [{"word": word, "solution_id": solution_id} for word in words])


def remove_article(conn: Connection, solution_id: str) -> None:
    conn.execute(delete(article_words).filter_by(solution_id=solution_id))


def _widely_seen(conn: Connection, hashes: Iterable[str]) -> set[str]:
    word = word_sightings.c.word
    query = select(word).group_by(word).having(func.count() >= _COMPANIES)
    return {digest for some in batched(hashes, _AT_ONCE) for digest in conn.scalars(query.where(word.in_(some)))}


def _company(customer: Customer) -> str | None:
    """ "Acme", "The ACME Inc." and someone@eu.acme.example are one company. Taking two for one only delays a word."""
    named = [word for word in re.findall(r"\w+", (customer.company or "").casefold()) if word not in ("the", "die")]
    labels = (customer.email or "").casefold().partition("@")[2].split(".")[:-1]
    owner = [label for label in labels if label not in ("co", "com", "org", "ac", "gov", "net")]
    name = "".join(named[:1] or owner[-1:]).replace("-", "")
    return name[:4] or None
