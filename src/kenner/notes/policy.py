"""What the curator does with a coding agent's note."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from kenner.encoders.floats import Floats
from kenner.llm.analyst import Analyst
from kenner.memory.bank import Bank, BankKey
from kenner.memory.decisions import Add, Confirm, Decision, Drop, Retire, Supersede
from kenner.memory.entries import Draft, Entry
from kenner.memory.journal import Observation
from kenner.memory.store import Memory
from kenner.notes.condensing import Condenser
from kenner.notes.judge import TASK_LOG, lasting, merit
from kenner.notes.lessons import rank
from kenner.notes.markdown import Note
from kenner.notes.sameness import CANDIDATE, NEIGHBOURS, Sameness
from kenner.notes.topics import Topics

_RELATED = 0.68  # the cosine from which the model is asked
_MOST_AGENTS = 32
_DAYS_PER_DOUBLING = 180  # a lesson counts as much as one with twice the evidence that is this much older


@dataclass(frozen=True)
class Proposal:
    """`condensed` is the id of a related entry, and what could stand for both."""

    draft: Draft
    lasts: bool
    sameness: Sameness
    condensed: tuple[int, Draft] | None = None


class NotesPolicy:
    budget = 5000

    def __init__(self, memory: Memory, topics: Topics, analyst: Analyst | None) -> None:
        self._memory, self._topics = memory, topics
        self._condenser = Condenser(analyst) if analyst else None
        # The model is shown a note beside the bank as it stands, so each must be in the bank before the next is read.
        self.batch = 1 if analyst else 64

    def worth(self, entry: Entry) -> float:
        return rank(entry) + entry.said_at.timestamp() / (86400 * _DAYS_PER_DOUBLING)

    def propose(self, bank: BankKey, observations: Sequence[Observation]) -> list[Proposal | None]:
        notes = [one for one in observations if one.kind == "note"]
        proposals = dict(zip((one.id for one in notes), self.read(notes), strict=True))
        self._compare_ahead(bank, [one for one in proposals.values() if one.lasts])
        return [self._with_related(bank, proposals[one.id]) if one.id in proposals else None for one in observations]

    def read(self, observations: Sequence[Observation]) -> list[Proposal]:
        """Each note as it would be kept."""
        if not observations:
            return []
        vectors = self._memory.embed("topics", [one.text for one in observations])
        notes = [Note(one.details.get("body", one.text), tuple(one.details.get("context", ()))) for one in observations]
        proposals, sameness = [], Sameness(self._memory.encoders)
        for one, note, vector, odds in zip(
            observations, notes, vectors, lasting(self._memory.encoders, notes, vectors), strict=True
        ):
            topic = one.details.get("topic") or self._topics.of(one.text, note.context, vector)
            attrs = {"agents": [one.actor], "merit": merit(note, odds)}
            draft = Draft(one.text, vector, one.said_at, ref=topic, attrs=attrs)
            proposals.append(Proposal(draft, odds > 0, sameness))
        return proposals

    def decide(self, bank: Bank, observation: Observation, proposal: Proposal | None) -> Iterable[Decision]:
        if proposal is None:
            return [_marked(bank, observation)]
        if not proposal.lasts:
            return [Drop(TASK_LOG)]
        return [_placed(bank, proposal)]

    def _compare_ahead(self, key: BankKey, lessons: Sequence[Proposal]) -> None:
        """With the bank and with each other, so that no writer waits while they are read."""
        with self._memory.db.read() as conn:
            bank = self._memory.open(conn, key)
            near = [[entry.text for entry, _ in _neighbours(bank, one.draft.vector, CANDIDATE)] for one in lessons]
        for n, (one, texts) in enumerate(zip(lessons, near, strict=True)):
            earlier = (other.draft.text for other in lessons[:n] if other.draft.vector @ one.draft.vector >= CANDIDATE)
            for text in {*texts, *list(earlier)[-NEIGHBOURS:]}:
                one.sameness.of(text, one.draft.text)

    def _with_related(self, key: BankKey, proposal: Proposal) -> Proposal:
        if self._condenser is None or not proposal.lasts:
            return proposal
        draft = proposal.draft
        with self._memory.db.read() as conn:
            bank = self._memory.open(conn, key)
            repeats = twin_of(bank, draft.text, draft.vector, proposal.sameness)
            related = None if repeats else next(_neighbours(bank, draft.vector, _RELATED), None)
        if related and (text := self._condenser.condense(related[0].text, draft.text)):
            both = replace(draft, text=text, vector=self._memory.embed("topics", [text])[0], source="condensed")
            return replace(proposal, condensed=(related[0].id, both))
        return proposal


def _placed(bank: Bank, proposal: Proposal) -> Decision:
    draft = proposal.draft
    if twin := twin_of(bank, draft.text, draft.vector, proposal.sameness):
        if proposal.sameness.of(twin.text, draft.text) == "narrower":
            return _in_place_of(twin, draft, f"says the same as note {twin.id}, with more detail")
        return Confirm(twin.id, "recorded again", _merged(twin.attrs, draft.attrs))
    if proposal.condensed:
        related_id, both = proposal.condensed
        if (related := bank.by_id([related_id]).get(related_id)) and related.status == "active":
            return _in_place_of(related, both, f"the model condensed note {related_id} and a related lesson into one")
    return Add(draft, "a lasting lesson that no note had yet")


def _in_place_of(old: Entry, draft: Draft, reason: str) -> Supersede:
    heir = replace(draft, ref=old.ref, attrs=_merged(old.attrs, draft.attrs), said_at=max(old.said_at, draft.said_at))
    return Supersede((old.id,), heir, reason, inherit=True)


def _marked(bank: Bank, mark: Observation) -> Decision:
    entry = bank.by_id([mark.details["note"]]).get(mark.details["note"])
    while entry and entry.superseded_by:
        entry = bank.entry(entry.superseded_by)
    if entry is None or entry.status != "active":
        return Drop(f"marked {mark.kind}, but the note is no longer kept")
    if mark.kind == "outdated":
        return Retire(entry.id, f"marked outdated: {mark.text}" if mark.text else "marked outdated")
    if mark.actor in entry.attrs.get("helped", ()):
        return Drop(f"this agent had already marked note {entry.id} helpful")
    return Confirm(entry.id, "marked helpful", _merged(entry.attrs, {"helped": [mark.actor]}))


def twin_of(bank: Bank, text: str, vector: Floats, sameness: Sameness) -> Entry | None:
    """The active entry that says the same."""
    return next((old for old, _ in _neighbours(bank, vector, CANDIDATE) if sameness.of(old.text, text)), None)


def _neighbours(bank: Bank, vector: Floats, least: float) -> Iterator[tuple[Entry, float]]:
    near = {n: cosine for n, cosine in bank.nearest(vector, NEIGHBOURS).items() if cosine >= least}
    entries = bank.by_id(near) if near else {}
    return ((entries[n], cosine) for n, cosine in near.items() if n in entries)


def _merged(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    names = {key: [*dict.fromkeys([*old.get(key, ()), *new.get(key, ())])] for key in ("agents", "helped")}
    best = max(old.get("merit", 0), new.get("merit", 0))
    return {**old, **{key: agents[:_MOST_AGENTS] for key, agents in names.items()}, "merit": best}
