"""The shared solutions as the agent uses them: finding one for a question, and hearing how it went."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection

from kenner.db.walls import unconfined
from kenner.encoders.floats import Floats
from kenner.memory.store import Memory
from kenner.solutions import matching, outcomes, roles, shelf
from kenner.solutions.decisions import Cause
from kenner.solutions.editor import Editor
from kenner.solutions.entries import Solution
from kenner.solutions.outcomes import Outcome
from kenner.solutions.scoring import SURE
from kenner.solutions.shelf import Shelf

_MOST_MATCHES = 3
_OUTCOMES_WEIGHT = 0.2
_RIVAL, _CONTENDER = 0.2, 0.06  # how far behind the best a solution may be before its outcomes count, and after


@dataclass(frozen=True)
class Match:
    solution: Solution
    score: float
    sure: bool
    """Good enough to be quoted with no model to judge it."""


class Library:
    def __init__(self, memory: Memory) -> None:
        self._memory, self._db = memory, memory.db
        self.editor = Editor(memory)

    def match(self, query: str, vector: Floats | None = None) -> list[Match]:
        """Published solutions for `query`, best first; none when unsure. `vector` is its embedding in space `both`."""
        if vector is None:
            vector = self._memory.embed("solutions", [query])[0]
        with self._db.read() as conn:
            bank = self._memory.find(conn, "solutions")
            fits = matching.rank(bank, self._memory.encoders, query, vector) if bank else {}
            if (top := max(fits.values(), default=0.0)) < SURE:
                return []
            fits = {ref: fit for ref, fit in fits.items() if fit >= max(top - _RIVAL, SURE - _CONTENDER)}
            # Outcomes order the solutions that fit. No number of thanks makes one fit another question.
            fared = outcomes.of(conn, fits)
            scores = {ref: fit + _OUTCOMES_WEIGHT * fared[ref].standing for ref, fit in fits.items()}
            best = sorted(scores, key=lambda ref: (fits[ref] < SURE, -scores[ref]))[:_MOST_MATCHES]
            found = shelf.by_id(conn, [ref for ref in best if scores[ref] >= scores[best[0]] - _CONTENDER])
        published = [found[ref] for ref in best if ref in found and found[ref].status == "published"]
        return [Match(one, scores[one.id], fits[one.id] >= SURE) for one in published]

    def warm_up(self) -> None:
        """Fits the classifier and loads the reranker, so that no customer waits for either."""
        encoders = self._memory.encoders
        roles.judge(encoders, "customer", ["hello"], encoders.embed(["hello"]))
        encoders.rerank("hello", ["hello"])

    def record_outcome(self, conn: Connection, customer_id: str, solution_ids: Sequence[str], outcome: Outcome) -> None:
        known = shelf.by_id(conn, solution_ids)
        for solution_id in known:
            outcomes.vote(conn, customer_id, solution_id, outcome)
        with unconfined(conn):  # everybody's votes count
            for solution_id, fared in outcomes.of(conn, known).items():
                if outcome != "helpful" and fared.failing and known[solution_id].status == "published":
                    stored = Shelf(self._memory.bank(conn, "solutions"), Cause())
                    stored.hold(known[solution_id], "it keeps failing for customers")

    def export(self, conn: Connection, customer_id: str) -> dict[str, Any]:
        """The customer's votes, and the solutions drawn from their tickets. Never another ticket's wording."""
        shown = ("id", "problem", "solution", "status", "created_at")
        learned = [{name: getattr(one, name) for name in shown} for one in shelf.of_customer(conn, customer_id)]
        return {"from_your_tickets": learned, "votes": outcomes.cast_by(conn, customer_id)}
