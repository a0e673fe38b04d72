"""The configured topics, and which of them a note belongs to."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from kenner.encoders.floats import Floats, unit
from kenner.encoders.local import Encoders
from kenner.errors import InvalidInput, Misconfigured
from kenner.notes.judge import SPACE, examples
from kenner.text.terms import terms

_MOST = 50
_NAMED = 0.15  # what it adds to a cosine that a note, or its heading, names the topic


class Topics:
    def __init__(self, setting: str, encoders: Encoders) -> None:
        self._encoders = encoders
        self.names = list(dict.fromkeys(_slug(name) for name in setting.split(",") if name.strip()))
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
        named = [not words.isdisjoint(terms(name.split("-")[0])) for name in self.names]
        return self.names[int(np.argmax(self._centres @ vector + _NAMED * np.array(named)))]

    @cached_property
    def _centres(self) -> Floats:
        """A default topic is known by its examples. Any other has only its name, put as notes might put it."""
        known = examples()
        centres = []
        for name in self.names:
            if name in known and name not in ("facts", "task_log"):
                vectors = self._encoders.embed_examples(known[name], SPACE)
            else:
                words = name.replace("-", " ")
                vectors = self._encoders.embed([words, f"A lesson about {words} in this codebase"], SPACE)
            centres.append(vectors.mean(axis=0))
        return unit(np.array(centres))


def _slug(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", name.lower()))
