"""Notes that travel by git. The journal's files are the truth, and the bank is a cache of what follows from them.

Events that are not tracked lie in the database's journal: those of local notes, and what the store held before.
"""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock
from sqlalchemy import delete, insert, select

from kenner.batches import batched
from kenner.db.columns import now
from kenner.db.paging import Page, Paging
from kenner.db.tables.memory import journal as rows
from kenner.db.tables.memory import memories
from kenner.errors import Conflict, InvalidInput
from kenner.memory.bank import Bank
from kenner.memory.entries import Draft, Entry
from kenner.memory.ledger import Record
from kenner.notes import tracked
from kenner.notes.cache import cached
from kenner.notes.events import FIRST_NUMBER, Event, Kept, Relation, number_of
from kenner.notes.judge import SPACE
from kenner.notes.lessons import worth
from kenner.notes.places import places, remember
from kenner.notes.reading import Readings, key_of
from kenner.notes.replay import Replay, forgotten_in, holds, standing
from kenner.notes.topics import arranged
from kenner.notes.tracked import Journal
from kenner.notes.unshared import Unshared

_UNTRACKED = "untracked"
_AT_ONCE, _READ_AT_ONCE, _WORTH_A_FILE = 256, 2500, 25
_MIRRORED = ("evidence", "attrs", "ref", "said_at", "source")


