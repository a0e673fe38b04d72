"""Has the language model word a ticket's lesson, and checks that its fix says what staff said."""

import json
import re
from collections.abc import Sequence
from importlib.resources import files

from pydantic import BaseModel, Field

from kenner.llm.analyst import Analyst
from kenner.privacy.secrets import mask_secrets
from kenner.privacy.spans import PLACEHOLDER
from kenner.solutions.dialogue import Dialogue
from kenner.solutions.entries import NO_ADVICE, Lesson, Nothing
from kenner.text.literals import CODE_SPAN, lacking
from kenner.text.opposites import denied, directions, is_negated
from kenner.text.sentences import sentences
from kenner.text.terms import terms

_INSTRUCTIONS = files(__package__).joinpath("drafting.txt").read_text("utf-8")
_MESSAGE_CHARS, _PROBLEM_CHARS, _FIX_CHARS = 2000, 320, 2000
_MOST_WORDINGS = 3
_NUMBERING = re.compile(r"^\s*\d{1,2}[.)] ", re.MULTILINE)
_STAFFS_SHARE = 0.6


class Draft(BaseModel):
    problem: str
    solution: str
    wordings: list[str] = Field(description="The problem as other customers might put it.")
    # Last, so that a model judges what it has written down and not what it has yet to read.
    reusable: bool = Field(description="Whether staff gave a fix or an answer that other customers could use.")


def draft(dialogue: Dialogue, analyst: Analyst) -> Lesson | Nothing:
    """Raises `ModelFailed` if the model cannot be reached, or twice gives nothing usable."""
    ticket = {
        "subject": mask_secrets(dialogue.subject),
        "messages": [{"from": role, "text": mask_secrets(text)[:_MESSAGE_CHARS]} for role, text in dialogue.abridged()],
    }
    prompt = json.dumps(ticket, ensure_ascii=False)
    answer = analyst.ask(_INSTRUCTIONS, prompt, Draft, lambda answer: _fault(answer, dialogue))
    if not answer.reusable:
        return NO_ADVICE
    wordings = [text.strip()[:_PROBLEM_CHARS] for text in answer.wordings if text.strip()][:_MOST_WORDINGS]
    return Lesson(dialogue.problem or answer.problem.strip(), answer.solution.strip(), wordings)


def _fault(answer: Draft, dialogue: Dialogue) -> str | None:
    if not answer.reusable:
        return None
    if len(terms(answer.problem)) < 2 or len(terms(answer.solution)) < 2:
        return "Give both the problem and the solution."
    if len(answer.problem) > _PROBLEM_CHARS or len(answer.solution) > _FIX_CHARS:
        return "Be shorter."
    return fault(answer.solution, dialogue.texts("staff"), [dialogue.subject, *dialogue.texts("customer")])


def fault(fix: str, staff: Sequence[str], customer: Sequence[str]) -> str | None:
    """What is wrong with `fix`, in words for the model, or None. A customer must not plant a fix through it."""
    fix, written = _NUMBERING.sub("", PLACEHOLDER.sub(" ", fix)), "\n".join(staff)
    staffs = set(terms(written))
    if lacking(fix, written) - staffs or not _copies_code(fix, written):
        return "The solution has a command, setting, address or number that staff did not write. Copy theirs exactly."
    if any(_turns_around(one, sentences(written)) for one in sentences(fix)):
        return "The solution turns around what staff said. Keep each 'not', and add none."
    customers = set(terms("\n".join(customer))) - staffs
    if not all(_rests_on(one, staffs, customers) for one in sentences(fix)):
        return "The solution says something that staff did not say. Use their words."
    return None


def _copies_code(fix: str, written: str) -> bool:
    dense = "".join(written.split())
    return all("".join((block or span).split()) in dense for block, span in CODE_SPAN.findall(fix))


def _turns_around(sentence: str, written: Sequence[str]) -> bool:
    """Against the sentence of staff's that it shares most words with, or the shortest of those."""
    used = set(terms(sentence))
    source = max(written, key=lambda one: (len(used.intersection(terms(one))), -len(one)), default="")
    theirs = directions(source)
    reversed_ = any((pair, 1 - side) in theirs for pair, side in directions(sentence) - theirs)
    added = is_negated(sentence) and not any(map(is_negated, written))
    return reversed_ or added or bool(denied("\n".join(written), sentence) or denied(sentence, source))


def _rests_on(sentence: str, staffs: set[str], customers: set[str]) -> bool:
    """One word of the customer's may name the thing that is meant. Two can be an instruction."""
    used = set(terms(sentence))
    return len(used & staffs) >= _STAFFS_SHARE * len(used) and len(used & customers) <= 1
