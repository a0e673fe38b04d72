"""Whether two notes say the same."""

from typing import Literal

from kenner.encoders.local import Encoders
from kenner.meaning.relation import relations, repeats, says_more
from kenner.meaning.statements import Statement, advice

CANDIDATE = 0.6
"""Notes whose cosine is lower are never the same."""
NEIGHBOURS = 8
"""How many of the nearest notes a new one is compared with."""

_READ_CHARS = 1000


class Sameness:
    """Reads each note once. That is slow: compare them outside a transaction first."""

    def __init__(self, encoders: Encoders) -> None:
        self._encoders = encoders
        self._read: dict[str, Statement] = {}

    def of(self, old: str, new: str) -> Literal["same", "narrower"] | None:
        """`narrower` where the new one has all the literals of the old, and says more."""
        if old == new:
            return "same"
        unread = [text for text in (old, new) if text not in self._read]
        self._read.update(
            zip(unread, advice(self._encoders, [text[:_READ_CHARS] for text in unread]) if unread else (), strict=True)
        )
        (how,) = relations([self._read[old]], self._read[new], "advice")
        if not repeats(self._read[old], self._read[new], how):
            return None
        before, after = self._read[old], self._read[new]
        fuller = not says_more(before, after) and (says_more(after, before) or how["narrower"] > how["same"])
        return "narrower" if fuller else "same"