class Shared:
    def __init__(self, store: Unshared, journal: Journal, folder: Path) -> None:
        """`folder` is for the cache."""
        self._store, self._memory, self._db = store, store.memory, store.memory.db
        self.journal, self._folder = journal, folder

    def append(self, events: Sequence[Event]) -> None:
        untracked = [one for one in events if one.local or not self.journal.here]
        for one in events:
            if self.journal.here and not one.local:
                self.journal.append(one)
        if untracked:
            with self._store.writing() as bank:
                _insert(bank, untracked)

    def act(self, events: Sequence[Event]) -> None:
        self.append(events)
        self.catch_up()

    def catch_up(self, progress: Callable[[int], object] = lambda done: None) -> int:
        with self._locked():
            failed = self._take_over()
            files = self.journal.files()
            with self._store.reading() as bank:
                state = _state(files, self._untracked(), self._store.topics.names)
                if bank and places(bank.conn, "replayed") == [state]:
                    return failed
            events = self._events(files)
            if self._drop_forgotten(events):
                state = _state(self.journal.files(), self._untracked(), self._store.topics.names)
            with self._readings() as readings:
                replay = self._replay(events, readings, progress)
            with self._store.writing() as bank:
                deleted = _mirror(bank, replay)
                remember(bank.conn, "replayed", state)
            if deleted and any(one.forgotten for one in events):
                self._db.purge()
        return failed

    def publish(self) -> int:
        """Tracks the events that are not, but for local ones, and returns the number of notes among them."""
        self.catch_up()
        with self._locked():
            files, untracked = self.journal.files(), self._untracked()
            fresh = [one for one in untracked if not one.local and one.name not in files]
            for one in fresh:
                self.journal.append(one)
        self.catch_up()
        self.write_verdicts()
        return sum(one.is_a_text for one in fresh)

    def write_verdicts(self) -> None:
        """Spares other clones the classifiers. A clean worktree stays so until there is much to spare."""
        with self._locked(), self._readings() as readings:
            events = list(tracked.read(self.journal.files().items()))
            known = {key for one in events for key in one.verdicts}
            notes = {key_of(one): number_of(one.text) for one in standing(events) if one.is_a_text}
            verdicts = {key: readings.verdicts[key] for key in notes.keys() - known if key in readings.verdicts}
            numbers, relations = set(notes.values()), dict[int, dict[int, Relation]]()
            pairs = {(old, new) for one in events for new, olds in one.relations.items() for old in olds}
            for old, new in sorted(readings.relations.keys() - pairs):
                if old in numbers and new in numbers:
                    relations.setdefault(new, {})[old] = readings.relations[old, new]
        count = max(len(verdicts), len(relations))
        if self.journal.here and count and (count >= _WORTH_A_FILE or self.journal.has_uncommitted_files()):
            self.journal.append(Event(kind="verdicts", by="Kenner", verdicts=verdicts, relations=relations))

    def sorted_out(self, notes: Sequence[Event]) -> list[Event]:
        """Of notes from files, those that the journal lacks. Task logs become local, since nobody else needs them."""
        known = {(one.by, one.file, one.text) for one in self._events(self.journal.files())}
        fresh = [one for one in notes if {(one.by, one.file, text) for text in tracked.wordings(one)}.isdisjoint(known)]
        with self._locked(), self._readings() as readings:
            readings.judge(fresh)
            return [one.model_copy(update={"local": one.local or bool(readings.verdict(one).dropped)}) for one in fresh]

    def forgotten(self) -> set[int]:
        marks = (pair for pair in self.journal.files().items() if pair[0].endswith("-forget.json"))
        return {
            n for one in (*tracked.read(marks), *self._untracked()) for n in one.forgotten
        } | self._store.forgotten()

    def forget(self, entry: Entry, actor: str) -> None:
        forms = [(replay := self._replayed()).entries[int(entry.thread or 0)]]
        for form in forms:
            forms += [one for one in replay.entries.values() if one.superseded_by == form.id]
        numbers = {n for one in forms for n in (one.id, *one.attrs.get("was", ())) if n >= FIRST_NUMBER}
        self.act(
            [
                Event(
                    kind="forget",
                    by=actor,
                    forgotten=sorted(numbers),
                    gone=entry.status != "superseded",
                    local=bool(entry.attrs.get("local")),
                )
            ]
        )

    def history(self, paging: Paging, entry: Entry | None, words: Sequence[str]) -> Page[Record]:
        """The replay's decisions, and then those from before the store was shared."""
        if not (cursor := paging.cursor or "0").isdecimal() or len(cursor) > 9:
            raise InvalidInput("cursor: not one that this list gave out.")
        start, found = int(cursor), []
        for record, event in reversed(self._replayed().records):
            texts = f"{record.text} {event.text}".casefold()
            if (not entry or str(record.memory_id) == entry.thread) and all(one.casefold() in texts for one in words):
                found.append(replace(record, text=event.text) if words and event.is_a_text else record)
        end = start + paging.limit
        found += self._store.history(Paging(end + 1), entry, words).items
        return Page(found[start:end], str(end) if len(found) > end else None)

    def undo(self, decision_id: int, actor: str) -> None:
        decided = next((pair for pair in self._replayed().records if pair[0].id == decision_id), None)
        if decided is None:
            self.act([self._store.opposite_of(decision_id, actor)])
            return
        record, event = decided
        keeps = event.kind == "note" and record.action != "add"
        if event.kind == "checked":
            self.act([Event(kind="restore", by=actor, note=record.memory_id)])
        elif record.action == "drop" and not keeps:
            raise Conflict("This decision changed no memory.")
        elif keeps and record.action == "drop" and event.local and event.file:  # it was local only as a task log
            kept = event.model_copy(update={"name": "", "at": now(), "local": False, "apart": True, "file": None})
            self.act([Event(kind="undo", by=actor, undoes=event.name, local=True), kept])
        else:
            self.act([Event(kind="undo", by=actor, undoes=event.name, apart=keeps, local=event.local)])

    def _take_over(self) -> int:
        """Turns what the store has curated by itself into events, which stay untracked until they are published."""
        failed = self._store.catch_up()
        with self._store.reading() as bank:
            if not (bank and bank.entries(memories.c.thread.is_(None), status=None)):
                return failed
        with self._store.writing() as bank:
            own = bank.entries(memories.c.thread.is_(None), status=None)
            _insert(bank, [_as_event(one) for one in own])
            for entry in own:
                bank.annotate(entry.id, thread=str(number_of(entry.text)))
        return failed

    def _untracked(self) -> list[Event]:
        with self._store.reading() as bank:
            query = select(rows.c.details, rows.c.text).filter_by(bank_id=bank.id if bank else 0, kind=_UNTRACKED)
            return [Event(**row.details, text=row.text) for row in bank.conn.execute(query)] if bank else []

    def _events(self, files: dict[str, Path]) -> list[Event]:
        return [*tracked.read(files.items()), *(one for one in self._untracked() if one.name not in files)]

    def _drop_forgotten(self, events: Sequence[Event]) -> bool:
        """Also what another clone has forgotten, and what a merge has brought in again."""
        if not (numbers := forgotten_in(events)):
            return False
        gone = {one.name for one in events if holds(one, numbers)}
        gone |= {one.name for one in self._untracked() if one.is_a_text and tracked.is_among(one, numbers)}
        self.journal.remove(gone)
        with self._store.writing() as bank:
            found = bank.conn.execute(select(rows.c.id, rows.c.text, rows.c.details).filter_by(bank_id=bank.id))
            ids = [row.id for row in found if row.details.get("name") in gone or number_of(row.text) in numbers]
            for some in batched(ids, _AT_ONCE):
                bank.conn.execute(delete(rows).where(rows.c.id.in_(some)))
        if ids:
            self._db.purge()
        return bool(gone)

    def _replayed(self) -> Replay:
        self.catch_up()
        with self._locked(), self._readings() as readings:
            return self._replay(self._events(self.journal.files()), readings, lambda done: None)

    def _replay(self, events: Sequence[Event], readings: Readings, progress: Callable[[int], object]) -> Replay:
        repeats: dict[int, int] = {}
        for one in sorted(events, key=lambda one: one.name, reverse=True):  # the first verdict stands
            readings.verdicts.update(one.verdicts)
            for new, olds in one.relations.items():
                readings.relations.update({(old, new): how for old, how in olds.items()})
                if "same" in olds.values() and "replaces" not in olds.values():
                    repeats[new] = min(old for old, how in olds.items() if how == "same")
            for number in one.forgotten:
                readings.vectors.pop(number, None)
        played = standing(events)
        for notes in batched([one for one in played if one.is_a_text], _READ_AT_ONCE):
            readings.judge(notes)
            lasting = (one.text for one in notes if not readings.verdict(one).dropped)
            readings.embed(text for text in lasting if number_of(text) not in repeats)
            progress(len(notes))
        return Replay(played, readings, repeats, self._store.policy.budget)

    @contextmanager
    def _readings(self) -> Iterator[Readings]:
        """Another release or embedder reads notes in another way."""
        digest = hashlib.sha256(f"{version('kenner')} {self._memory.encoders.fingerprint(SPACE)}".encode()).hexdigest()
        for other in self._folder.glob("readings-*.db"):
            if digest[:12] not in other.name:
                other.unlink()
        with cached(self._folder / f"readings-{digest[:12]}.db", self._store.policy.readings()) as readings:
            yield readings

    def _locked(self) -> FileLock:
        return FileLock(self._folder / "replay.lock")


