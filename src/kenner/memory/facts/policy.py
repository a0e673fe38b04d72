"""How the curator keeps facts."""

from collections.abc import Iterable, Sequence

from kenner.llm.analyst import Analyst
from kenner.memory.bank import Bank, BankKey
from kenner.memory.decisions import Add, Decision
from kenner.memory.entries import Draft, Entry
from kenner.memory.facts.extraction import facts_in
from kenner.memory.journal import Observation
from kenner.memory.store import Memory


class FactsPolicy:
    batch, budget = 16, 40

    def __init__(self, memory: Memory, analyst: Analyst | None) -> None:
        self._memory = memory

    def worth(self, entry: Entry) -> float | None:
        return entry.evidence

    def propose(self, bank: BankKey, observations: Sequence[Observation]) -> Sequence[list[Draft]]:
        return [
            [Draft(text, self._memory.embed(bank.kind, [text])[0], one.said_at) for text in facts_in(one.text)]
            for one in observations
        ]

    def decide(self, bank: Bank, observation: Observation, proposal: list[Draft]) -> Iterable[Decision]:
        return [Add(draft, "the customer said so") for draft in proposal]


class NamedFactsPolicy(FactsPolicy):
    budget = 10_000
