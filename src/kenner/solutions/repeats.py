"""Tells a repeat of a published solution from a near neighbour with another fix."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np

from kenner.encoders.floats import Floats
from kenner.memory.bank import Bank
from kenner.memory.store import Memory
from kenner.solutions import index, shelf
from kenner.solutions.entries import Lesson, Solution
from kenner.solutions.index import Indexed, Vectors
from kenner.solutions.literals import literals, reversals
from kenner.text.language import detect
from kenner.text.terms import terms

_NEAREST, _CANDIDATES = 20, 4
_SAME_PROBLEM, _SAME_FIX, _SAME_FIX_BY_LITERALS = 0.55, 0.80, 0.5
_VERY_SAME_PROBLEM, _OWN_TERMS, _SAME_WORDING, _WORDS_COMPARED = 0.85, 2, 0.55, 200


def vectors_for(memory: Memory, lesson: Lesson) -> Vectors:
    """All that comparing and publishing `lesson` will need, so that no writer waits while it is embedded."""
    vectors = Vectors(memory, [lesson])
    vectors.add([lesson.solution])
    with memory.db.read() as conn:
        if bank := memory.find(conn, "solutions"):
            original(bank, lesson, vectors)
    return vectors


def original(bank: Bank, lesson: Lesson, vectors: Vectors) -> Solution | None:
    """The published solution that says the same as `lesson`, if there is one."""
    near = [*bank.nearest(vectors[lesson.solution], _NEAREST // 4), *bank.nearest(vectors[lesson.problem], _NEAREST)]
    candidates = index.around(bank, near, 2 * _CANDIDATES)
    known = shelf.by_id(bank.conn, candidates)
    likeness = {ref: _likeness(lesson, vectors, known[ref], candidates[ref]) for ref in known}
    best = max(likeness, key=likeness.__getitem__, default=None)
    return known[best] if best and likeness[best] else None


def _likeness(lesson: Lesson, vectors: Vectors, known: Solution, entries: Sequence[Indexed]) -> float:
    """Zero unless both the problem and the fix agree."""
    english = known.language == detect(lesson.solution) == "en"
    asked = [vectors[text] for text in (lesson.problem, *lesson.wordings)]
    problem = max(_cosine(new, old.vector, english) for new in asked for old in entries if old.passage is None)
    if problem < _SAME_PROBLEM or _differ_in_the_letter(lesson.solution, known.solution):
        return 0.0
    # A passage's vector holds its title too, which would make any two fixes for one problem look alike.
    fix = _cosine(vectors[lesson.solution], vectors[known.solution], english)
    return problem + fix if _same_fix(lesson.solution, known.solution, fix, problem) else 0.0


def _differ_in_the_letter(one: str, other: str) -> bool:
    """Vectors barely see a setting's name, a number or a "not", and a fix turns on just those."""
    ours, theirs = literals(one), literals(other)
    return bool(ours - theirs and theirs - ours) or bool(reversals(one)) != bool(reversals(other))


def _same_fix(one: str, other: str, cosine: float, of_problems: float) -> bool:
    if any(not literal.isdigit() for literal in literals(one) & literals(other)):
        return cosine >= _SAME_FIX_BY_LITERALS
    return cosine >= _SAME_FIX and (of_problems >= _VERY_SAME_PROBLEM or not _fill_one_template(one, other))


def _fill_one_template(one: str, other: str) -> bool:
    """Staff reuse a text and change its steps. Two people who mean the same share less of their wording."""
    ours, theirs = set(terms(one)), set(terms(other))
    if min(len(ours - theirs), len(theirs - ours)) < _OWN_TERMS:
        return False
    first, second = (re.findall(r"\w+", text.casefold())[:_WORDS_COMPARED] for text in (one, other))
    return SequenceMatcher(None, first, second, autojunk=False).ratio() >= _SAME_WORDING


def _cosine(one: Floats, other: Floats, english: bool) -> float:
    return float(one @ other) if english else 2 * float(np.split(one, 2)[0] @ np.split(other, 2)[0])
