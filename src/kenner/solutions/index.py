"""A published solution in the bank: one entry for each wording of its problem, and one for its fix."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import bindparam, select

from kenner.db.columns import now
from kenner.db.tables.memory import memories
from kenner.encoders.floats import Floats
from kenner.memory.bank import Bank
from kenner.memory.entries import Draft
from kenner.memory.store import Memory
from kenner.privacy.spans import PLACEHOLDER
from kenner.solutions.entries import Lesson
from kenner.text.language import Language, detect

Part = Literal["problem", "fix"]
Vectors = Mapping[str, Floats]
"""By the text that was embedded."""

_INDEXED_CHARS = 2000

_M = memories.c
_REFS = select(_M.id, _M.ref).where(_M.id.in_(bindparam("ids")))
_WORDINGS = select(_M.ref, _M.source, _M.attrs, _M.text, _M.vector).where(
    _M.bank_id == bindparam("bank"), _M.ref.in_(bindparam("refs"))
)


@dataclass(frozen=True)
class Wording:
    solution_id: str
    part: Part
    language: Language
    text: str
    vector: Floats


def embed(memory: Memory, lesson: Lesson) -> Vectors:
    """Slow: call it outside a transaction."""
    texts = list(dict.fromkeys([lesson.problem, *lesson.wordings, lesson.solution]))
    return dict(zip(texts, memory.embed("solutions", [_searchable(text) for text in texts]), strict=True))


def add(bank: Bank, solution_id: str, part: Part, texts: Sequence[str], vectors: Vectors, language: Language) -> None:
    for text in dict.fromkeys(texts):
        attrs = {"language": detect(text, language)}
        bank.add(Draft(_searchable(text), vectors[text], now(), source=part, ref=solution_id, attrs=attrs))


def remove(bank: Bank, solution_id: str, only: Collection[str] | None = None) -> None:
    unwanted = None if only is None else set(map(_searchable, only))
    entries = bank.entries(memories.c.ref == solution_id, status=None)
    bank.delete(entry.id for entry in entries if unwanted is None or entry.text in unwanted)


def around(bank: Bank, entry_ids: Collection[int], most: int) -> dict[str, list[Wording]]:
    """All wordings of the first `most` solutions that these entries belong to."""
    refs = {row.id: row.ref for row in bank.conn.execute(_REFS, {"ids": list(entry_ids)})}
    wanted = list(dict.fromkeys(refs[entry_id] for entry_id in entry_ids if entry_id in refs))[:most]
    found: dict[str, list[Wording]] = {}
    for ref, part, attrs, text, vector in bank.conn.execute(_WORDINGS, {"bank": bank.id, "refs": wanted}):
        found.setdefault(ref, []).append(Wording(ref, part, attrs["language"], text, vector))
    return found


def _searchable(text: str) -> str:
    """Placeholders would make all de-identified texts look a little alike."""
    return " ".join(PLACEHOLDER.sub("", text[:_INDEXED_CHARS]).split())
