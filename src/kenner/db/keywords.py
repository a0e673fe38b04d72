"""BM25 over one postings table, so that both databases rank alike and a deleted entry leaves no word behind."""

import hashlib
import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from itertools import accumulate
from typing import Any

from sqlalchemy import (
    Connection,
    Float,
    Select,
    TextClause,
    bindparam,
    delete,
    func,
    insert,
    select,
    text,
    union_all,
)

from kenner.db.tables.memory import banks, postings
from kenner.text.terms import terms

# Entries are a sentence or a few, so length and repetition count for less than in a document collection.
_SATURATION, _LENGTH_WEIGHT = 0.9, 0.4
_QUERY_TERMS = 64

# In a bank of more entries than this, a search reads a bounded number of postings however large the bank grows.
LARGE = 2000
_COUNTED, _POSTINGS_READ, _LEAST_CANDIDATES = 1000, 2000, 100

_P = postings.c
_POSTING = select(_P.term, _P.memory_id, _P["count"], _P.length)
_IN_BANK = _POSTING.where(_P.bank_id == bindparam("bank"))
_OF_TERMS = _IN_BANK.where(_P.term.in_(bindparam("terms")))
_NEWEST = _IN_BANK.where(_P.term == bindparam("term")).order_by(_P.memory_id.desc()).limit(bindparam("most"))
# "+ 0" keeps the planner to the candidates' own postings.
_OF_ENTRIES = _POSTING.where(_P.memory_id.in_(bindparam("ids")), (_P.term + 0).in_(bindparam("terms")))
_HOLDERS = (
    select(_P.term, func.count())
    .where(_P.bank_id == bindparam("bank"), _P.term.in_(bindparam("terms")))
    .group_by(_P.term)
)
_TOTALS = select(banks.c.size, banks.c.terms).where(banks.c.id == bindparam("bank"))


def index(conn: Connection, bank_id: int, texts: Mapping[int, str]) -> int:
    """Takes entries' texts by their ids. Returns their length in terms."""
    rows = []
    for memory_id, written in texts.items():
        counts = Counter(map(key_of, terms(written)))
        entry = {"bank_id": bank_id, "memory_id": memory_id, "length": counts.total()}
        rows += [entry | {"term": term, "count": count} for term, count in counts.items()]
    if rows:
        conn.execute(insert(postings), rows)
    return sum(row["count"] for row in rows)


def remove(conn: Connection, memory_id: int) -> int:
    """Returns the length that the entry had."""
    return sum(conn.scalars(delete(postings).filter_by(memory_id=memory_id).returning(postings.c["count"])))


def search(conn: Connection, bank_id: int, query: str, limit: int) -> dict[int, float]:
    """Ids and BM25 scores, best first."""
    return Lookup(conn, bank_id, weigh(query)).best(limit)


def weigh(query: str, weight: float = 1.0) -> dict[str, float]:
    """The terms that a search for `query` looks for, each with this weight."""
    return dict.fromkeys(list(dict.fromkeys(terms(query)))[:_QUERY_TERMS], weight)


def key_of(term: str) -> int:
    return int.from_bytes(hashlib.blake2b(term.encode(), digest_size=8).digest(), signed=True)


