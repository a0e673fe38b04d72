"""Made-up solutions, any number of them, the same on every run, loaded past the encoders and the curator."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from sqlalchemy import update

from kenner.db import bulk, keywords
from kenner.db.columns import now
from kenner.db.tables.memory import banks, memories, postings
from kenner.db.tables.solutions import solutions
from kenner.encoders.floats import Floats, unit
from kenner.memory.store import Memory
from kenner.solutions import index

CHUNK = 5000
PARTS = ("problem", "passage", "passage")
_WIDTH, _MEANINGS, _TOPICS = 768, 96, 500
_VOCABULARY, _WORDS = 50_000, 10

_fixed = np.random.default_rng(0)
_TOPIC_CENTRES = _fixed.standard_normal((_TOPICS, _MEANINGS), dtype=np.float32)
# Like sentence embeddings: a direction that all share, and most of the rest in far fewer dimensions than there are.
_SHARED = unit(_fixed.standard_normal(_WIDTH, dtype=np.float32))
_SPREAD = (_fixed.standard_normal((_MEANINGS, _WIDTH)) / np.arange(1, _MEANINGS + 1)[:, None] ** 0.25).astype("f4")
_ZIPF = np.cumsum(1 / np.arange(10, _VOCABULARY + 10))
_KEYS = [keywords.key_of(f"w{n}") for n in range(_VOCABULARY)]


@dataclass(frozen=True)
class Chunk:
    """Each solution from `first` on has one row for each of `parts`."""

    first: int
    parts: Sequence[str]
    meanings: Floats
    vectors: Floats
    words: np.ndarray

    @property
    def ids(self) -> np.ndarray:
        return len(self.parts) * self.first + 1 + np.arange(len(self.vectors))


def chunks(size: int, parts: Sequence[str] = PARTS) -> Iterator[Chunk]:
    for first in range(0, size, CHUNK):
        random = np.random.default_rng([1, first])
        meanings = _near(random, _TOPIC_CENTRES[random.integers(_TOPICS, size=CHUNK)], 0.9)
        vectors = _embedded(random, _near(random, np.repeat(meanings, len(parts), axis=0), 0.5))
        yield Chunk(first, parts, meanings, vectors, _words(random, (len(vectors), _WORDS)))


def questions(count: int, parts: Sequence[str] = PARTS) -> tuple[list[str], Floats]:
    """Each asks again for one of the first solutions: near it in meaning, and with half of its problem's words."""
    random, known = np.random.default_rng(2), next(chunks(CHUNK, parts))
    words = np.hstack([known.words[:: len(parts)][:count, : _WORDS // 2], _words(random, (count, _WORDS // 2))])
    return [_text(row) for row in words], _embedded(random, _near(random, known.meanings[:count], 0.7))


def load(memory: Memory, size: int, parts: Sequence[str] = PARTS) -> None:
    for one in chunks(size, parts):
        with memory.db.write() as conn:
            bank_id = memory.bank(conn, "solutions").id
            for table, rows in (
                (solutions, _solutions(one)),
                (memories, _entries(one, bank_id)),
                (postings, _postings(one, bank_id)),
            ):
                bulk.load(conn, table, list(rows[0]), (row.values() for row in rows))
            entries = int(one.ids[-1])
            conn.execute(update(banks).filter_by(id=bank_id).values(size=entries, revision=1, terms=entries * _WORDS))


def _solutions(one: Chunk) -> list[dict]:
    same = {"status": "published", "source": "ticket", "vetted": False, "language": "en", "evidence": 1}
    same |= {"index_version": index.VERSION, "created_at": now(), "updated_at": now(), "wordings": [], "doubtful": []}
    return [
        same | {"id": f"sol_{one.first + n}", "problem": _text(problem), "solution": _text(fix)}
        for n, (problem, fix) in enumerate(
            zip(one.words[:: len(one.parts)], one.words[1 :: len(one.parts)], strict=True)
        )
    ]


def _entries(one: Chunk, bank_id: int) -> list[dict]:
    same = {"bank_id": bank_id, "status": "active", "evidence": 1, "revision": 1, "attrs": {"language": "en"}}
    same |= dict.fromkeys(("said_at", "created_at", "updated_at"), now())
    each = len(one.parts)
    return [
        same
        | {"id": memory_id, "ref": f"sol_{one.first + n // each}", "source": one.parts[n % each]}
        | {"text": _text(one.words[n]), "vector": one.vectors[n]}
        for n, memory_id in enumerate(one.ids.tolist())
    ]


def _postings(one: Chunk, bank_id: int) -> list[dict]:
    return [
        {"bank_id": bank_id, "term": _KEYS[word], "memory_id": memory_id, "count": count, "length": _WORDS}
        for memory_id, words in zip(one.ids.tolist(), one.words.tolist(), strict=True)
        for word, count in Counter(words).items()
    ]


def _near(random: np.random.Generator, meanings: Floats, distance: float) -> Floats:
    return meanings + distance * random.standard_normal(meanings.shape, dtype=np.float32)


def _embedded(random: np.random.Generator, meanings: Floats) -> Floats:
    noise = unit(random.standard_normal((len(meanings), _WIDTH), dtype=np.float32))
    return unit(unit(meanings @ _SPREAD) + 0.45 * _SHARED + 0.25 * noise)


def _words(random: np.random.Generator, shape: tuple[int, int]) -> np.ndarray:
    return np.searchsorted(_ZIPF, random.random(shape) * _ZIPF[-1])


def _text(words: np.ndarray) -> str:
    return " ".join(f"w{word}" for word in words.tolist())
