"""How the curator turns resolved tickets into shared solutions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from kenner.errors import NotFound
from kenner.llm.analyst import Analyst
from kenner.memory.bank import Bank, BankKey
from kenner.memory.decisions import Decision
from kenner.memory.entries import Entry
from kenner.memory.journal import Observation
from kenner.memory.store import Memory
from kenner.settings import Settings
from kenner.solutions import repeats, store, vocabulary
from kenner.solutions.decisions import Cause
from kenner.solutions.distiller import Distilled, Distiller
from kenner.solutions.entries import Lesson, Nothing, Solution
from kenner.solutions.index import Vectors
from kenner.solutions.store import Store

_WORDINGS_OF_A_REPEAT = 2


@dataclass(frozen=True)
class Proposal:
    distilled: Distilled
    vectors: Vectors


@dataclass(frozen=True)
class Preview:
    """What resolving a ticket would share. A `merge` shares no new text: it counts towards `solution_id`."""

    action: Literal["publish", "hold", "merge", "skip"]
    reason: str
    problem: str | None = None
    solution: str | None = None
    doubtful: Sequence[str] = ()
    solution_id: str | None = None


class SolutionsPolicy:
    # One at a time, so that the gate knows the words of every ticket before this one.
    batch = 1
    budget = store.BUDGET

    def __init__(self, memory: Memory, analyst: Analyst | None, settings: Settings) -> None:
        self._memory, self._review_all = memory, settings.review == "all"
        self._distiller = Distiller(memory, analyst, vocabulary.Vocabulary(memory.db, settings.public_terms))

    def worth(self, entry: Entry) -> None:
        """The store holds the budget by whole solutions, so the ledger evicts no single wording."""

    def propose(self, bank: BankKey, observations: Sequence[Observation]) -> Sequence[Proposal]:
        return [self._propose_unless_erased(observation) for observation in observations]

    def decide(self, bank: Bank, observation: Observation, proposal: Proposal) -> Iterable[Decision]:
        """A solution is a row and several entries, which the store changes and notes in the ledger together."""
        if observation.ticket_id is not None:
            if proposal.distilled.sighting:
                vocabulary.count(bank.conn, observation.ticket_id, proposal.distilled.sighting)
            earlier = store.learned_from(bank.conn, observation.ticket_id)
            stored = Store(bank, Cause(observation.ticket_id, observation.actor))
            self._learn(stored, proposal, earlier, typed="solution" in observation.details)
        return ()

    def preview(self, ticket_id: str, problem: str | None = None, solution: str | None = None) -> Preview:
        proposal = self._propose(ticket_id, problem, solution)
        if isinstance(lesson := proposal.distilled.result, Nothing):
            return Preview("skip", lesson.reason)
        with self._memory.db.read() as conn:
            bank = self._memory.find(conn, "solutions")
            known = bank and repeats.original(bank, lesson, proposal.vectors)
            verdict = self._verdict(bank, lesson, proposal.vectors)
            replaced = {one.id for one in store.learned_from(conn, ticket_id) if _gives_way(one, bool(solution))}
        if known and known.id not in replaced:
            return Preview("merge", store.REPEAT, known.problem, known.solution, solution_id=known.id)
        return Preview(*verdict, lesson.problem, lesson.solution, lesson.doubtful)

    def _propose_unless_erased(self, observation: Observation) -> Proposal:
        typed = observation.details
        try:
            return self._propose(observation.ticket_id or "", typed.get("problem"), typed.get("solution"))
        except NotFound:
            return Proposal(Distilled(Nothing("the ticket was erased"), None), Vectors(self._memory))

    def _propose(self, ticket_id: str, problem: str | None, solution: str | None) -> Proposal:
        distilled = self._distiller.distil(ticket_id, problem, solution)
        if isinstance(distilled.result, Nothing):
            return Proposal(distilled, Vectors(self._memory))
        return Proposal(distilled, repeats.vectors_for(self._memory, distilled.result))

    def _learn(self, stored: Store, proposal: Proposal, earlier: Sequence[Solution], typed: bool) -> None:
        lesson = proposal.distilled.result
        if isinstance(lesson, Lesson) and any(_says_the_same(lesson, one, typed) for one in earlier):
            return stored.note("skip", "it was resolved before with the same fix")
        for one in earlier:
            if _gives_way(one, typed):
                stored.retire(one, "its ticket was resolved again, in another way")
        if isinstance(lesson, Nothing):
            stored.note("skip", lesson.reason)
        elif known := repeats.original(stored.bank, lesson, proposal.vectors):
            wordings = [] if self._review_all else [lesson.problem, *lesson.wordings][:_WORDINGS_OF_A_REPEAT]
            stored.merge(known, lesson, wordings, proposal.vectors)
        else:
            self._add(stored, lesson, proposal.vectors, typed)
        return None

    def _add(self, stored: Store, lesson: Lesson, vectors: Vectors, typed: bool) -> None:
        draft = stored.draft(lesson, "ticket", vetted=typed)
        action, reason = self._verdict(stored.bank, lesson, vectors)
        if action == "publish":
            stored.publish(draft, vectors, reason)
        else:
            stored.hold(draft, reason)

    def _verdict(self, bank: Bank | None, lesson: Lesson, vectors: Vectors) -> tuple[Literal["publish", "hold"], str]:
        if lesson.doubt:
            return "hold", lesson.doubt
        if bank and repeats.contradicts(bank, lesson, vectors):
            return "hold", "it contradicts a published solution"
        if self._review_all:
            return "hold", "every learned solution is reviewed"
        return "publish", "it has a reusable fix"


def _says_the_same(lesson: Lesson, earlier: Solution, typed: bool) -> bool:
    return lesson.solution == earlier.solution and (not typed or lesson.problem == earlier.problem)


def _gives_way(earlier: Solution, typed: bool) -> bool:
    """When a ticket is resolved again, what it alone taught goes, unless staff vouched for that and not for this."""
    alone = earlier.source == "ticket" and earlier.evidence == 1 and earlier.status != "retired"
    return alone and (typed or not earlier.vetted)