def _insert(bank: Bank, events: Sequence[Event]) -> None:
    for one in (event.named() for event in events):
        details = one.model_dump(mode="json", exclude_defaults=True, exclude={"text"}) | {"name": one.name}
        row = {"kind": _UNTRACKED, "text": one.text, "details": details, "said_at": one.at}
        bank.conn.execute(insert(rows), row | {"bank_id": bank.id, "recorded_at": now(), "done_at": now()})


def _as_event(entry: Entry) -> Event:
    """Past forms stay local, unless a person or the repository took them out."""
    attrs = entry.attrs
    state = {name: attrs[name] for name in ("agents", "helped", "pinned", "stale") if name in attrs}
    return Event(
        kind="note",
        at=attrs.get("since", entry.created_at),
        by=next(iter(attrs.get("agents", ())), "agent"),
        text=entry.text,
        topic=None if "hints" in attrs else entry.ref,
        context=attrs.get("hints", []),
        local=bool(attrs.get("local")) or (entry.status != "active" and worth(entry) is not None),
        apart=bool(attrs.get("by_hand")) or entry.source == "restored",
        kept=Kept(number=entry.id, status=entry.status, evidence=entry.evidence, **state),
        **{name: attrs[name] for name in ("when", "file", "paths") if name in attrs},
    )


def _state(files: dict[str, Path], untracked: Sequence[Event], topics: Sequence[str]) -> Path:
    sizes = sorted((name, path.stat().st_size) for name, path in files.items() if path.exists())
    return Path(hashlib.sha256(repr([sizes, sorted(one.name for one in untracked), topics]).encode()).hexdigest())


def _mirror(bank: Bank, replay: Replay) -> bool:
    """Brings the bank in line with the replay, and tells whether that deleted an entry."""
    topics = arranged([one for one in replay.entries.values() if one.status == "active"], replay.vectors)
    wanted = {one.thread: replace(one, ref=topics.get(one.id, one.ref)) for one in replay.entries.values()}
    stored = bank.entries(status=None)
    held = {one.thread: one for one in stored if one.thread in wanted}
    kept = {one.id for one in held.values()}
    bank.delete(spare := [one.id for one in stored if one.thread and one.id not in kept])
    drafts = [
        Draft(
            one.text,
            replay.vectors[one.id],
            one.said_at,
            one.source,
            one.ref,
            thread,
            one.attrs,
            one.status,
            one.evidence,
        )
        for thread, one in wanted.items()
        if thread not in held
    ]
    held |= {one.thread: one for one in bank.add_all(drafts)}
    for thread, one in wanted.items():
        if held[thread].status != one.status:
            bank.set_status(held[thread].id, one.status)
        if any(getattr(held[thread], name) != getattr(one, name) for name in _MIRRORED):
            bank.annotate(held[thread].id, **{name: getattr(one, name) for name in _MIRRORED})
    return bool(spare)
