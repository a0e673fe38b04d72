"""Gives each tool its odds of being what a message wants, on the scale on which articles have theirs."""

import math
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import combinations

from kenner.agent.built_in.arguments import named_values, takes_an_id
from kenner.agent.tools.tool import Tool
from kenner.encoders.floats import Floats, multilingual, unit
from kenner.encoders.local import Encoders
from kenner.meaning.weights import Features, log_odds, softened_log
from kenner.solutions.questions import Question
from kenner.text.sentences import sentences
from kenner.text.terms import terms

_OVERLAP, _LEAST_COSINE = 0.85, 0.2


@dataclass(frozen=True)
class Route:
    tool: Tool
    odds: float


@dataclass(frozen=True)
class _Profile:
    vectors: Floats
    """Of the ways to ask for a tool, the whole description first."""
    words: frozenset[str]


class Routing:
    def __init__(self, encoders: Encoders) -> None:
        self._encoders = encoders
        self._profiles: dict[tuple[str, str], _Profile] = {}

    def rank(self, tools: Collection[Tool], question: Question, last: str | None) -> list[Route]:
        """Best first. `last` is the tool that the last reply used."""
        routes = (Route(tool, math.exp(log_odds("tool", one))) for tool, one in self.measure(tools, question, last))
        return sorted(routes, key=lambda route: -route.odds)

    def measure(self, tools: Collection[Tool], question: Question, last: str | None) -> list[tuple[Tool, Features]]:
        """Where the message names an id of a form that one tool takes, those that need another kind are left out."""
        words = {word for word in terms(question.text) if word.isalpha()}
        users = Counter(word for tool in tools for word in self._profile(tool).words & words)
        named = {tool.name: named_values(tool.schema, question.text) for tool in tools}
        nearness = {tool.name: self._nearness(tool, question) for tool in tools}
        leans = question.subject.leans if question.subject else 0.0
        found: list[tuple[Tool, Features]] = []
        for tool in tools:
            ids, choices = named[tool.name]
            if not ids and takes_an_id(tool.schema) and any(others for others, _ in named.values()):
                continue
            rivals = (one["all_phrasings"] for name, one in nearness.items() if name != tool.name)
            features = {
                "any": 1.0,
                "crowd": max([_LEAST_COSINE, *rivals]),
                "not_english": float(question.language != "en"),
                # A word that several tools use is divided among them.
                "own_words": sum(1 / users[word] for word in self._profile(tool).words & words) / max(len(words), 2),
                "names_an_id": float(ids > 0),
                "names_choices": float(choices),
                "again": leans * (ids + choices > 0 and tool.name == last),
            }
            found.append((tool, features | nearness[tool.name] | _by_act(tool, question)))
        return found

    def overlapping(self, tools: Iterable[Tool]) -> list[tuple[str, str]]:
        """Pairs of tools that are described so alike that a model, or this router, will mix them up."""
        described = {tool.name: self._profile(tool).vectors[0] for tool in tools}
        return [(a, b) for a, b in combinations(described, 2) if described[a] @ described[b] >= _OVERLAP]

    def _nearness(self, tool: Tool, question: Question) -> dict[str, float]:
        ways, asked = self._profile(tool).vectors, question.vector
        if question.language != "en":
            ways, asked = multilingual(ways), multilingual(asked)
        return {
            "all_phrasings": float(unit(ways.mean(axis=0)) @ asked),
            "nearest_phrasing": float((ways @ asked).max()),
        }

    def _profile(self, tool: Tool) -> _Profile:
        if (key := (tool.name, tool.description)) not in self._profiles:
            asked = [*sentences(tool.description), tool.name.replace("_", " "), *tool.examples, *tool.titles]
            vectors = self._encoders.embed_examples([tool.description, *asked], "both")
            self._profiles[key] = _Profile(vectors, frozenset(terms(" ".join(asked))))
        return self._profiles[key]


def _by_act(tool: Tool, question: Question) -> dict[str, float]:
    if tool.confirm:
        return {"writes": 1.0, "write_requested": softened_log(question.chance("requests", "corrects"))}
    return {
        "read_checked": softened_log(question.chance("checks", "about_me")),
        "read_sought": softened_log(question.chance("checks", "about_me", "requests", "asks", "reports")),
    }
