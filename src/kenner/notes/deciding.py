"""What an event does to the lessons. It needs no database, so a store and a shared journal are curated alike."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Protocol

from kenner.encoders.floats import Floats
from kenner.memory.decisions import Add, Amend, Confirm, Decision, Drop, Restore, Retire, Supersede
from kenner.memory.entries import Draft, Entry
from kenner.notes.comparing import Wording, worth_comparing
from kenner.notes.events import Event, Relation, Verdict, number_of
from kenner.notes.topics import GENERAL, hints, slug

NEW = "a lasting lesson that no note had yet"

_MOST_NAMES = 32


class Lessons(Protocol):
    def near(self, vector: Floats, least: float) -> Sequence[tuple[Entry, float]]:
        """The nearest of the active entries and those without a `worth`, each with its cosine."""

    def find(self, number: int) -> Entry | None: ...

    def twin(self, text: str) -> Entry | None:
        """One that is known to say the same, where that needs no vector to tell."""


class Reader(Protocol):
    def verdict(self, note: Event) -> Verdict: ...

    def vector(self, text: str) -> Floats: ...

    def relation(self, old: Wording, new: Wording) -> Relation: ...

    def topic(self, note: Event) -> str | None:
        """One of the configured ones, if there are any."""


def decide(lessons: Lessons, event: Event, reader: Reader) -> Iterator[Decision]:
    """Each decision must be applied before the next is asked for."""
    entry = meant = lessons.find(event.note) if event.note else None
    while entry and entry.superseded_by and event.kind != "restore":
        entry = lessons.find(entry.superseded_by)
    if event.kind == "edit" and entry and entry is not meant and entry.source == "edited" and entry.text != event.text:
        draft = draft_of(event, reader)  # two clones edited the same note, neither knowing of the other
        rival = replace(draft, source="edited", attrs={**draft.attrs, "conflicts": [entry.id]})
        yield Add(rival, f"in conflict with note {entry.id}, and it is unclear which holds")
    elif event.kind == "edit" and entry:
        yield from _edited(entry, event, reader)
    elif event.is_a_text:
        yield from _placed(lessons, event, reader)
    elif entry is None:
        yield Drop(f"marked {event.kind}, but the note is no longer kept")
    else:
        yield from _checked(entry, event) if event.kind == "checked" else _marked(entry, event)


def wording(note: Event, verdict: Verdict) -> Wording:
    return Wording(note.text, note.when, verdict.reverses)


def wording_of(entry: Entry) -> Wording:
    return Wording(entry.text, entry.attrs.get("when", ""))


def draft_of(note: Event, reader: Reader) -> Draft:
    topic = slug(note.topic or "") or reader.topic(note)
    attrs = _attrs(note, reader.verdict(note)) | ({} if topic else {"hints": hints(note)})
    return Draft(note.text, reader.vector(note.text), note.at, ref=topic or GENERAL, attrs=attrs)


def in_place_of(old: Entry, draft: Draft, reason: str) -> Supersede:
    attrs = _merged(old.attrs, draft.attrs)
    attrs["was"] = [*attrs.get("was", ()), old.id][-_MOST_NAMES:]
    heir = replace(draft, ref=old.ref, attrs=attrs, said_at=max(old.said_at, draft.said_at))
    return Supersede((old.id,), heir, reason, inherit=True)


def _attrs(note: Event, verdict: Verdict) -> dict[str, Any]:
    attrs = {"agents": [note.by], "since": note.at.isoformat(), "merit": verdict.merit, "file": note.file}
    attrs |= {"when": note.when, "paths": note.paths, "local": note.local, "by_hand": note.apart or note.kind == "edit"}
    if note.kept:
        attrs |= note.kept.model_dump(include={"agents", "helped", "pinned", "stale"}) | {"was": [note.kept.number]}
    return {name: value for name, value in attrs.items() if value}


def _placed(lessons: Lessons, note: Event, reader: Reader) -> Iterator[Decision]:
    verdict = reader.verdict(note)
    if note.apart or note.kind == "edit" or (note.kept and note.kept.status != "active"):
        yield Add(replace(draft_of(note, reader), source="restored"), "kept by hand" if note.apart else NEW)
    elif twin := lessons.twin(note.text):
        yield _repeated(twin, note, verdict)
    elif verdict.dropped and not note.kept:
        yield Drop(verdict.dropped)
    else:
        new = wording(note, verdict)
        near = lessons.near(reader.vector(note.text), new.least_cosine)
        compared = ((old, wording_of(old), cosine) for old, cosine in near)
        related = [(old, reader.relation(it, new)) for old, it, cosine in compared if worth_comparing(it, new, cosine)]
        yield _among(related, note, reader)


def _among(related: Sequence[tuple[Entry, Relation]], note: Event, reader: Reader) -> Decision:
    """What a person has worded, restored or pinned gives way to no note."""
    active = [(old, how) for old, how in related if old.status == "active"]
    firm = {old.id for old, _ in active if old.attrs.get("by_hand") or old.attrs.get("pinned")}
    outdated = tuple(old.id for old, how in active if how == "replaces" and old.id not in firm)
    for old, how in [] if outdated else [*active, *related]:
        if how == "same" or (how == "narrower" and old.status != "active"):
            return _repeated(old, note, reader.verdict(note))
        if how == "narrower" and old.id not in firm and bool(old.attrs.get("local")) >= note.local:
            return in_place_of(old, draft_of(note, reader), f"says the same as note {old.id}, with more detail")
    draft, reason = draft_of(note, reader), NEW
    if against := [old.id for old, how in active if how in ("replaces", "conflicts") and old.id not in outdated]:
        draft = replace(draft, attrs={**draft.attrs, "conflicts": against})
        reason = f"in conflict with note {against[0]}, and it is unclear which holds"
    return Supersede(outdated, draft, f"a later note reverses note {outdated[0]}") if outdated else Add(draft, reason)


def _repeated(old: Entry, note: Event, verdict: Verdict) -> Decision:
    if old.status != "active" and not note.kept:
        return Drop(f"says the same as note {old.id}, which was taken out")
    other = [number_of(note.text)] if note.text != old.text else []
    attrs = _attrs(note, verdict)
    return Confirm(old.id, "recorded again", _merged(old.attrs, attrs | {"was": [*attrs.get("was", ()), *other]}))


def _merged(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    lists = {name: [*dict.fromkeys([*old.get(name, ()), *new.get(name, ())])] for name in ("agents", "helped", "was")}
    merged = {**old, **{name: some[:_MOST_NAMES] for name, some in lists.items()}}
    merged["merit"] = max(old.get("merit", 0), new.get("merit", 0))
    # Only what was limited each time stays so.
    merged["paths"] = old.get("paths") and new.get("paths") and sorted({*old["paths"], *new["paths"]})
    merged["local"] = old.get("local") and new.get("local")
    merged["pinned"] = old.get("pinned") or new.get("pinned")
    return {name: value for name, value in merged.items() if value or name == "hints"}


def _edited(entry: Entry, edit: Event, reader: Reader) -> Iterator[Decision]:
    topic = slug(edit.topic or "")
    dropped = {"conflicts", "doubt", "stale"} | ({"hints"} if topic else set())
    attrs = {name: value for name, value in entry.attrs.items() if name not in dropped}
    attrs["by_hand"] = True
    attrs |= {} if edit.paths is None else {"paths": edit.paths}
    if number_of(edit.text) == number_of(entry.text):
        yield Amend(entry.id, attrs, "edited by hand", topic or None)
        return
    yield Amend(entry.id, {**entry.attrs, "by_hand": True})
    attrs["was"] = [*attrs.get("was", ()), entry.id][-_MOST_NAMES:]
    draft = Draft(edit.text, reader.vector(edit.text), entry.said_at, "edited", topic or entry.ref, attrs=attrs)
    yield Supersede((entry.id,), draft, "edited by hand", inherit=True)


def _marked(entry: Entry, mark: Event) -> Iterator[Decision]:
    by_hand = {**entry.attrs, "by_hand": True, "stale": False}
    if mark.kind == "restore":
        if entry.status != "active":
            yield Amend(entry.id, by_hand)
            yield Restore(entry.id, "restored by hand")
    elif entry.status != "active":
        yield Drop(f"marked {mark.kind}, but the note is no longer kept")
    elif mark.kind in ("pin", "unpin"):
        yield Amend(entry.id, {**entry.attrs, "pinned": mark.kind == "pin"}, f"{mark.kind}ned by hand")
    elif mark.kind in ("retire", "outdated"):
        yield Amend(entry.id, by_hand)
        outdated = f"marked outdated: {mark.text}" if mark.text else "marked outdated"
        yield Retire(entry.id, "retired by hand" if mark.kind == "retire" else outdated)
    elif mark.by in entry.attrs.get("helped", ()):
        yield Drop(f"this agent had already marked note {entry.id} helpful")
    else:
        helped = [*entry.attrs.get("helped", ()), mark.by][:_MOST_NAMES]
        yield Confirm(entry.id, "marked helpful", {**entry.attrs, "helped": helped})


def is_checked(entry: Entry) -> bool:
    """Against the repository. An active one that was found stale has been restored by hand, which stands."""
    stale = bool(entry.attrs.get("stale"))
    by_hand = entry.attrs.get("by_hand") or entry.attrs.get("pinned")
    return not by_hand and entry.status == ("retired" if stale else "active")


def _checked(entry: Entry, check: Event) -> Iterator[Decision]:
    if not is_checked(entry):
        return
    doubt = None if check.gone else check.text or None
    yield Amend(entry.id, {**entry.attrs, "stale": check.gone, "doubt": doubt}, doubt)
    if check.gone and entry.status == "active":
        yield Retire(entry.id, check.text)
    elif not check.gone and entry.status != "active":
        yield Restore(entry.id, "what it names is in the repository again")
