"""Has a language model find the facts, and checks each one that it proposes against the message."""

import json
import logging
from collections.abc import Sequence

from pydantic import BaseModel

from kenner.encoders.local import Encoders
from kenner.errors import ModelFailed
from kenner.llm.analyst import Analyst
from kenner.logs import log_failure
from kenner.memory.facts.clauses import tidy
from kenner.memory.facts.extraction import Clause, Reading, Statement, statement, statements
from kenner.memory.facts.screening import LONGEST_CHARS, Kind, can_end, forbidden, lasting
from kenner.memory.facts.speech import speech
from kenner.memory.facts.statements import missing, take_apart, terms_in
from kenner.memory.facts.vocabulary import data, tokens

_WORTH_ASKING, _SURELY_NOT = 0.1, 0.9
_MESSAGE_CHARS = 2000

logger = logging.getLogger(__name__)


class Proposed(BaseModel):
    message: int
    quote: str
    statement: str
    kind: Kind


class Findings(BaseModel):
    facts: list[Proposed]


class ModelReader:
    def __init__(self, analyst: Analyst, encoders: Encoders, third_persons: bool) -> None:
        self._analyst, self._encoders, self._third_persons = analyst, encoders, third_persons
        prompts = data("phrases")["model"]
        self._instructions = prompts["instructions"].format(**prompts["named" if third_persons else "customer"])

    def statements(self, readings: Sequence[Reading]) -> list[list[Statement]]:
        """One question for all the messages that may hold something. If the model fails, they are read locally."""
        asked = [n for n, reading in enumerate(readings) if self._promising(reading)]
        found: list[list[Statement]] = [[] for _ in readings]
        if not asked:
            return found
        try:
            proposals = self._ask({number: _text(readings[n]) for number, n in enumerate(asked, 1)})
        except ModelFailed as error:
            log_failure(logger, "The model found no usable facts, so the local encoders read these messages", error)
            return [statements(reading, self._third_persons) for reading in readings]
        for one in proposals:
            n = asked[one.message - 1]
            found[n] += vetted(self._encoders, one.statement, one.kind, readings[n], self._third_persons)
        return found

    def _promising(self, reading: Reading) -> bool:
        return any(lasting(one.chances, self._third_persons) >= _WORTH_ASKING for part in reading for one in part)

    def _ask(self, messages: dict[int, str]) -> list[Proposed]:
        def sound(found: Findings) -> list[Proposed]:
            return [one for one in found.facts if _quotes(one, messages.get(one.message, ""))]

        def fault(found: Findings) -> str | None:
            return data("phrases")["model"]["ungrounded"] if 2 * len(sound(found)) < len(found.facts) else None

        prompt = "\n".join(json.dumps({"message": n, "text": text}, ensure_ascii=False) for n, text in messages.items())
        return sound(self._analyst.ask(self._instructions, prompt, Findings, fault))


def vetted(encoders: Encoders, text: str, kind: Kind | None, reading: Reading, third_persons: bool) -> list[Statement]:
    """A model's wording as a statement, if the message bears it out and it is no order. Else nothing."""
    text = tidy(" ".join(text.split()))
    source = _source(text, reading)
    if source is None or len(text) > LONGEST_CHARS:
        return []
    clause, sentence = source
    vectors = encoders.embed([text])
    (chances,) = speech(encoders).of([text], vectors)
    if kind == "ended":
        return [statement(text, vectors[0], kind, sentence)] if can_end(clause.text) else []
    if forbidden(text, chances) or forbidden(clause.text, clause.chances) or _contradicts(text, clause):
        return []
    if 1 - lasting(clause.chances, third_persons) > _SURELY_NOT:
        return []
    return [statement(text, vectors[0], kind or ("style" if chances["style"] > chances["fact"] else "fact"), sentence)]


def _source(text: str, reading: Reading) -> tuple[Clause, str] | None:
    """The clause that says the same, and its sentence. It must hold every literal, and most other words."""
    parts = take_apart(text)
    places = [(clause, " ".join(one.text for one in sentence)) for sentence in reading for clause in sentence]
    if not places or not parts.terms:
        return None
    clause, sentence = min(places, key=lambda place: len(missing(parts.terms, terms_in(place[0].text))))
    invented = missing(parts.terms, terms_in(sentence) | take_apart(sentence).terms)
    sound = not invented & (parts.values | parts.numbers) and 2 * len(invented) <= len(parts.terms)
    return (clause, sentence) if sound else None


def _contradicts(text: str, clause: Clause) -> bool:
    return take_apart(text).negated != take_apart(clause.text).negated


def _quotes(proposed: Proposed, message: str) -> bool:
    quote = " ".join(tokens(proposed.quote))
    return bool(quote) and f" {quote} " in f" {' '.join(tokens(message))} "


def _text(reading: Reading) -> str:
    return " ".join(", ".join(clause.text for clause in sentence) + "." for sentence in reading)[:_MESSAGE_CHARS]
