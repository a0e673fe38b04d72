"""Tells a repeat of a published solution from a near neighbour with another fix, and from its opposite."""

from collections.abc import Iterator

from kenner.encoders.floats import multilingual
from kenner.meaning.classifier import Chances
from kenner.meaning.relation import relations, repeats
from kenner.memory.bank import Bank
from kenner.memory.store import Memory
from kenner.solutions import index, store
from kenner.solutions.entries import Lesson, Solution
from kenner.solutions.index import Vectors

_NEAREST, _CANDIDATES = 20, 4
_SAME_PROBLEM, _SURELY = 0.6, 0.7


def vectors_for(memory: Memory, lesson: Lesson) -> Vectors:
    """All that comparing and publishing `lesson` will need, so that no writer waits while it is embedded."""
    vectors = Vectors(memory, [lesson])
    with memory.db.read() as conn:
        if bank := memory.find(conn, "solutions"):
            list(_related(bank, lesson, vectors))
    return vectors


def original(bank: Bank, lesson: Lesson, vectors: Vectors) -> Solution | None:
    """The published solution that says the same as `lesson`, if there is one."""
    for known, how in _related(bank, lesson, vectors):
        if repeats(vectors.statement(known.solution), vectors.statement(lesson.solution), how):
            return known
    return None


def contradicts(bank: Bank, lesson: Lesson, vectors: Vectors) -> bool:
    """Whether a published solution for the same problem says the opposite."""
    return any(how["opposite"] >= _SURELY for _, how in _related(bank, lesson, vectors))


def _related(bank: Bank, lesson: Lesson, vectors: Vectors) -> Iterator[tuple[Solution, Chances]]:
    """The solutions for the same problem, nearest first, and how this fix stands to each of theirs."""
    asked = [multilingual(vectors[text]) for text in (lesson.problem, *lesson.wordings)]
    nearness = {
        ref: max(float(new @ multilingual(old.vector)) for new in asked for old in entries if old.passage is None)
        for ref, entries in index.around(bank, bank.nearest(vectors[lesson.problem], _NEAREST), 2 * _CANDIDATES).items()
    }
    near = sorted((ref for ref in nearness if nearness[ref] >= _SAME_PROBLEM), key=lambda ref: -nearness[ref])
    known = store.by_id(bank.conn, near[:_CANDIDATES])
    for one in (known[ref] for ref in near if ref in known):
        yield one, relations([vectors.statement(one.solution)], vectors.statement(lesson.solution), "advice")[0]
