"""The configured topics, and which of them a note belongs to."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from kenner.encoders.floats import Floats
from kenner.encoders.local import Encoders
from kenner.errors import InvalidInput, Misconfigured
from kenner.notes.judge import SPACE
from kenner.text.packaged import labelled_lines, packaged
from kenner.text.terms import terms

_MOST = 50
_NAMED = 1.5  # in standard deviations: what it adds that a note, or its heading, names the topic
_BROADEST, _CLEAR = "code-quality", 0.5  # where a note goes that is near no topic, as most facts about the code are


class Topics:
    """`setting` is names between commas, each of which may be followed by a colon and some words about it."""

    def __init__(self, setting: str, encoders: Encoders) -> None:
        self._encoders = encoders
        parts = [part.partition(":") for part in setting.split(",") if part.strip()]
        self._about = {_slug(name): about.strip() for name, _, about in parts}
        self.names = list(self._about)
        # A topic's name is that of its file, beside MEMORY.md.
        if not 0 < len(self.names) <= _MOST or not all(0 < len(name) <= 60 and name != "memory" for name in self.names):
            raise Misconfigured(
                f"KENNER_TOPICS must be 1 to {_MOST} names of up to 60 letters, separated by commas, and not 'memory'."
            )

    def named(self, name: str) -> str:
        if (slug := _slug(name)) not in self.names:
            raise InvalidInput(f"There is no such topic. The topics are {', '.join(self.names)}.")
        return slug

    def of(self, text: str, context: Sequence[str], vector: Floats) -> str:
        words = set(terms(" ".join([text, *context[-2:]])))
        named = [not words.isdisjoint(terms(f"{name.split('-')[0]} {about}")) for name, about in self._about.items()]
        centres, usual, spread = self._scales
        scores = (centres @ vector - usual) / spread + _NAMED * np.array(named)
        return _BROADEST if scores.max() < _CLEAR and _BROADEST in self.names else self.names[int(np.argmax(scores))]

    @cached_property
    def _scales(self) -> tuple[Floats, Floats, Floats]:
        """Each topic's centre, and how near any note is to it: a name alone is further from all than examples are."""
        texts, groups = labelled_lines(packaged(__package__, "topics"))
        vectors, of_group = self._encoders.embed_examples(texts, SPACE), np.array(groups)
        centres = np.array(
            [
                vectors[of_group == name].mean(axis=0)
                if name in groups and not about
                else self._encoders.embed([f"{name.replace('-', ' ')} {about}"], SPACE)[0]
                for name, about in self._about.items()
            ]
        )
        nearness = vectors @ centres.T
        return centres, nearness.mean(axis=0), nearness.std(axis=0)


def _slug(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", name.lower()))
