"""What agents write: notes and marks to the journal, and their status. None of it loads a model."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import select

from kenner.batches import batched
from kenner.db.columns import now
from kenner.db.database import upsert
from kenner.db.tables.notes import agent_statuses, imported_notes
from kenner.errors import Conflict, InvalidInput, NotFound, TooLarge
from kenner.memory.bank import Bank
from kenner.memory.entries import Entry
from kenner.memory.store import Memory
from kenner.notes.markdown import LONGEST_NOTE, Note, unlabelled
from kenner.notes.topics import Topics
from kenner.privacy.secrets import mask_secrets
from kenner.text.storable import storable

Mark = Literal["helpful", "outdated"]

_LONGEST_LINE, _LONGEST_NAME = 500, 255
_PER_TRANSACTION = 200


@dataclass(frozen=True)
class AgentStatus:
    agent: str
    text: str
    updated_at: datetime


class Recorder:
    def __init__(self, memory: Memory, topics: Topics) -> None:
        self._memory, self._db, self._topics = memory, memory.db, topics

    def record(self, agent: str, text: str, topic: str | None = None, at: datetime | None = None) -> None:
        if not (body := _checked(text, "A note", LONGEST_NOTE)):
            raise InvalidInput("The note is empty.")
        topic = self._topics.named(topic) if topic else None
        with self._db.write() as conn:
            self._append(self._memory.bank(conn, "topics"), _name(agent), unlabelled(Note(body)), topic, at)

    def record_new(self, agent: str, notes: Sequence[Note]) -> int:
        """Records those of a file's notes that were not read from this agent before, and returns their number."""
        agent, seen, recorded = _name(agent), Counter[str](), 0
        digests = {}
        for note in notes:
            seen[note.body] += 1
            digests[hashlib.sha256(json.dumps([agent, note.body, seen[note.body]]).encode()).hexdigest()[:32]] = note
        for batch in batched(digests, _PER_TRANSACTION):
            with self._db.write() as conn:
                bank = self._memory.bank(conn, "topics")
                claim = upsert(conn, imported_notes).values([{"digest": one} for one in batch]).on_conflict_do_nothing()
                new = set(conn.scalars(claim.returning(imported_notes.c.digest)))
                for digest in filter(new.__contains__, batch):
                    self._append(bank, agent, digests[digest])
                recorded += len(new)
        return recorded

    def mark(self, agent: str, note_id: int, mark: Mark, reason: str = "") -> None:
        with self._db.write() as conn:
            bank = self._memory.bank(conn, "topics")
            if entry_of(bank, note_id).status == "retired":
                raise Conflict(f"Note {note_id} is already retired.")
            reason = _checked(reason, "A reason", _LONGEST_LINE)
            self._memory.record(bank, mark, reason, details={"note": note_id}, actor=_name(agent))

    def set_status(self, agent: str, text: str) -> None:
        """Overwrites the agent's status. An empty one removes it."""
        agent, line = _name(agent), mask_secrets(" ".join(_checked(text, "A status", _LONGEST_LINE).split()))
        values = {"text": line, "updated_at": now()}
        with self._db.write() as conn:
            if line:
                row = upsert(conn, agent_statuses).values(agent=agent, **values)
                conn.execute(row.on_conflict_do_update(index_elements=["agent"], set_=values))
            else:
                conn.execute(agent_statuses.delete().filter_by(agent=agent))

    def statuses(self) -> list[AgentStatus]:
        """The latest first."""
        with self._db.read() as conn:
            rows = conn.execute(select(agent_statuses).order_by(agent_statuses.c.updated_at.desc()))
            return [AgentStatus(*row) for row in rows]

    def _append(self, bank: Bank, agent: str, note: Note, topic: str | None = None, at: datetime | None = None) -> None:
        text = note.text
        details = {"context": [mask_secrets(heading) for heading in note.context], "topic": topic}
        if text != note.body:
            details["body"] = mask_secrets(note.body)
        self._memory.record(bank, "note", text, details=details, actor=agent, said_at=at)


def entry_of(bank: Bank | None, note_id: int) -> Entry:
    if bank and 0 < note_id < 2**53 and (found := bank.by_id([note_id])):
        return found[note_id]
    raise NotFound(f"There is no note {note_id}.")


def _checked(text: str, what: str, longest: int) -> str:
    if len(text := text.strip()) > longest:
        raise TooLarge(f"{what} may have at most {longest} characters.")
    return str(storable(text))


def _name(agent: str) -> str:
    if not (name := " ".join(_checked(agent, "An agent's name", _LONGEST_NAME).split())):
        raise InvalidInput("The agent's name is empty.")
    return name
