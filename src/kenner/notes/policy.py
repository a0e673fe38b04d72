"""How the curator keeps coding agents' notes in a store that is not shared through git."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from kenner.db.tables.memory import memories
from kenner.encoders.floats import Floats
from kenner.llm.analyst import Analyst
from kenner.memory.bank import Bank, BankKey
from kenner.memory.decisions import Add, Decision
from kenner.memory.entries import Entry
from kenner.memory.journal import Observation
from kenner.memory.store import Memory
from kenner.notes.comparing import NEIGHBOURS, worth_comparing
from kenner.notes.condensing import Condenser
from kenner.notes.deciding import NEW, decide, in_place_of, wording, wording_of
from kenner.notes.events import Event
from kenner.notes.lessons import worth
from kenner.notes.reading import Readings
from kenner.notes.topics import Topics

_RELATED = 0.68  # the cosine from which the model is asked


class Stored:
    """A bank's entries, as `deciding` looks at them."""

    def __init__(self, bank: Bank) -> None:
        self._bank = bank

    def near(self, vector: Floats, least: float) -> list[tuple[Entry, float]]:
        aside = self._bank.entries(memories.c.status != "active", memories.c.worth.is_(None), status=None)
        cosines = {n: float(one @ vector) for n, one in self._bank.vectors([one.id for one in aside]).items()}
        cosines |= self._bank.nearest(vector, NEIGHBOURS)
        best = sorted((n for n in cosines if cosines[n] >= least), key=lambda n: -cosines[n])[:NEIGHBOURS]
        entries = self._bank.by_id(best)
        return [(entries[n], cosines[n]) for n in best if n in entries]

    def find(self, number: int) -> Entry | None:
        return self._bank.by_id([number]).get(number)

    def twin(self, text: str) -> None:
        return None


@dataclass(frozen=True)
class Proposal:
    """`condensed` is the id of a related entry, and a text that could stand for both."""

    event: Event
    readings: Readings
    condensed: tuple[int, str] | None = None


class NotesPolicy:
    budget = 5000

    def __init__(self, memory: Memory, topics: Topics, analyst: Analyst | None) -> None:
        self._memory, self._topics = memory, topics
        self._condenser = Condenser(analyst) if analyst else None
        # The model is shown a note beside the bank as it stands, so each must be in the bank before the next is read.
        self.batch = 1 if analyst else 64

    def worth(self, entry: Entry) -> float | None:
        return worth(entry)

    def readings(self) -> Readings:
        return Readings(self._memory.encoders, self._topics)

    def propose(self, bank: BankKey, observations: Sequence[Observation]) -> list[Proposal]:
        events, readings = [Event.of(one) for one in observations], self.readings()
        readings.judge(notes := [one for one in events if one.is_a_text])
        lessons = [one for one in notes if not readings.verdict(one).dropped]
        self._compare_ahead(bank, lessons, readings)
        return [
            Proposal(one, readings, self._condensed(bank, one, readings) if one in lessons else None) for one in events
        ]

    def decide(self, bank: Bank, observation: Observation, proposal: Proposal) -> Iterable[Decision]:
        lessons = Stored(bank)
        for decision in decide(lessons, proposal.event, proposal.readings):
            related = lessons.find(proposal.condensed[0]) if proposal.condensed else None
            is_new = isinstance(decision, Add) and decision.reason == NEW
            if isinstance(decision, Add) and is_new and proposal.condensed and related and related.status == "active":
                text = proposal.condensed[1]
                both = replace(decision.draft, text=text, vector=proposal.readings.vector(text), source="condensed")
                yield in_place_of(related, both, f"the model condensed note {related.id} and a related lesson into one")
            else:
                yield decision

    def _compare_ahead(self, key: BankKey, lessons: Sequence[Event], readings: Readings) -> None:
        """Reads those in the bank and in the batch that will be compared, so that no writer waits for that."""
        news = [(wording(one, readings.verdict(one)), readings.vector(one.text)) for one in lessons]
        with self._memory.db.read() as conn:
            stored = Stored(self._memory.open(conn, key))
            near = [stored.near(vector, new.least_cosine) for new, vector in news]
        wanted = []
        for n, (new, vector) in enumerate(news):
            olds = [(wording_of(entry), cosine) for entry, cosine in near[n]]
            olds += [(old, float(other @ vector)) for old, other in news[:n]]
            pairs = ((old.text, new.text) for old, cosine in olds if worth_comparing(old, new, cosine))
            wanted += [text for pair in pairs if pair[0] != pair[1] for text in pair]
        readings.comparer.read(wanted)

    def _condensed(self, key: BankKey, note: Event, readings: Readings) -> tuple[int, str] | None:
        if self._condenser is None or note.when or note.paths or note.local:
            return None
        with self._memory.db.read() as conn:
            stored = Stored(self._memory.open(conn, key))
            decision = next(decide(stored, note, readings))
            near = [entry for entry, _ in stored.near(readings.vector(note.text), _RELATED)]
        plain = (one for one in near if worth(one) and not {"when", "paths", "local"} & one.attrs.keys())
        related = next(plain, None) if isinstance(decision, Add) and decision.reason == NEW else None
        if related and (text := self._condenser.condense(related.text, note.text)):
            readings.embed([text])
            return related.id, text
        return None
