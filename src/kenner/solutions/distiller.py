"""From a resolved ticket to a lesson that has been through the gate."""

import logging
import re
from dataclasses import dataclass

from kenner.desk import customers, tickets
from kenner.errors import ModelFailed
from kenner.llm.analyst import Analyst
from kenner.logs import log_failure
from kenner.memory.store import Memory
from kenner.privacy.gate import Origin, gate
from kenner.privacy.spans import PLACEHOLDER
from kenner.solutions.dialogue import Dialogue, Role
from kenner.solutions.drafting import draft
from kenner.solutions.entries import Lesson, Nothing
from kenner.solutions.literals import names
from kenner.solutions.selection import select
from kenner.solutions.vocabulary import Sighting, Vocabulary
from kenner.text.sentences import sentences
from kenner.text.terms import terms

_ROLES: dict[str, Role] = {"customer": "customer", "staff": "staff"}
_WORDS_AROUND_A_GAP = 3
_FIGURE = re.compile(r"\[(?:number|amount)\]")

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Distilled:
    result: Lesson | Nothing
    sighting: Sighting | None


class Distiller:
    def __init__(self, memory: Memory, analyst: Analyst | None, vocabulary: Vocabulary) -> None:
        self._memory, self._analyst, self._vocabulary = memory, analyst, vocabulary

    def distil(self, ticket_id: str, problem: str | None, solution: str | None) -> Distilled:
        """Slow, and changes nothing. Raises `NotFound` for a ticket that is gone."""
        with self._memory.db.read() as conn:
            ticket = tickets.get(conn, ticket_id)
            customer = customers.get(conn, ticket.customer_id)
            known = customers.known_values(conn, customer.id)
            messages = tickets.transcript(conn, ticket)
        turns = [(_ROLES[message.role], message.text) for message in messages if message.role in _ROLES]
        dialogue = Dialogue(ticket.subject, turns, problem, solution)
        typed = [ticket.subject, *dialogue.texts("customer")]
        origin = Origin(known, typed, [*dialogue.texts("staff"), *filter(None, [problem, solution])])
        found = self._lesson(dialogue)
        result = self._gated(found, origin) if isinstance(found, Lesson) else found
        return Distilled(result, self._vocabulary.sighting(customer, typed))

    def _lesson(self, dialogue: Dialogue) -> Lesson | Nothing:
        if not dialogue.solution:
            if not dialogue.texts("staff"):
                return Nothing("no member of staff replied")
            try:
                if self._analyst:
                    return self._by_model(dialogue, self._analyst)
            except ModelFailed as error:
                log_failure(logger, "The model gave no usable fix, so sentences are selected instead", error)
        return select(dialogue, self._memory.encoders)

    def _by_model(self, dialogue: Dialogue, analyst: Analyst) -> Lesson | Nothing:
        """A small model can miss a fix. Its "no" does not stand against advice that names a command or a setting."""
        if isinstance(drafted := draft(dialogue, analyst), Lesson):
            return drafted
        selected = select(dialogue, self._memory.encoders)
        return selected if isinstance(selected, Lesson) and names(selected.solution) else drafted

    def _gated(self, lesson: Lesson, origin: Origin) -> Lesson | Nothing:
        public, encoders = self._vocabulary.public, self._memory.encoders
        gated = gate(lesson.problem, lesson.solution, lesson.wordings, origin, public, encoders)
        problems = list(dict.fromkeys(filter(None, map(_without_husks, [gated.problem, *gated.wordings]))))
        if not problems or not _says_something(gated.solution):
            return Nothing("too little is left once the customer's details are removed")
        # A price list without its prices helps nobody.
        figures = _FIGURE.findall(gated.solution)
        doubtful = dict.fromkeys([*gated.doubtful, *(figures if len(figures) > 1 else ())])
        return Lesson(problems[0], gated.solution, problems[1:], list(doubtful))


def _without_husks(problem: str) -> str:
    """Little is left of a sentence that only said who or which: "Account [id]." """
    for sentence in sentences(problem):
        if PLACEHOLDER.search(sentence) and len(terms(PLACEHOLDER.sub(" ", sentence))) < _WORDS_AROUND_A_GAP:
            problem = problem.replace(sentence, "")
    return " ".join(problem.split())


def _says_something(text: str) -> bool:
    return len(terms(PLACEHOLDER.sub(" ", text))) > len(PLACEHOLDER.findall(text))
