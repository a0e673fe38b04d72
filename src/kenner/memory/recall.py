"""Finds a bank's best entries for a query: keywords and vectors together, with the turns around them."""

import heapq
import statistics
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from operator import itemgetter
from typing import Literal

from sqlalchemy import ColumnElement, bindparam, select

from kenner.db.tables.memory import memories
from kenner.encoders.floats import Floats
from kenner.memory.bank import Bank, BankKey, Kind
from kenner.memory.entries import Entry
from kenner.memory.store import Memory
from kenner.text.tokens import count_tokens

Effort = Literal["fast", "thorough"]

_POOL, _SHARING = 100, 40
# The share of an entry's score that goes to the turn so many places after it: an answer follows its question.
_SHARES = {-2: 0.2, -1: 0.2, 1: 0.4, 2: 0.2}
_RERANKED, _RERANKER_WEIGHT = 40, 1.0
_THREAD_SHARE = 0.25  # of its thread's best score: what bears on a question tends to stand in one conversation
_BESIDE = ThreadPoolExecutor(thread_name_prefix="kenner-recall")

_own, _other = memories.alias().c, memories.alias().c
_NEIGHBOURS = select(_own.id, _other.id, _other.position - _own.position).where(
    _own.id.in_(bindparam("ids")),
    _own.bank_id + 0 == bindparam("bank"),
    _other.bank_id == _own.bank_id,
    _other.thread == _own.thread,
    _other.position.between(_own.position + min(_SHARES), _own.position + max(_SHARES)),
    _other.id != _own.id,
    _other.status.concat("") == "active",  # as "+ 0", for text
)


@dataclass(frozen=True)
class Hit:
    entry: Entry
    score: float


def recall(
    memory: Memory,
    kind: Kind,
    name: str,
    query: str,
    limit: int,
    effort: Effort = "fast",
    max_tokens: int | None = None,
    where: Sequence[ColumnElement[bool]] = (),
) -> list[Hit]:
    """A bank's best entries, however weak, that fit in `max_tokens` together. `where` narrows the search."""
    wanted = max(limit, _RERANKED) if effort == "thorough" else limit
    pool = max(_POOL, wanted)
    by_keywords = _BESIDE.submit(_matching, memory, kind, name, query, None if where else pool)
    (vector,) = memory.embed(kind, [query])
    key, matching = by_keywords.result()
    if key is None:
        return []
    with memory.db.read(key.customer_id) as conn:
        bank = memory.open(conn, key)
        if where:
            scores = _scores_among(bank, where, vector, matching, pool)
        else:
            scores = _with_neighbours(bank, fuse(bank.nearest(vector, pool), matching))
        hits = _best(bank, scores, wanted)
    if effort == "thorough":
        hits = _reranked(memory, query, hits[:_RERANKED]) + hits[_RERANKED:]
    return _within(hits[:limit], max_tokens)


def fuse(cosines: Mapping[int, float], keyword_scores: Mapping[int, float]) -> dict[int, float]:
    """Adds the two, each measured in its own spread above the weakest of its pool."""
    fused: dict[int, float] = defaultdict(float)
    # A pool of keyword matches that is not full goes on with the entries that match nothing.
    unmatched = [0.0] * (len(cosines) - len(keyword_scores))
    for scores, rest in ((cosines, []), (keyword_scores, unmatched)):
        if scores:
            floor, spread = _scale([*scores.values(), *rest])
            for entry_id, score in scores.items():
                fused[entry_id] += (score - floor) / spread
    return fused


def _matching(
    memory: Memory, kind: Kind, name: str, query: str, limit: int | None
) -> tuple[BankKey | None, dict[int, float]]:
    with memory.db.read() as conn:
        bank = memory.find(conn, kind, name)
        return (bank.key, bank.matching(query, limit or bank.size())) if bank else (None, {})


def _scale(values: Collection[float]) -> tuple[float, float]:
    mean = statistics.fmean(values)
    return min(values), statistics.fmean((value - mean) ** 2 for value in values) ** 0.5 or 1.0


def _scores_among(
    bank: Bank, where: Sequence[ColumnElement[bool]], vector: Floats, matching: Mapping[int, float], pool: int
) -> dict[int, float]:
    """An exact scan, since the indexes' best might hold none of the entries that are wanted."""
    rows = select(memories.c.id, memories.c.vector).filter_by(bank_id=bank.id, status="active").where(*where)
    cosines = {row.id: float(row.vector @ vector) for row in bank.conn.execute(rows)}
    matching = {n: score for n, score in matching.items() if n in cosines}
    pools = (dict(heapq.nlargest(pool, one.items(), key=itemgetter(1))) for one in (cosines, matching))
    return {n: score for n, score in _with_neighbours(bank, fuse(*pools)).items() if n in cosines}


def _with_neighbours(bank: Bank, scores: Mapping[int, float]) -> dict[int, float]:
    spread: dict[int, float] = defaultdict(float, scores)
    best = heapq.nlargest(_SHARING, scores, key=scores.__getitem__)
    for source, neighbour, distance in bank.conn.execute(_NEIGHBOURS, {"bank": bank.id, "ids": best}).all():
        spread[neighbour] += _SHARES[distance] * scores[source]
    return spread


def _best(bank: Bank, scores: Mapping[int, float], limit: int) -> list[Hit]:
    ranked = sorted(((score, entry_id) for entry_id, score in scores.items()), reverse=True)[:limit]
    entries = bank.by_id([entry_id for _, entry_id in ranked])
    return [Hit(entries[n], score) for score, n in ranked if n in entries and entries[n].status == "active"]


def _reranked(memory: Memory, query: str, hits: list[Hit]) -> list[Hit]:
    if not hits:
        return hits
    logits = memory.encoders.rerank(query, [hit.entry.text for hit in hits])
    gains = _RERANKER_WEIGHT * (logits - logits.min())
    rescored = [Hit(hit.entry, hit.score + float(gain)) for hit, gain in zip(hits, gains, strict=True)]
    best = {hit.entry.thread or hit.entry.id: hit.score for hit in sorted(rescored, key=lambda hit: hit.score)}
    shared = [Hit(hit.entry, hit.score + _THREAD_SHARE * best[hit.entry.thread or hit.entry.id]) for hit in rescored]
    return sorted(shared, key=lambda hit: -hit.score)


def _within(hits: Iterable[Hit], max_tokens: int | None) -> list[Hit]:
    if max_tokens is None:
        return list(hits)
    kept = []
    for hit in hits:
        if (cost := count_tokens(hit.entry.text)) <= max_tokens:
            kept.append(hit)
            max_tokens -= cost
    return kept
