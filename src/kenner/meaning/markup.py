"""Reads the annotated examples in the languages' folders. docs/languages.md describes their markup."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from kenner.text.language import having, text_of

Role = Literal["value", "former", "aside", "when", "other"]

_ROLES: dict[str, Role] = {"[": "value", "<": "former", "{": "aside", "((": "when"}
_MARK = re.compile(r"(\(\(|\)\)|[\[\]<>{}])")


@dataclass(frozen=True)
class MarkedClause:
    kind: str
    manner: str
    words: list[str]
    roles: list[Role]

    @property
    def text(self) -> str:
        return " ".join(self.words)


@dataclass(frozen=True)
class MarkedSentence:
    by_staff: bool
    label: str
    in_the_fix: bool
    text: str


@dataclass(frozen=True)
class MarkedTicket:
    subject: str
    sentences: list[MarkedSentence]


def messages() -> list[list[MarkedClause]]:
    return [[_clause(one) for one in line.split(" | ")] for line in _lines("messages.txt")]


def tickets() -> list[MarkedTicket]:
    found = []
    for line in _lines("tickets.txt"):
        if line.startswith("# "):
            found.append(MarkedTicket(line[2:], []))
            continue
        label, _, text = line[2:].partition(": ")
        found[-1].sentences.append(MarkedSentence(line[0] == "S", label.rstrip("+"), label.endswith("+"), text))
    return found


def _lines(file: str) -> Iterator[str]:
    lines = (line for language in having(file) for line in text_of(language, file).splitlines())
    return (line for line in lines if line.strip() and not line.startswith(";"))


def _clause(marked: str) -> MarkedClause:
    label, _, text = marked.partition(": ")
    kind, _, manner = label.partition("+")
    words: list[str] = []
    roles: list[Role] = []
    within: Role = "other"
    for word in text.split():
        seen = []
        for piece in filter(None, _MARK.split(word)):
            if _MARK.fullmatch(piece):
                within = _ROLES.get(piece, "other")
            else:
                seen.append(within)
        if bare := _MARK.sub("", word):
            words.append(bare)
            roles.append(min(seen, key=[*_ROLES.values(), "other"].index))
    return MarkedClause(kind, manner or "plain", words, roles)
