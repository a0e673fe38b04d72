"""Finds the tool that a message asks for, from the tool's name, description, examples and arguments."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import combinations

from kenner.agent.built_in.arguments import names_a_value
from kenner.agent.tools.tool import Tool
from kenner.encoders.floats import Floats, multilingual, unit
from kenner.encoders.local import Encoders
from kenner.text.language import Language
from kenner.text.sentences import sentences
from kenner.text.terms import terms

_LIKELY, _SURE = 0.44, 0.85
_WORDS_BONUS, _VALUE_BONUS = 0.6, 0.2
_ONE_PHRASING_DISCOUNT = 0.2
_OVERLAP = 0.85

# A description speaks about the customer, and a message does not.
_FRAME = re.compile(
    r"^use (?:it |this )?(?:only )?(?:when|if) (?:the|a) \w+ "
    r"(?:asks (?:about |for |to )?|wants (?:to )?|needs (?:to )?|would like (?:to )?)?",
    re.IGNORECASE,
)
_OWN_VOICE = {"they": "I", "their": "my", "your": "my", "them": "me", "you": "I"}
_REFUSAL = re.compile(
    r"(?:^|(?<=[,.;!]))\s?(?:please |but )?(?:do not|don['’]?t|no need to|(?:i|we) (?:do not|don['’]?t) (?:want|need)"
    r"|bitte (?:nichts?|keine?n?)|(?:ich will|ich möchte|wir wollen|wir möchten) (?:nichts?|keine?n?))\b"
    r"[^,.;!]*[,.;!]?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Route:
    tool: Tool
    score: float

    @property
    def sure(self) -> bool:
        return self.score >= _SURE


@dataclass(frozen=True)
class _Profile:
    vectors: Floats
    """Of the ways to ask for a tool, the whole description first."""
    words: frozenset[str]


class Routing:
    def __init__(self, encoders: Encoders) -> None:
        self._encoders = encoders
        self._profiles: dict[str, _Profile] = {}

    def best(self, tools: Collection[Tool], text: str, vector: Floats, language: Language) -> Route | None:
        if not tools or not (wanted := _REFUSAL.sub("", text).strip()):
            return None
        if wanted != text.strip():
            (vector,) = self._encoders.embed([wanted], "both")
        best = max(self._routes(tools, wanted, vector, language), key=lambda route: route.score)
        return best if best.score >= _LIKELY else None

    def overlapping(self, tools: Iterable[Tool]) -> list[tuple[str, str]]:
        """Pairs of tools that are described so alike that a model, or this router, will mix them up."""
        described = {tool.name: self._profile(tool).vectors[0] for tool in tools}
        return [(a, b) for a, b in combinations(described, 2) if described[a] @ described[b] >= _OVERLAP]

    def _routes(self, tools: Collection[Tool], text: str, vector: Floats, language: Language) -> Iterable[Route]:
        words = set(terms(text))
        users = Counter(word for tool in tools for word in self._profile(tool).words & words)
        for tool in tools:
            profile = self._profile(tool)
            ways, asked = (one if language == "en" else multilingual(one) for one in (profile.vectors, vector))
            # All phrasings together tell tools apart better than the nearest, which counts only when it is very near.
            meaning = max(float(unit(ways.mean(axis=0)) @ asked), float((ways @ asked).max()) - _ONE_PHRASING_DISCOUNT)
            # The share of the message's words that are this tool's. One that several tools use is divided among them.
            share = sum(1 / users[word] for word in profile.words & words) / max(len(words), 2)
            value = names_a_value(tool.schema, text)
            yield Route(tool, meaning + _WORDS_BONUS * share + _VALUE_BONUS * value)

    def _profile(self, tool: Tool) -> _Profile:
        if tool.name not in self._profiles:
            asked = [*map(_as_asked, sentences(tool.description)), tool.name.replace("_", " "), *tool.examples]
            vectors = self._encoders.embed_examples([tool.description, *asked], "both")
            self._profiles[tool.name] = _Profile(vectors, frozenset(terms(" ".join(asked))))
        return self._profiles[tool.name]


def _as_asked(sentence: str) -> str:
    return " ".join(_OWN_VOICE.get(word.lower(), word) for word in _FRAME.sub("", sentence).split())
