"""With a language model, two related lessons become one. The model proposes, and code checks."""

import json
import logging
import re
import time

from pydantic import BaseModel

from kenner.errors import ModelFailed
from kenner.llm.analyst import Analyst
from kenner.text.literals import as_written
from kenner.text.packaged import packaged
from kenner.text.storable import storable

_WORDS = packaged(__package__, "condensing")
_LONGEST = 900  # characters of both: a lesson does not grow without end
_FAILURES, _PAUSE_SECONDS = 3, 300

logger = logging.getLogger(__name__)


class Condensed(BaseModel):
    note: str | None


class Condenser:
    def __init__(self, analyst: Analyst) -> None:
        self._analyst = analyst
        self._failures, self._paused_until = 0, 0.0

    def condense(self, kept: str, new: str) -> str | None:
        """None where both are to stay as they are, which is also so when the model fails."""
        if len(kept) + len(new) > _LONGEST or time.monotonic() < self._paused_until:
            return None
        prompt = json.dumps({"first": kept, "second": new}, ensure_ascii=False)
        try:
            answer = self._analyst.ask(
                _WORDS["instructions"],
                prompt,
                Condensed,
                lambda answer: fault(answer.note, kept, new),
            )
        except ModelFailed as error:
            logger.warning("Two notes were not condensed: %s", error)
            self._failures += 1
            if self._failures >= _FAILURES:  # or an import would wait for a dead provider at every note
                self._paused_until = time.monotonic() + _PAUSE_SECONDS
            return None
        self._failures = 0
        return " ".join(storable(answer.note or "").split()) or None


def fault(note: str | None, kept: str, new: str) -> str | None:
    if not note:
        return None
    sources = f"{kept}\n{new}"
    if lost := _not_in(note, sources):
        return str(_WORDS["lost"].format(literals=", ".join(lost)))
    if invented := _not_in(sources, note):
        return str(_WORDS["invented"].format(literals=", ".join(invented)))
    return str(_WORDS["long"]) if len(note) >= len(kept) + len(new) else None


def _not_in(text: str, other: str) -> list[str]:
    """The literals of `other` that `text` does not have, letter for letter."""
    return [one for one in as_written(other) if not re.search(rf"(?<![\w-]){re.escape(one)}(?![\w-])", text)]
