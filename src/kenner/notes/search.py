"""Finds the notes for a question. Agents write many notes of one mould, which must not crowd out the one that helps."""

import heapq
from itertools import islice

import numpy as np
from sqlalchemy import select

from kenner.db.tables.memory import memories
from kenner.encoders.floats import Floats
from kenner.memory.bank import Bank
from kenner.memory.entries import Entry
from kenner.memory.recall import fuse
from kenner.notes.lessons import number, support
from kenner.notes.scopes import covers

_POOL, _CROWD = 100, 10
# Each beside a cosine: the best keyword match, a note's likeness to its crowd, and to a note already chosen.
_KEYWORDS, _CROWDED, _REPEATING = 0.1, 0.25, 0.25
_SUPPORT, _MOST_SUPPORT = 0.005, 4  # it settles near ties, and never lifts a note that is beside the point


def search(bank: Bank, query: str, vector: Floats, limit: int, topic: str | None, path: str | None) -> list[Entry]:
    """With `path`, a note that is limited to other paths is left out."""
    entries, keywords = _candidates(bank, query, vector, max(limit, _POOL), topic, path)
    if not entries:
        return []
    stored = bank.vectors([entry.id for entry in entries])
    vectors = np.array([stored[entry.id] for entry in entries])
    likeness = vectors @ vectors.T
    scores = (
        vectors @ vector
        + _KEYWORDS * keywords / (keywords.max() or 1)
        + _SUPPORT * np.minimum([support(entry) for entry in entries], _MOST_SUPPORT)
        - _CROWDED * np.sort(likeness)[:, -_CROWD - 1 : -1].sum(axis=1) / _CROWD
    )
    chosen, repeating = [], np.zeros(len(entries))
    for _ in range(min(limit, len(entries))):
        best = int(np.argmax(scores - _REPEATING * repeating))
        chosen.append(entries[best])
        scores[best], repeating = -np.inf, np.maximum(repeating, likeness[best])
    return chosen


def _candidates(
    bank: Bank, query: str, vector: Floats, pool: int, topic: str | None, path: str | None
) -> tuple[list[Entry], Floats]:
    """With the keyword score of each."""
    reach = max(bank.size(), pool) if topic else pool
    found = [bank.nearest(vector, reach), bank.matching(query, reach)]
    if topic:
        within = set(bank.conn.scalars(select(memories.c.id).filter_by(bank_id=bank.id, ref=topic)))
        found = [dict(islice(((n, score) for n, score in one.items() if n in within), pool)) for one in found]
    fused = fuse(*found)
    best = bank.by_id(heapq.nlargest(pool, fused, key=fused.__getitem__))
    active = (entry for entry in sorted(best.values(), key=number) if entry.status == "active")
    entries = [entry for entry in active if not path or covers(entry.attrs.get("paths", ()), path)]
    return entries, np.array([found[1].get(entry.id, 0) for entry in entries], dtype=np.float32)
