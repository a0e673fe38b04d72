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
from kenner.memory.facts.extraction import Clause, Reading, Statement, credible, endings, joined, statement, statements
from kenner.memory.facts.screening import LIKELY, LONGEST_CHARS, POSSIBLE, SURE, Kind, forbidden, lasting
from kenner.memory.facts.speech import speech
from kenner.memory.facts.statements import missing, take_apart, terms_in
from kenner.memory.facts.vocabulary import data, tokens

_WORTH_ASKING, _FEWEST_WORDS = 0.1, 3
_MESSAGE_CHARS = 4000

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
        return [some + _overlooked(one, some, self._third_persons) for one, some in zip(readings, found, strict=True)]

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
    if len(text) > LONGEST_CHARS or (source := _source(text, reading)) is None:
        return []
    clause, sentence = source
    if lasting(clause.chances, third_persons) < _WORTH_ASKING or len(clause.text) > LONGEST_CHARS:
        return []
    if clause.chances["business"] > POSSIBLE:  # small models take a problem for a fact
        return []
    if clause.chances["ended"] > (_WORTH_ASKING if kind == "ended" else LIKELY):
        return list(endings(clause, None, joined(sentence)))
    if clause not in credible(sentence, third_persons) or take_apart(text).negated != take_apart(clause.text).negated:
        return []
    # Where the model has added words, or left only a keyword, the writer's own wording is kept.
    own = len(text.split()) < _FEWEST_WORDS or missing(terms_in(text), terms_in(joined(sentence)))
    standing = clause.chances["style"] > (POSSIBLE if kind == "style" else clause.chances["fact"])
    return _worded(encoders, clause.text if own else text, "style" if standing else "fact", sentence)


def _worded(encoders: Encoders, text: str, kind: Kind, sentence: list[Clause]) -> list[Statement]:
    vectors = encoders.embed([text])
    (chances,) = speech(encoders).of([text], vectors)
    return [] if forbidden(text, chances) else [statement(text, vectors[0], kind, joined(sentence))]


def _source(text: str, reading: Reading) -> tuple[Clause, list[Clause]] | None:
    """The clause that says the same, and its sentence, which must hold every literal and half of the other words."""
    parts = take_apart(text)
    places = [(clause, sentence) for sentence in reading for clause in sentence]
    if not places or not parts.terms:
        return None
    clause, sentence = min(places, key=lambda place: len(missing(parts.terms, take_apart(place[0].text).terms)))
    invented = missing(parts.terms, take_apart(joined(sentence)).terms)
    literals = parts.numbers | {word.term for word in parts.words if word.named}
    return (clause, sentence) if not invented & literals and 2 * len(invented) <= len(parts.terms) else None


def _overlooked(reading: Reading, found: list[Statement], third_persons: bool) -> list[Statement]:
    """What the local classifier is sure of and the model left out, as small models do."""
    covered = frozenset(term for one in found for term in take_apart(one.text).terms)
    sure = {one.text.lower() for part in reading for one in part if lasting(one.chances, third_persons) >= SURE}
    local = (one for one in statements(reading, third_persons) if one.text.lower() in sure or one.cues.former)
    return [one for one in local if missing(take_apart(one.text).gist, covered)]


def _quotes(proposed: Proposed, message: str) -> bool:
    quote = " ".join(tokens(proposed.quote))
    return bool(quote) and f" {quote} " in f" {' '.join(tokens(message))} "


def _text(reading: Reading) -> str:
    return " ".join(f"{joined(sentence)}." for sentence in reading)[:_MESSAGE_CHARS]