class Lookup:
    """Weighted terms in one bank, for one transaction."""

    def __init__(self, conn: Connection, bank_id: int, weights: Mapping[str, float]) -> None:
        self._conn, self._bank_id = conn, bank_id
        size, length = conn.execute(_TOTALS, {"bank": bank_id}).first() or (0, 0)
        self._size: int = size
        self._mean_length = length / (self._size or 1)
        wanted = {key_of(term): weight for term, weight in list(weights.items())[:_QUERY_TERMS]}
        self._holders = self._count(list(wanted)) if wanted and length else {}
        self.worth = {key: weight * _rarity(self._holders.get(key, 0), self._size) for key, weight in wanted.items()}
        """By each term's key: its weight times its rarity, also where no entry holds it."""

    def best(self, limit: int) -> dict[int, float]:
        """Ids and BM25 scores, best first."""
        if not self._holders:
            return {}
        if self._size > LARGE:
            return self._best_of_many(limit)
        values: dict[str, float] = {"bank": self._bank_id, "mean_length": self._mean_length, "most": limit}
        for n, term in enumerate(self._holders):
            values |= {f"term{n}": term, f"rarity{n}": self.worth[term]}
        return dict(self._conn.execute(_scoring(len(self._holders)), values).all())

    def in_entries(self, ids: Collection[int]) -> dict[int, dict[int, float]]:
        """For each of these entries, what each term that it holds adds to its score."""
        found: dict[int, dict[int, float]] = {memory_id: {} for memory_id in ids}
        values = {"ids": list(ids), "terms": list(self._holders)}
        for term, memory_id, count, length in self._conn.execute(_OF_ENTRIES, values) if self._holders else ():
            found[memory_id][term] = _weight(self.worth[term], count, length, self._mean_length)
        return found

    def _count(self, wanted: Sequence[int]) -> dict[int, float]:
        """How many entries hold each term. In a large bank, beyond a point, judged from how close their ids lie."""
        if self._size <= LARGE:
            return dict(self._conn.execute(_HOLDERS, {"bank": self._bank_id, "terms": wanted}).all())
        values = {"bank": self._bank_id, **{f"term{n}": term for n, term in enumerate(wanted)}}
        return {
            term: count if count < _COUNTED else min(self._size, count * (newest - oldest) / (newest - last_counted))
            for term, count, newest, last_counted, oldest in self._conn.execute(_counting(len(wanted)), values)
            if count
        }

    def _best_of_many(self, limit: int) -> dict[int, float]:
        """The rarest words, which carry most of a score, choose the candidates. The common ones only add to theirs."""
        conn, bank = self._conn, {"bank": self._bank_id}
        by_rarity = sorted(self._holders, key=self._holders.__getitem__)
        totals = accumulate(self._holders[term] for term in by_rarity)
        if rare := [term for term, total in zip(by_rarity, totals, strict=True) if total <= _POSTINGS_READ]:
            found = conn.execute(_OF_TERMS, bank | {"terms": rare}).all()
        else:
            found = conn.execute(_NEWEST, bank | {"term": by_rarity[0], "most": _POSTINGS_READ}).all()
        scores = _best(self._scores(found), max(2 * limit, _LEAST_CANDIDATES))
        if common := by_rarity[len(rare) or 1 :]:
            more = conn.execute(_OF_ENTRIES, {"ids": list(scores), "terms": common}).all()
            for memory_id, score in self._scores(more).items():
                scores[memory_id] += score
        return _best(scores, limit)

    def _scores(self, found: Iterable[Sequence[Any]]) -> dict[int, float]:
        scores: dict[int, float] = defaultdict(float)
        for term, memory_id, count, length in found:
            scores[memory_id] += _weight(self.worth[term], count, length, self._mean_length)
        return scores


@cache
def _counting(terms: int) -> TextClause:
    holding = "SELECT memory_id FROM postings WHERE bank_id = :bank AND term = :term{0} ORDER BY memory_id"
    one = f"""
        SELECT CAST(:term{{0}} AS BIGINT), count(*), max(memory_id), min(memory_id), ({holding} LIMIT 1)
        FROM ({holding} DESC LIMIT {_COUNTED}) AS newest
    """
    return text(" UNION ALL ".join(map(one.format, range(terms))))


@cache
def _scoring(terms: int) -> Select[int, float]:
    """`Lookup._scores` and `_best` in SQL, which spares Python a row for each posting."""
    mean_length = bindparam("mean_length", type_=Float())
    found = union_all(
        *(
            select(
                _P.memory_id,
                _weight(bindparam(f"rarity{n}", type_=Float()), _P["count"], _P.length, mean_length).label("weight"),
            ).where(_P.bank_id == bindparam("bank"), _P.term == bindparam(f"term{n}"))
            for n in range(terms)
        )
    ).subquery()
    score = func.sum(found.c.weight).label("score")
    best = select(found.c.memory_id, score).group_by(found.c.memory_id).order_by(score.desc(), found.c.memory_id.desc())
    return best.limit(bindparam("most"))


def _weight(rarity: Any, count: Any, length: Any, mean_length: Any) -> Any:
    """What one term adds to an entry's score. Of numbers, or of SQL expressions."""
    damping = _SATURATION * (1 - _LENGTH_WEIGHT) + _SATURATION * _LENGTH_WEIGHT / mean_length * length
    return rarity * (_SATURATION + 1) * count / (count + damping)


def _rarity(holders: float, size: int) -> float:
    return math.log(1 + (size - holders + 0.5) / (holders + 0.5))


def _best(scores: Mapping[int, float], limit: int) -> dict[int, float]:
    return dict(heapq.nlargest(limit, scores.items(), key=lambda item: (item[1], item[0])))
