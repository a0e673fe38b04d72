"""Has a language model find the facts and say which known ones they outdate. Code checks each against the message."""

import json
import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel

from kenner.encoders.local import Encoders
from kenner.errors import ModelFailed
from kenner.llm.analyst import Analyst
from kenner.logs import log_failure
from kenner.meaning.statements import statement
from kenner.meaning.words import bare
from kenner.memory.facts import clauses
from kenner.memory.facts.clauses import Clause
from kenner.memory.facts.extraction import LIKELY, LONGEST_CHARS, TRACE, Kind, Told, doings, is_barred, lasting
from kenner.text.literals import lacking
from kenner.text.opposites import is_negated
from kenner.text.packaged import packaged
from kenner.text.terms import terms

_PROMPTS = packaged(__package__, "prompts")
_SURE, _FEWEST_WORDS = 0.75, 3

logger = logging.getLogger(__name__)


class Proposed(BaseModel):
    message: int
    quote: str
    statement: str
    kind: Literal["fact", "style", "ended"]
    replaces: list[int] = []


class Findings(BaseModel):
    facts: list[Proposed]


class ModelReader:
    def __init__(self, analyst: Analyst, encoders: Encoders, third_persons: bool) -> None:
        self._analyst, self._encoders, self._third_persons = analyst, encoders, third_persons
        self._instructions = _PROMPTS["instructions"].format(**_PROMPTS["named" if third_persons else "customer"])

    def told(self, messages: Sequence[list[Clause]], local: list[list[Told]], known: Sequence[str]) -> list[list[Told]]:
        """One question for all messages that may hold something. If the model fails, the `local` reading stands."""
        asked = [
            n for n, one in enumerate(messages) if any(lasting(part, self._third_persons) >= TRACE for part in one)
        ]
        if not asked:
            return local
        try:
            proposals = self._ask([_text(messages[n]) for n in asked], known)
        except ModelFailed as error:
            log_failure(logger, "The model found no usable facts, so the local encoders read these messages", error)
            return local
        found: list[list[Told]] = [[] for _ in messages]
        for one in proposals:
            n, outdated = asked[one.message - 1], [known[at - 1] for at in one.replaces if 0 < at <= len(known)]
            found[n] += borne_out(self._encoders, one.statement, messages[n], self._third_persons, one.kind, outdated)
        return [some + _overlooked(ours, some) for ours, some in zip(local, found, strict=True)]

    def _ask(self, messages: Sequence[str], known: Sequence[str]) -> list[Proposed]:
        def sound(found: Findings) -> list[Proposed]:
            numbered = (one for one in found.facts if 0 < one.message <= len(messages))
            return [one for one in numbered if _quotes(one.quote, messages[one.message - 1])]

        def fault(found: Findings) -> str | None:
            return _PROMPTS["ungrounded"] if 2 * len(sound(found)) < len(found.facts) else None

        lines = [
            {name: n, "text": text}
            for name, texts in (("known", known), ("message", messages))
            for n, text in enumerate(texts, 1)
        ]
        prompt = "\n".join(json.dumps(line, ensure_ascii=False) for line in lines)
        return sound(self._analyst.ask(self._instructions, prompt, Findings, fault))


def borne_out(
    encoders: Encoders,
    text: str,
    message: Sequence[Clause],
    third_persons: bool,
    kind: str = "fact",
    outdated: Sequence[str] = (),
) -> list[Told]:
    """A model's wording, if the message bears it out and it is no order. `outdated` facts may lend it their words."""
    if not message or not (wanted := set(terms(text))) or len(text) > LONGEST_CHARS:
        return []
    source = max(message, key=lambda one: len(wanted.intersection(terms(one.words.text))))
    sources = " ".join([*(one.words.text for one in message if one.sentence == source.sentence), *outdated])
    invented = wanted.difference(terms(sources))
    if lacking(text, sources) or 2 * len(invented) > len(wanted) or wanted.isdisjoint(terms(source.words.text)):
        return []
    # Small models take a problem for a fact.
    if lasting(source, third_persons) < TRACE or source.does("business", "forget") >= LIKELY:
        return []
    if is_barred(source, message, third_persons) or len(source.words.text) > LONGEST_CHARS:
        return []
    said = statement(encoders, source.words, doings(source, message)).without_asides()
    former = said.keys_of(*said.runs("former"))
    if kind == "ended" or source.does("ended") >= _SURE:
        return [Told(said, "update", outdated, former)]
    if is_negated(text) != is_negated(source.words.text) and not said.runs("former"):
        return []
    kept: Kind = "style" if source.does("style") > (TRACE if kind == "style" else source.does("fact")) else "fact"
    # Where the model has added words, or left only a keyword, the writer's own wording is kept.
    if invented or len(text.split()) < _FEWEST_WORDS:
        return [Told(said, "update" if source.does("leans", "hint") >= LIKELY else kept, outdated, former)]
    return _as_worded(encoders, text, Told(said, kept, outdated, former), third_persons)


def _as_worded(encoders: Encoders, text: str, own: Told, third_persons: bool) -> list[Told]:
    (parts,) = clauses.read(encoders, [text])
    if not parts or any(is_barred(one, parts, third_persons) for one in parts):
        return []
    whole = sum((one.words for one in parts[1:]), parts[0].words)
    does = own.statement.does | {"fact": 1.0, "leans": 0.0, "hint": 0.0}
    return [replace(own, statement=statement(encoders, whole, does).without_asides())]


def _overlooked(local: Sequence[Told], found: Sequence[Told]) -> list[Told]:
    """What the local reading is sure of, or takes for a change, and the model left out, as small models do."""
    covered = {term for one in found for term in terms(one.statement.text)}

    def is_new(one: Told) -> bool:
        said = one.statement
        named = [said.said(run) for role in ("value", "former") for run in said.runs(role)]
        return not covered.issuperset(terms(" ".join(named) or said.text))

    return [one for one in local if (one.kind != "fact" or one.statement.does["fact"] >= _SURE) and is_new(one)]


def _quotes(quote: str, message: str) -> bool:
    quoted, said = (" ".join(filter(None, map(bare, text.split()))) for text in (quote, message))
    return bool(quoted) and f" {quoted} " in f" {said} "


def _text(message: Sequence[Clause]) -> str:
    return " ".join(one.words.text for one in message)
