"""Whether two notes say the same."""

from dataclasses import replace
from typing import Literal

from kenner.encoders.local import Encoders
from kenner.meaning.relation import differ_in_the_letter, relations
from kenner.meaning.statements import Statement, statements
from kenner.text.literals import lacking

CANDIDATE = 0.64
"""Notes whose cosine is lower are never the same."""
NEIGHBOURS = 8
"""How many of the nearest notes a new one is compared with."""

_LIKELY, _READ_CHARS = 0.5, 1000


class Sameness:
    """Reads each note once. That is slow: compare them outside a transaction first."""

    def __init__(self, encoders: Encoders) -> None:
        self._encoders = encoders
        self._read: dict[str, Statement] = {}

    def of(self, old: str, new: str) -> Literal["same", "narrower"] | None:
        """`narrower` where the new one has all the literals of the old, and says more."""
        if old == new:
            return "same"
        if differ_in_the_letter(old, new):
            return None
        unread = [text for text in (old, new) if text not in self._read]
        self._read.update(zip(unread, statements(self._encoders, [text[:_READ_CHARS] for text in unread]), strict=True))
        (how,) = relations([self._read[old]], replace(self._read[new], does={"advice": 1.0}))
        if how["same"] + how["narrower"] < _LIKELY:
            return None
        return "narrower" if not lacking(old, new) and (lacking(new, old) or how["narrower"] > how["same"]) else "same"
