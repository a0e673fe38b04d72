"""BM25 over one postings table, so that both databases rank alike and a deleted entry leaves no word behind."""

import hashlib
import heapq
import math
from collections import Counter, defaultdict

from sqlalchemy import Connection, delete, insert, select

from kenner.db.tables.memory import banks, postings
from kenner.text.terms import terms

# Entries are a sentence or a few, so length and repetition count for less than in a document collection.
_SATURATION, _LENGTH_WEIGHT = 0.9, 0.4
_QUERY_TERMS = 64


def index(conn: Connection, bank_id: int, memory_id: int, text: str) -> int:
    """Returns the entry's length in terms."""
    counts = Counter(map(_key, terms(text)))
    entry = {"bank_id": bank_id, "memory_id": memory_id, "length": counts.total()}
    if counts:
        conn.execute(insert(postings), [entry | {"term": term, "count": count} for term, count in counts.items()])
    return counts.total()


def remove(conn: Connection, memory_id: int) -> int:
    """Returns the length that the entry had."""
    return sum(conn.scalars(delete(postings).filter_by(memory_id=memory_id).returning(postings.c["count"])))


def search(conn: Connection, bank_id: int, query: str, limit: int) -> dict[int, float]:
    """Ids and BM25 scores, best first."""
    wanted = [_key(term) for term in list(dict.fromkeys(terms(query)))[:_QUERY_TERMS]]
    bank = conn.execute(select(banks.c.size, banks.c.terms).where(banks.c.id == bank_id)).first()
    if not wanted or bank is None or not bank.terms:
        return {}
    found = conn.execute(
        select(postings.c.term, postings.c.memory_id, postings.c["count"], postings.c.length).where(
            postings.c.bank_id == bank_id, postings.c.term.in_(wanted)
        )
    ).all()
    rarity = {
        term: math.log(1 + (bank.size - holders + 0.5) / (holders + 0.5))
        for term, holders in Counter(row[0] for row in found).items()
    }
    mean_length = bank.terms / bank.size
    scores: dict[int, float] = defaultdict(float)
    for term, memory_id, count, length in found:
        damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * length / mean_length)
        scores[memory_id] += rarity[term] * count * (_SATURATION + 1) / (count + damping)
    return dict(heapq.nlargest(limit, scores.items(), key=lambda item: (item[1], item[0])))


def _key(term: str) -> int:
    return int.from_bytes(hashlib.blake2b(term.encode(), digest_size=8).digest(), signed=True)
