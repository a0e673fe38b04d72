"""Recalls what one message needs: the customer's own facts, and shared solutions."""

from collections.abc import Sequence
from dataclasses import dataclass

from kenner.agent.replies import Source
from kenner.desk.customers import Customer
from kenner.encoders.floats import Floats, multilingual
from kenner.memory.entries import Entry
from kenner.memory.facts.relevance import relevant_facts
from kenner.memory.store import Memory
from kenner.solutions.library import Library, Match
from kenner.text.tokens import count_tokens, shorten

_FACT_TOKENS, _SOLUTION_TOKENS, _PROBLEM_TOKENS = 300, 600, 30


@dataclass(frozen=True)
class Recalled:
    vector: Floats
    """The message in both embedders' space."""
    facts: Sequence[Entry]
    matches: Sequence[Match]

    @property
    def meaning(self) -> Floats:
        return multilingual(self.vector)

    @property
    def sources(self) -> list[Source]:
        return [*map(fact_source, self.facts), *solution_sources(self.matches)]


class Recaller:
    def __init__(self, memory: Memory, library: Library) -> None:
        self._memory, self._library = memory, library

    def recall(self, customer: Customer, text: str) -> Recalled:
        (vector,) = self._memory.encoders.embed([text], "both")
        return Recalled(vector, self._facts(customer, text, multilingual(vector)), self._library.match(text, vector))

    def _facts(self, customer: Customer, text: str, vector: Floats) -> list[Entry]:
        if not customer.memory_enabled:
            return []
        with self._memory.db.read(customer.id) as conn:
            bank = self._memory.find(conn, "customer", customer.id)
            return relevant_facts(bank, self._memory.encoders, text, vector, _FACT_TOKENS) if bank else []


def fact_source(fact: Entry) -> Source:
    return Source(id=str(fact.id), kind="fact", text=fact.text)


def solution_sources(matches: Sequence[Match]) -> list[Source]:
    """The best match, cut to the budget if need be, and those others that fit whole."""
    sources: list[Source] = []
    room = _SOLUTION_TOKENS
    for match in matches:
        found = match.solution
        text = f"{shorten(found.problem, _PROBLEM_TOKENS)}\nFix: {found.solution}"
        if not sources or count_tokens(text) <= room:
            sources.append(Source(id=found.id, kind="solution", text=shorten(text, room), url=found.url))
            room -= count_tokens(sources[-1].text)
    return sources
