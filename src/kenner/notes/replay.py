"""Works out the lessons from a shared journal. The same events give the same lessons, in whatever order they came."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from kenner.encoders.floats import Floats
from kenner.memory.decisions import Add, Amend, Confirm, Decision, Drop, Restore, Retire, Supersede
from kenner.memory.entries import Draft, Entry
from kenner.memory.ledger import Action, Record
from kenner.notes.comparing import NEIGHBOURS
from kenner.notes.deciding import Reader, decide
from kenner.notes.events import Event, number_of
from kenner.notes.lessons import worth

_ROWS_AT_ONCE = 1024


def standing(events: Iterable[Event]) -> list[Event]:
    """In the one order, without what was forgotten, undone, or read twice from the same file."""
    ordered = sorted(events, key=lambda one: (one.at, one.name))
    forgotten = forgotten_in(ordered)
    undone = {one.undoes: one.apart for one in ordered if one.kind == "undo"}
    found: dict[object, Event] = {}
    for one in ordered:
        if one.kind in ("undo", "forget", "verdicts") or holds(one, forgotten) or undone.get(one.name) is False:
            continue
        key = (one.by, one.file, one.text) if one.file and not one.kept and one.name not in undone else one.name
        found.setdefault(key, one.model_copy(update={"apart": True}) if one.name in undone else one)
    return list(found.values())


def forgotten_in(events: Sequence[Event]) -> set[int]:
    """With the edits that another clone made meanwhile, which would carry the text on."""
    whole = {number for one in events if one.gone for number in one.forgotten}
    for edit in sorted((one for one in events if whole and one.kind == "edit"), key=lambda one: (one.at, one.name)):
        whole |= {number_of(edit.text)} if edit.note in whole else set()
    return whole | {number for one in events for number in one.forgotten}


def holds(event: Event, numbers: set[int]) -> bool:
    """Whether it has the text of one of these notes, or a reason that is about one."""
    return bool(numbers) and (number_of(event.text) if event.is_a_text else event.note) in numbers


class Replay:
    """The bank and its ledger, in memory. An entry's id is the number of its text."""

    def __init__(self, events: Iterable[Event], reader: Reader, repeats: Mapping[int, int], budget: int) -> None:
        """`repeats` has the notes that the journal itself calls the same as another, which need no vector."""
        self.entries: dict[int, Entry] = {}
        self.vectors: dict[int, Floats] = {}
        self.records: list[tuple[Record, Event]] = []
        self._repeats, self._former = repeats, dict[int, int]()
        self._rows: dict[int, int] = {}
        self._numbers: list[int] = []
        self._matrix, self._compared = np.zeros((0, 0), np.float32), np.zeros(0, bool)
        early = defaultdict(list)  # by a clock that is behind, a mark comes before its note
        for event in events:
            if event.note and not event.is_a_text and not self.find(event.note):
                early[event.note].append(event)
                continue
            for one in (event, *(early.pop(number_of(event.text), ()) if event.is_a_text else ())):
                self._play(one, reader)
        weighed = ((worth(one), one.id) for one in self.entries.values() if one.status == "active")
        for _, number in sorted(((value, n) for value, n in weighed if value is not None), reverse=True)[budget:]:
            self._change(number, status="retired")

    def near(self, vector: Floats, least: float) -> list[tuple[Entry, float]]:
        if not (size := len(self._numbers)):
            return []
        cosines = np.round(self._matrix[:size] @ vector, 4)
        rows = np.flatnonzero((cosines >= least) & self._compared[:size])
        best = rows[np.argsort(-cosines[rows], kind="stable")[:NEIGHBOURS]]
        return [(self.entries[self._numbers[row]], float(cosines[row])) for row in best]

    def find(self, number: int) -> Entry | None:
        return self.entries.get(number) or self.entries.get(self._former.get(number, 0))

    def twin(self, text: str) -> Entry | None:
        number = number_of(text)
        if (own := self.entries.get(number)) and self._compared[self._rows[number]]:
            return own
        other = self.entries.get(self._repeats.get(number, 0))
        return other if other and other.status == "active" else None

    def _play(self, event: Event, reader: Reader) -> None:
        self._event = event
        for decision in decide(self, event, reader):
            self._apply(decision)
        if event.kept and (entry := self.find(event.kept.number)):
            status = event.kept.status if entry.text == event.text and entry.evidence == 1 else entry.status
            self._change(entry.id, evidence=entry.evidence - 1 + event.kept.evidence, status=status)

    def _apply(self, decision: Decision) -> None:
        match decision:
            case Add(draft, reason):
                self._note("add", reason, self._add(draft))
            case Confirm(number, reason, attrs):
                old = self.entries[number]
                changes = {"evidence": old.evidence + 1, "said_at": max(old.said_at, self._event.at)}
                self._note("confirm", reason, self._change(number, attrs=attrs or old.attrs, **changes))
            case Supersede(numbers, draft, reason, inherit):
                new = self._add(draft)
                for number in numbers:
                    self._note(
                        "supersede", reason, self._change(number, status="superseded", superseded_by=new.id), new
                    )
                evidence = 1 + inherit * sum(self.entries[number].evidence for number in numbers)
                self._note("add", reason, self._change(new.id, evidence=evidence))
            case Retire(number, reason):
                self._note("retire", reason, self._change(number, status="retired"))
            case Restore(number, reason):
                self._restore(number, reason)
            case Amend(number, attrs, why, ref):
                amended = self._change(number, attrs=attrs, ref=ref or self.entries[number].ref)
                if why:
                    self._note("amend", why, amended)
            case Drop(reason):
                self._note("drop", reason, None)

    def _restore(self, number: int, reason: str) -> None:
        last = self.entries[number]
        while last.superseded_by:
            last = self.entries[last.superseded_by]
        if last.status == "active":
            self._apply(Retire(last.id, "an earlier form was restored"))
        self._note("restore", reason, self._change(number, status="active", superseded_by=None))

    def _add(self, draft: Draft) -> Entry:
        number, at = number_of(draft.text), self._event.at
        if number not in self._rows:
            if (row := len(self._numbers)) == len(self._matrix):
                more = np.zeros((_ROWS_AT_ONCE, len(draft.vector)), np.float32)
                self._matrix = np.vstack([self._matrix, more]) if row else more
                self._compared = np.append(self._compared, np.zeros(_ROWS_AT_ONCE, bool))
            self._rows[number], self._matrix[row], self.vectors[number] = row, draft.vector, draft.vector
            self._numbers.append(number)
        self.entries[number] = Entry(
            number,
            draft.text,
            "active",
            draft.source,
            draft.ref,
            str(number),
            draft.attrs,
            1,
            None,
            draft.said_at,
            at,
            at,
        )
        return self._change(number)

    def _change(self, number: int, **values: Any) -> Entry:
        self.entries[number] = entry = replace(self.entries[number], **values)
        self._compared[self._rows[number]] = entry.status == "active" or worth(entry) is None
        if entry.status == "active" or self._event.kept:
            self._former.update(dict.fromkeys(entry.attrs.get("was", ()), number))
        return entry

    def _note(self, action: Action, reason: str, entry: Entry | None, heir: Entry | None = None) -> None:
        event = self._event
        own_id = number_of(f"{event.name} {action} {entry and entry.id}")
        number, text = (entry.id, entry.text) if entry else (None, event.text)
        record = Record(
            own_id, action, reason, number, text, None, event.by, False, event.at, heir.text if heir else None
        )
        self.records.append((record, event))
