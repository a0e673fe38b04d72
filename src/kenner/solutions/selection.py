"""Picks a ticket's problem and its fix from the sentences that were written."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from kenner.encoders.local import Encoders
from kenner.solutions import advice, roles
from kenner.solutions.dialogue import Dialogue
from kenner.solutions.entries import Lesson, Nothing
from kenner.solutions.exchanges import Exchange, Sentence, read
from kenner.text.terms import terms

_PROBLEM_CHARS, _FIX_CHARS = 320, 2000
_REPLY_MARKS = re.compile(r"\A(?:(?:re|aw|fwd?|wg): ?)+", re.I)


def select(dialogue: Dialogue, encoders: Encoders) -> Lesson | Nothing:
    exchanges = read(dialogue, encoders)
    opening = _opening(exchanges, encoders)
    if not (fix := dialogue.solution):
        if isinstance(found := advice.fix(exchanges, opening), Nothing):
            return found
        fix = _joined(found, _FIX_CHARS)
    subject = _subject(dialogue, encoders)
    clearest = sorted(opening, key=lambda one: -one.does("problem", "inquiry") * min(len(terms(one.text)), 8))[:1]
    wordings = [dialogue.problem, _joined(opening, _PROBLEM_CHARS), subject, _joined(clearest, _PROBLEM_CHARS)]
    if not (problems := list(dict.fromkeys(filter(None, wordings)))):
        return Nothing("it describes no problem")
    return Lesson(problems[0], fix, problems[1:])


def _subject(dialogue: Dialogue, encoders: Encoders) -> str:
    """Unless it says no more than "Urgent" or "Question"."""
    if dialogue.subject_is_an_excerpt or not (subject := _REPLY_MARKS.sub("", dialogue.subject[:_PROBLEM_CHARS])):
        return ""
    (odds,) = roles.judge(encoders, "customer", [subject], encoders.embed([subject]))
    return subject if odds["aside"] < 0.7 or len(terms(subject)) > 2 else ""


def _opening(exchanges: Sequence[Exchange], encoders: Encoders) -> list[Sentence]:
    """The sentences in which the customer first says what is wrong."""
    for exchange in exchanges:
        said = _without_instructions(exchange.customer, encoders)
        if any(_states(one) >= 0.4 and len(terms(one.text)) >= 2 for one in said):
            return [one for one in said if _states(one) >= 0.5 * max(map(_states, said))]
    return []


def _states(one: Sentence) -> float:
    """Before any advice, nothing can have failed or worked: what sounds so describes the problem."""
    stating = one.does("problem", "inquiry", "errand", "failed")
    return stating / (stating + one.does("aside"))


def _without_instructions(said: Sequence[Sentence], encoders: Encoders) -> list[Sentence]:
    """The problem is shown beside the fix, so a customer's own "do this" must not get in that way."""
    if not said:
        return []
    as_staff = roles.judge(encoders, "staff", [one.text for one in said], np.stack([one.meaning for one in said]))
    pairs = zip(said, as_staff, strict=True)
    return [one for one, odds in pairs if one.asks or odds["step"] < max(0.6, one.does("problem", "inquiry"))]


def _joined(chosen: Iterable[Sentence], most: int) -> str:
    whole = ""
    for text in dict.fromkeys(one.text for one in chosen):
        if whole and len(whole) + len(text) >= most:
            break
        inline = whole.endswith((".", "!", "?", ":")) and not text.startswith("```") and not text[0].isdigit()
        whole += (" " if inline else "\n") + text
    return whole.strip()[:most]
