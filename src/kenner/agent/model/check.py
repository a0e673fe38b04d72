"""The last step of a turn: compares what a model says with what has happened, and with what it was given."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from kenner.agent.phrases import phrase
from kenner.agent.quotes import Quote
from kenner.agent.tools.tool import Tool
from kenner.agent.turn import Turn
from kenner.encoders.floats import Floats, multilingual
from kenner.encoders.local import Encoders
from kenner.meaning.examples import classify
from kenner.text.sentences import sentences
from kenner.text.terms import terms

_CLAIMS = 0.6
_QUOTED_TERMS, _QUOTED_SHARE = 3, 0.9
_TOLD_BY_A_RESULT, _NEAR_A_RESULT = 0.5, 0.6
_USED_TERMS, _USED_SHARE, _USED_COSINE = 3, 0.35, 0.7

_LINK = re.compile(
    r"(?:https?://|\bwww\.|\bmailto:)[^\s<>()\[\]\"'`*]+"
    r"|(?<![\w.@/-])(?:[\w.+-]{1,64}@)?(?:[\w-]{1,63}\.){1,8}(?:[a-z]{2,12}/[^\s<>()\[\]\"'`*]*|(?:com|org|net|io|de)\b)"
    r"|(?<![\w.+-])[\w.+-]{1,64}@(?:[\w-]{1,63}\.){1,8}[a-z]{2,12}"
    r"|(?<=\]\()[^\s()]+",
    re.IGNORECASE,
)
_CODE = re.compile(r"```[^\n`]*\n(.*?)(?:```|\Z)|`+([^`\n]+)`", re.DOTALL)
_FLAG_OR_PATH = re.compile(r"(?<![^\s(\"'])(?:--?[A-Za-z][\w-]*|[~.]?/[\w.-]+/[\w./-]*\w|[A-Z]:\\[\w\\.-]*\w)")
_WORD = re.compile(r"-{0,2}\w+")


@dataclass(frozen=True)
class Verdict:
    """On one sentence."""

    promises_a_person: bool = False
    invents_a_link: bool = False
    is_false: bool = False
    """It claims an action that no tool has taken, or gives a command that no source has."""


class Check:
    """For one turn. It reads the turn as it stands, so a tool that has run since counts."""

    def __init__(self, encoders: Encoders, turn: Turn, instructions: str) -> None:
        self._encoders, self._turn, self._instructions = encoders, turn, instructions
        self._claims: dict[str, tuple[dict[str, float], Floats]] = {}

    def passes(self, text: str) -> bool:
        """Whether these whole sentences may be shown before the rest is known."""
        return not any(one.is_false or one.invents_a_link for one in self._verdicts(sentences(text)))

    def corrected(self, text: str) -> str | None:
        """Without invented links, or None where it cannot stand. A promised person is made true, by a hand-over."""
        said = sentences(text)
        verdicts = self._verdicts(said)
        if any(one.is_false for one in verdicts):
            return None
        if any(one.promises_a_person for one in verdicts):
            self._turn.handoff = True
        invented = [n for n, one in enumerate(verdicts) if one.invents_a_link]
        for n in invented:
            lead_in = rf"(?:{re.escape(said[n - 1])}\s*)?" if n and said[n - 1].endswith(":") else ""
            text = re.sub(rf"{lead_in}{re.escape(said[n])}[ \t]*", "", text, count=1)
        if not invented:
            return text
        return re.sub(r"\n{3,}", "\n\n", text).strip() if terms(text) else None

    def used(self, text: str) -> list[Quote]:
        """The passages that the reply draws on, as sure, and then those that it leaves and search is sure of."""
        if not (given := self._turn.given):
            return []
        links = set(map(_bare, _LINK.findall(text)))
        said = set(terms(text)) - set(terms(self._turn.text))
        shared = [len(said.intersection(terms(one.text))) for one in given]
        drawn_on = [one for one in given if one.solution.url and _bare(one.solution.url) in links]
        best = int(np.argmax(shared))
        if not drawn_on and shared[best] >= max(min(_USED_TERMS, len(said)), _USED_SHARE * len(said), 1):
            drawn_on = [given[best]]
        elif not drawn_on and given[0].sure:  # in other words, or in another language
            reply, passage = self._encoders.embed([text, given[0].text])
            drawn_on = given[:1] if reply @ passage >= _USED_COSINE else []
        left = [replace(one, sure=False) for one in given if one.sure and one not in drawn_on]
        return [*(replace(one, sure=True) for one in drawn_on), *([] if self._turn.handoff else left)]

    def _verdicts(self, said: Sequence[str]) -> list[Verdict]:
        if fresh := [one for one in dict.fromkeys(said) if one not in self._claims]:
            vectors = self._encoders.embed(fresh, "both")
            chances = classify(self._encoders, "claims", fresh, vectors)
            self._claims.update(zip(fresh, zip(chances, vectors, strict=True), strict=True))
        known = _Known([self._instructions, *self._sources()], [one.text for one in self._turn.given])
        return [self._verdict(one, known) for one in said]

    def _verdict(self, sentence: str, known: "_Known") -> Verdict:
        chances, vector = self._claims[sentence]
        claims = 1 - chances["other"] >= _CLAIMS and not known.quotes(sentence)
        person = claims and chances["hands_over"] >= chances["acted"]
        false = claims and not person and not self._happened(sentence, vector)
        invented = any(not known.has_link(link) for link in _LINK.findall(sentence))
        return Verdict(person, invented, false or any(not known.has_command(one) for one in _commands(sentence)))

    def _happened(self, claim: str, vector: Floats) -> bool:
        """A write that ran bears out any claim that is not about another. A read bears out only what it returned."""
        turn, said = self._turn, {term for term in terms(claim) if term.isalpha()}
        done = [one for one in turn.outcomes if one.status == "done" and one.tool != "search_solutions"]
        ran = {one.tool for one in done} | turn.so_far.ran

        def nearness(tool: Tool) -> int:
            return len(said.intersection(terms(f"{tool.name} {tool.title}")))

        writes = [tool for tool in turn.tools.values() if tool.confirm]
        undone = max((nearness(tool) for tool in writes if tool.name not in ran), default=0)
        just_now = {one.tool for one in done}
        if any(nearness(tool) >= max(undone, tool.name not in just_now) for tool in writes if tool.name in ran):
            return True
        only_done = said <= set(terms(phrase(turn.language, "done"))) and not turn.proposals
        if done and not undone and (only_done or "remember_preference" in just_now):
            return True
        told = [f"{one.tool} {one.arguments} {one.text}" for one in done]
        told += [one.text for one in turn.earlier if one.role == "staff"][-1:]
        told += [f"{turn.tools[name].title}" for name in just_now & turn.tools.keys() if not turn.tools[name].confirm]
        covered = len(said.intersection(terms(" ".join(told))))
        if not told or covered < undone:
            return False
        if covered > _TOLD_BY_A_RESULT * len(said):
            return True
        return not undone and bool((self._encoders.embed(told) @ multilingual(vector)).max() >= _NEAR_A_RESULT)

    def _sources(self) -> Iterator[str]:
        turn = self._turn
        yield from (one.for_a_model for one in turn.given)
        yield from (fact.text for fact in turn.facts)
        yield from (f"{one.arguments if one.status == 'done' else ''} {one.text}" for one in turn.outcomes)
        yield from (f"{tool.description} {tool.schema}" for tool in turn.tools.values())
        yield from (f"{one.text} {one.details.get('cards', '')}" for one in turn.earlier)
        yield f"{turn.text} {turn.customer.profile}"


@dataclass(frozen=True)
class _Known:
    """All that the model could have read."""

    texts: Sequence[str]
    passages: Sequence[str]

    @cached_property
    def _links(self) -> set[str]:
        return {_bare(link) for text in self.texts for link in _LINK.findall(text)}

    @cached_property
    def _words(self) -> str:
        return f" {' '.join(_WORD.findall(' '.join(self.texts).casefold()))} "

    def has_link(self, link: str) -> bool:
        """A known page's site is known too."""
        wanted = _bare(link)
        return any(wanted in (known, known.partition("/")[0], known.partition("@")[2]) for known in self._links)

    def has_command(self, command: str) -> bool:
        """It begins as one in a source does, and a value that was filled in comes from somewhere too."""
        words = _WORD.findall(command.casefold())
        return f" {' '.join(words[:2])} " in self._words and all(f" {word} " in self._words for word in words)

    def quotes(self, sentence: str) -> bool:
        """A manual's "Your account is now closed" is no claim."""
        said = set(terms(sentence))
        written = (set(terms(one)) for passage in self.passages for one in sentences(passage))
        return len(said) >= _QUOTED_TERMS and any(len(said & one) >= _QUOTED_SHARE * len(said | one) for one in written)


def _bare(link: str) -> str:
    return re.sub(r"^(?:https?://|mailto:)?(?:www\.)?", "", link.casefold().partition("#")[0]).rstrip("/.,;:!?")


def _commands(sentence: str) -> list[str]:
    """Lines of code, and flags and paths outside it. One plain word in backticks is only emphasis."""
    plain = _LINK.sub(" ", sentence)
    lines = (line.strip() for found in _CODE.findall(plain) for line in "".join(found).splitlines())
    worded = ((line, " ".join(_WORD.findall(line))) for line in lines if not line.startswith("#"))
    code = [line for line, words in worded if words and not words.isalpha()]
    return code + _FLAG_OR_PATH.findall(_CODE.sub(" ", plain))
