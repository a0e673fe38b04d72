"""Named banks as Hindsight sees them: with a profile, documents and tags. What is retained is kept word for word."""

import textwrap
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from pydantic import BaseModel
from sqlalchemy import ColumnElement, func, insert, or_, select

from kenner.connectors.hindsight.requests import Item, ListQuery, Search, TagsMatch
from kenner.db.columns import new_id, now
from kenner.db.database import upsert
from kenner.db.tables.imports import bank_profiles, memory_tags
from kenner.db.tables.memory import banks, memories
from kenner.memory.bank import Bank
from kenner.memory.entries import ENTRY_COLUMNS, Draft, Entry
from kenner.memory.recall import Effort, recall
from kenner.memory.store import Memory
from kenner.privacy.secrets import mask_secrets
from kenner.text.sentences import sentences

_PASSAGE_CHARS = 500  # about what the encoder reads of a text
_MOST_RESULTS = 100


class Profile(BaseModel):
    name: str
    mission: str = ""
    skepticism: int = 3
    literalism: int = 3
    empathy: int = 3


class HindsightBank:
    """A bank comes to be when it is first written to. Until then it reads as empty."""

    def __init__(self, memory: Memory, name: str) -> None:
        self._memory, self._db, self.name = memory, memory.db, name

    def profile(self) -> Profile:
        with self._db.read() as conn:
            bank = self._memory.find(conn, "named", self.name)
            return Profile(**{"name": self.name, **(_stored_profile(bank) if bank else {})})

    def configure(self, changes: dict[str, Any]) -> Profile:
        with self._db.write() as conn:
            (bank := self._memory.bank(conn, "named", self.name)).lock()
            changed = {"profile": _stored_profile(bank) | changes}
            row = upsert(conn, bank_profiles).values(bank_id=bank.id, **changed)
            conn.execute(row.on_conflict_do_update(index_elements=["bank_id"], set_=changed))
        return Profile(**{"name": self.name, **changed["profile"]})

    def retain(self, items: Sequence[Item], shared_tags: Sequence[str]) -> None:
        """All or nothing. A document that is already there is replaced, unless its item says `append`."""
        cut = [list(passages(mask_secrets(item.content))) for item in items]
        vectors = iter(self._memory.embed("named", [text for own in cut for text in own]))
        replaced = {item.document_id for item in items if item.document_id and item.update_mode == "replace"}
        with self._db.write() as conn:
            (bank := self._memory.bank(conn, "named", self.name)).lock()
            _delete(bank, memories.c.ref.in_(replaced))
            for item, own in zip(items, cut, strict=True):
                tags, thread = list(dict.fromkeys([*item.tags, *shared_tags])), item.document_id or new_id("item")
                at, attrs = item.timestamp if isinstance(item.timestamp, datetime) else now(), _attributes(item, tags)
                for text in own:
                    entry = bank.add(Draft(text, next(vectors), at, "verbatim", item.document_id, thread, attrs))
                    if tags:
                        conn.execute(insert(memory_tags), [{"memory_id": entry.id, "tag": tag} for tag in tags])

    def recall(self, search: Search, max_tokens: int) -> list[Entry]:
        effort: Effort = "thorough" if search.budget == "high" else "fast"
        where = _tagged(search.tags, search.tags_match)
        hits = recall(self._memory, "named", self.name, search.query, _MOST_RESULTS, effort, max_tokens, where)
        return [hit.entry for hit in hits]

    def page(self, query: ListQuery) -> tuple[list[Entry], int]:
        """Newest first, with the number of all that match."""
        where = _tagged(query.tags, query.tags_match)
        if query.document_id:
            where.append(memories.c.ref == query.document_id)
        if query.q:
            searched = (memories.c.text, memories.c.attrs["context"].as_string())
            where.append(or_(*(column.icontains(query.q, autoescape=True) for column in searched)))
        with self._db.read() as conn:
            if (bank := self._memory.find(conn, "named", self.name)) is None:
                return [], 0
            found = select(*ENTRY_COLUMNS).filter_by(bank_id=bank.id, status="active").where(*where)
            rows = conn.execute(found.order_by(memories.c.id.desc()).limit(query.limit).offset(query.offset))
            return [Entry(*row) for row in rows], conn.scalars(select(func.count()).select_from(found.subquery())).one()

    def delete_document(self, document_id: str) -> int:
        with self._db.write() as conn:
            bank = self._memory.find(conn, "named", self.name)
            return _delete(bank, memories.c.ref == document_id) if bank else 0

    def delete(self, keep_profile: bool = False) -> int:
        """Dropping the bank also takes its journal, which holds what was sent to be extracted from."""
        with self._db.write() as conn:
            if (bank := self._memory.find(conn, "named", self.name)) is None:
                return 0
            size, profile = bank.size(), _stored_profile(bank)
            self._memory.drop(bank)
            if keep_profile:
                emptied = self._memory.bank(conn, "named", self.name)
                conn.execute(insert(bank_profiles), {"bank_id": emptied.id, "profile": profile})
            return size


def all_banks(memory: Memory) -> list[tuple[str, Profile, int]]:
    """Each named bank's name, profile and size."""
    query = select(banks.c.name, bank_profiles.c.profile, banks.c.size).outerjoin_from(banks, bank_profiles)
    with memory.db.read() as conn:
        rows = conn.execute(query.where(banks.c.kind == "named").order_by(banks.c.name))
        return [(name, Profile(**{"name": name, **(profile or {})}), size) for name, profile, size in rows]


def _stored_profile(bank: Bank) -> dict[str, Any]:
    return bank.conn.scalar(select(bank_profiles.c.profile).filter_by(bank_id=bank.id)) or {}


def _delete(bank: Bank, which: ColumnElement[bool]) -> int:
    entries = bank.entries(which, status=None)
    bank.delete(entry.id for entry in entries)
    return len(entries)


def _attributes(item: Item, tags: Sequence[str]) -> dict[str, Any]:
    return {"context": item.context and mask_secrets(item.context), "metadata": item.metadata, "tags": tags}


def passages(text: str) -> Iterator[str]:
    """Cut between sentences, each as it was written."""
    start = end = 0
    for sentence in sentences(text):
        for piece in textwrap.wrap(sentence, 4 * _PASSAGE_CHARS, expand_tabs=False, replace_whitespace=False):
            at = text.index(piece, end)
            if end > start and at + len(piece) - start > _PASSAGE_CHARS:
                yield text[start:end].strip()
                start = at
            end = at + len(piece)
    yield text[start:].strip()


def _tagged(tags: Sequence[str], match: TagsMatch) -> list[ColumnElement[bool]]:
    """Hindsight's rules: `any` and `all` also let untagged memories through."""
    wanted = set(tags)
    own = select(func.count()).where(memory_tags.c.memory_id == memories.c.id)
    held, matched = own.scalar_subquery(), own.where(memory_tags.c.tag.in_(wanted)).scalar_subquery()
    if match == "exact":
        return [held == len(wanted), matched == len(wanted)]
    if not wanted:
        return []
    enough = matched >= (len(wanted) if match.startswith("all") else 1)
    return [enough if match.endswith("strict") else or_(enough, held == 0)]
