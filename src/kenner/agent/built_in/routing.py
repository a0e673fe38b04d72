"""Finds the tool that a message asks for, from the tool's name, description and examples."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import combinations

from kenner.agent.context import multilingual
from kenner.agent.tools.tool import Tool
from kenner.encoders.floats import Floats
from kenner.encoders.local import Encoders
from kenner.text.language import Language
from kenner.text.sentences import sentences
from kenner.text.terms import terms

_LIKELY, _SURE = 0.5, 0.7
_NAME_BONUS = 0.15
_OVERLAP = 0.85


@dataclass(frozen=True)
class Route:
    tool: Tool
    score: float

    @property
    def sure(self) -> bool:
        return self.score >= _SURE


class Routing:
    def __init__(self, encoders: Encoders) -> None:
        self._encoders = encoders
        self._vectors: dict[str, Floats] = {}

    def best(self, tools: Collection[Tool], text: str, vector: Floats, language: Language) -> Route | None:
        words = set(terms(text))
        routes = [Route(tool, self._score(tool, words, vector, language)) for tool in tools]
        return max((route for route in routes if route.score >= _LIKELY), key=lambda route: route.score, default=None)

    def overlapping(self, tools: Iterable[Tool]) -> list[tuple[str, str]]:
        """Pairs of tools that are described so alike that a model, or this router, will mix them up."""
        described = {tool.name: self._described(tool)[0] for tool in tools}
        return [(a, b) for a, b in combinations(described, 2) if described[a] @ described[b] >= _OVERLAP]

    def _score(self, tool: Tool, words: set[str], vector: Floats, language: Language) -> float:
        phrasings = self._described(tool)
        cosines = phrasings @ vector if language == "en" else multilingual(phrasings) @ multilingual(vector)
        name = set(terms(tool.name.replace("_", " ")))
        return float(cosines.max()) + _NAME_BONUS * len(name & words) / max(len(name), 1)

    def _described(self, tool: Tool) -> Floats:
        """The whole description first."""
        if tool.name not in self._vectors:
            texts = [tool.description, *sentences(tool.description), tool.name.replace("_", " "), *tool.examples]
            self._vectors[tool.name] = self._encoders.embed_examples(texts, "both")
        return self._vectors[tool.name]
