"""Has the language model word a ticket's lesson."""

import json
from importlib.resources import files

from pydantic import BaseModel, Field

from kenner.llm.analyst import Analyst
from kenner.privacy.secrets import mask_secrets
from kenner.solutions import grounding
from kenner.solutions.dialogue import Dialogue
from kenner.solutions.entries import NO_ADVICE, Lesson, Nothing
from kenner.text.terms import terms

_INSTRUCTIONS = files(__package__).joinpath("drafting.txt").read_text("utf-8")
_MESSAGE_CHARS, _PROBLEM_CHARS, _FIX_CHARS = 2000, 320, 2000
_MOST_WORDINGS = 3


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
    return grounding.fault(answer.solution, dialogue.texts("staff"), [dialogue.subject, *dialogue.texts("customer")])
