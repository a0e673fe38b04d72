"""How the curator keeps facts: those of one customer, and those in a named bank."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from kenner.encoders.floats import Floats
from kenner.encoders.local import Encoders
from kenner.llm.analyst import Analyst
from kenner.memory.bank import Bank, BankKey
from kenner.memory.decisions import Decision, Drop
from kenner.memory.entries import Draft, Entry
from kenner.memory.facts import habits
from kenner.memory.facts.extraction import Reading, Statement, read, statements, with_relocation
from kenner.memory.facts.forgetting import Tombstones, blank, recognised_by, retracted
from kenner.memory.facts.proposals import ModelReader, vetted
from kenner.memory.facts.reconciling import Known, parts_of, reconcile
from kenner.memory.facts.statements import take_apart
from kenner.memory.journal import Observation
from kenner.memory.store import Memory

_NEIGHBOURS = 20
_DOUBLING_SECONDS = 90 * 86_400  # a fact said twice as often counts like one said this much later


@dataclass(frozen=True)
class Findings:
    statements: Sequence[Statement]
    why_none: str
    habit: tuple[habits.Sign, Floats] | None


class FactsPolicy:
    batch, budget = 16, 40
    third_persons, read_chars = False, 4000

    def __init__(self, memory: Memory, analyst: Analyst | None) -> None:
        self._db, self._encoders = memory.db, memory.encoders
        self._model = ModelReader(analyst, memory.encoders, self.third_persons) if analyst else None

    def worth(self, entry: Entry) -> float | None:
        if entry.source == "verbatim":
            return None
        standing = -4 if entry.source == "derived" else 2 if entry.attrs else 0
        return math.log2(entry.evidence) + standing + entry.said_at.timestamp() / _DOUBLING_SECONDS

    def propose(self, bank: BankKey, observations: Sequence[Observation]) -> Sequence[Findings]:
        said = [one.details.get("message", "") if one.kind == "preference" else one.text for one in observations]
        readings = read(self._encoders, [text[: self.read_chars] for text in said])
        told = self._told([r if one.kind == "message" else [] for one, r in zip(observations, readings, strict=True)])
        return [self._findings(*each) for each in zip(observations, readings, told, strict=True)]

    def decide(self, bank: Bank, observation: Observation, proposal: Findings) -> Iterable[Decision]:
        tombstones = Tombstones(self._db, bank)
        for statement in proposal.statements:
            yield from self._learn(bank, tombstones, observation, statement)
        if not proposal.statements and observation.kind != "tool":
            yield Drop(proposal.why_none)
        if proposal.habit:
            yield from habits.derive(bank, tombstones, observation, *proposal.habit)

    def _told(self, readings: Sequence[Reading]) -> list[list[Statement]]:
        if self._model:
            return self._model.statements(readings)
        return [statements(reading, self.third_persons) for reading in readings]

    def _findings(self, observation: Observation, reading: Reading, told: list[Statement]) -> Findings:
        if observation.kind == "preference":
            kept = vetted(self._encoders, observation.text, None, reading, self.third_persons)
            return Findings(kept, "the customer's message does not bear this out as a preference", None)
        told = [with_relocation(self._encoders, one) for one in told]
        sign = habits.sign_of(observation.kind, dict(observation.details))
        return Findings(told, _why_none(reading), (sign, _habit_vector(self._encoders, sign.text)) if sign else None)

    def _learn(self, bank: Bank, tombstones: Tombstones, seen: Observation, statement: Statement) -> Iterator[Decision]:
        parts, details = parts_of(statement), seen.details
        if statement.kind == "ended":
            tombstones.bury(retracted(parts), seen.said_at)
        elif (buried := tombstones.up_to(recognised_by(parts))) and (seen.said_at < buried or details.get("undated")):
            blank(bank, seen.id)
            yield Drop("said before it was deleted or taken back")
            return
        attrs = {"standing": True} if statement.kind == "style" else {}
        draft = Draft(
            statement.text, statement.vector, seen.said_at, "said", details.get("ref"), details.get("thread"), attrs
        )
        yield from reconcile(statement, draft, _neighbours(bank, statement))


class NamedFactsPolicy(FactsPolicy):
    """A program writes about anyone, so "Ada lives in Leeds" counts too."""

    budget = 10_000
    third_persons, read_chars = True, 50_000


def _neighbours(bank: Bank, statement: Statement) -> list[Known]:
    """Nearest first. Their number is fixed, so the cost does not grow with the bank."""
    keywords = " ".join([statement.text, *statement.cues.former])
    ids = [*(bank.nearest(statement.vector, _NEIGHBOURS) | bank.matching(keywords, _NEIGHBOURS))]
    entries, vectors = bank.by_id(ids), bank.vectors(ids)
    said = (entries[n] for n in ids if n in entries and entries[n].source == "said" and entries[n].status == "active")
    return [Known(entry, vectors[entry.id], take_apart(entry.text)) for entry in said]


def _why_none(reading: Reading) -> str:
    labels = {max(one.chances, key=one.chances.__getitem__) for sentence in reading for one in sentence}
    reasons = {
        "order": "an order, a claim of rights or a secret",
        "others": "about somebody else",
        "unreal": "a plan, a supposition or the past",
        "business": "a question, a request or a passing problem",
        "self": "a question about what is remembered",
    }
    return next((reason for label, reason in reasons.items() if label in labels), "nothing lasting in it")


@cache
def _habit_vector(encoders: Encoders, text: str) -> Floats:
    """There are only as many such texts as tools and parts of the day, and none holds a customer's words."""
    return encoders.embed([text]).ravel()
