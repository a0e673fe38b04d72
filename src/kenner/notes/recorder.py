"""What agents write: notes and marks to the journal, and their status. Recording one loads no model."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import select

from kenner.batches import batched
from kenner.db.columns import now
from kenner.db.database import upsert
from kenner.db.tables.notes import agent_statuses, imported_notes
from kenner.errors import Conflict, InvalidInput, TooLarge
from kenner.notes.events import Event
from kenner.notes.files import NoteFile
from kenner.notes.judge import whole
from kenner.notes.lessons import number, numbered
from kenner.notes.markdown import LONGEST_NOTE, Note, unlabelled
from kenner.notes.shared import Shared
from kenner.notes.tracked import is_among
from kenner.notes.unshared import Unshared
from kenner.privacy.secrets import mask_secrets
from kenner.text.storable import storable

Mark = Literal["helpful", "outdated"]

_LONGEST_LINE, _LONGEST_NAME = 500, 255
_PER_TRANSACTION, _MOST_PATHS = 200, 50


@dataclass(frozen=True)
class AgentStatus:
    agent: str
    text: str
    updated_at: datetime


class Recorder:
    def __init__(self, unshared: Unshared, store: Callable[[], Shared | Unshared]) -> None:
        self._unshared, self._db, self._store = unshared, unshared.memory.db, store

    def record(
        self,
        agent: str,
        text: str,
        topic: str | None = None,
        at: datetime | None = None,
        paths: Sequence[str] | None = None,
        local: bool = False,
    ) -> None:
        self._store().append([self.note(agent, text, topic, paths, local).model_copy(update={"at": at or now()})])

    def note(self, agent: str, text: str, topic: str | None, paths: Sequence[str] | None, local: bool) -> Event:
        """Checked, and not yet recorded."""
        if not (body := _checked(text, "A note", LONGEST_NOTE)):
            raise InvalidInput("The note is empty.")
        note = _event(agent, unlabelled(Note(body)), paths, local)
        if is_among(note, self._store().forgotten()):
            raise Conflict("This note was forgotten, and is not recorded again in these words.")
        return note.model_copy(update={"topic": self._unshared.topics.named(topic) if topic else None})

    def record_new(self, file: NoteFile, local: bool = False) -> int:
        """Records those of a file's notes that were not read from its agent before, and returns their number.

        Only where there are some does this load a model, to tell which headings they need.
        """
        agent, seen, digests = _name(file.agent), Counter[str](), {}
        for note in file.notes:
            seen[note.body] += 1
            digests[hashlib.sha256(json.dumps([agent, note.body, seen[note.body]]).encode()).hexdigest()[:32]] = note
        with self._db.read() as conn:
            for batch in batched(list(digests), _PER_TRANSACTION):
                for digest in conn.scalars(select(imported_notes).where(imported_notes.c.digest.in_(batch))):
                    del digests[digest]
        if not digests:
            return 0
        store, origin, read = self._store(), file.origin, {id(note): digest for digest, note in digests.items()}
        forgotten, fresh = store.forgotten(), {}
        for note in whole(self._unshared.memory.encoders, file.notes):
            event = _event(agent, note, file.paths or None, local, origin)
            if (new := tuple(read[id(one)] for one in note.parts if id(one) in read)) and not is_among(
                event, forgotten
            ):
                fresh[new] = event
        if isinstance(store, Shared):  # its journal tells what was read, also in another clone or before a revert
            store.append(sorted_out := store.sorted_out([*fresh.values()]))
            return len(sorted_out)
        return sum(
            self._claim({digest: fresh[digest] for digest in batch}) for batch in batched(fresh, _PER_TRANSACTION)
        )

    def mark(self, agent: str, note_id: int, mark: Mark, reason: str = "") -> None:
        with self._unshared.reading() as bank:
            entry = numbered(bank, note_id)
        if entry.status == "retired":
            raise Conflict(f"Note {note_id} is already retired.")
        reason, local = mask_secrets(_checked(reason, "A reason", _LONGEST_LINE)), bool(entry.attrs.get("local"))
        self._store().append([Event(kind=mark, by=_name(agent), note=number(entry), text=reason, local=local)])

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

    def _claim(self, notes: dict[tuple[str, ...], Event]) -> int:
        """Another process may be reading the same file."""
        with self._unshared.writing() as bank:
            claim = (
                upsert(bank.conn, imported_notes)
                .values([{"digest": one} for some in notes for one in some])
                .on_conflict_do_nothing()
            )
            new = set(bank.conn.scalars(claim.returning(imported_notes.c.digest)))
            self._unshared.append_to(bank, [note for some, note in notes.items() if some[0] in new])
        return sum(some[0] in new for some in notes)


def _event(agent: str, note: Note, paths: Sequence[str] | None, local: bool, file: str | None = None) -> Event:
    if paths and len(paths) > _MOST_PATHS:
        raise TooLarge(f"A note may be limited to at most {_MOST_PATHS} paths.")
    return Event(
        kind="note",
        by=_name(agent),
        text=mask_secrets(note.text),
        body=mask_secrets(note.body) if note.text != note.body else None,
        context=[mask_secrets(heading) for heading in note.context],
        when=mask_secrets(note.when),
        logged=note.logged,
        file=file,
        paths=None if paths is None else [_glob(one) for one in paths if one.strip()],
        local=local,
    )


def _glob(path: str) -> str:
    return " ".join(_checked(path, "A path", _LONGEST_NAME).split()).replace("\\", "/").removeprefix("./")


def _checked(text: str, what: str, longest: int) -> str:
    if len(text := text.strip()) > longest:
        raise TooLarge(f"{what} may have at most {longest} characters.")
    return str(storable(text))


def _name(agent: str) -> str:
    if not (name := " ".join(_checked(agent, "An agent's name", _LONGEST_NAME).split())):
        raise InvalidInput("The agent's name is empty.")
    return name
