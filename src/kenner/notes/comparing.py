"""How a new note stands to one that is kept."""

from collections.abc import Iterable
from typing import NamedTuple

from kenner.encoders.local import Encoders
from kenner.meaning.relation import relations, repeats, says_more
from kenner.meaning.statements import Statement, advice
from kenner.notes.events import Relation
from kenner.text.literals import lacking
from kenner.text.opposites import denied
from kenner.text.terms import terms

NEIGHBOURS = 5
"""How many of the nearest notes a new one is compared with."""

# Cosines: from which a note may be reversed by one that says so, may be repeated, and may be contradicted.
_REVERSIBLE, _CANDIDATE, _ALIKE = 0.5, 0.6, 0.7
_PERHAPS, _LIKELY, _PROBABLY, _READ_CHARS = 0.25, 0.5, 0.7, 1000

_HINTED, _SURELY, _SHARED_START = 0.15, 0.95, 6


class Wording(NamedTuple):
    text: str
    when: str = ""
    """The headings that forbid or restrict it."""
    reverses: bool = False
    """It may say that it changes an earlier note."""

    @property
    def least_cosine(self) -> float:
        return _REVERSIBLE if self.reverses else _CANDIDATE


def worth_comparing(old: Wording, new: Wording, cosine: float) -> bool:
    """Most neighbours are plainly about something else, which spares reading them."""
    if cosine < new.least_cosine or (old.when and new.when and set(terms(old.when)).isdisjoint(terms(new.when))):
        return False
    return new.reverses or cosine >= _ALIKE or not (lacking(old.text, new.text) and lacking(new.text, old.text))


def _name_siblings(old: str, new: str) -> bool:
    """`orders.in` and `orders.out`: the change may be to that name, or to another thing of that name."""
    ours, theirs = ([one for one in lacking(*pair) if not one[0].isdigit()] for pair in ((old, new), (new, old)))
    return any(one[:_SHARED_START] == other[:_SHARED_START] for one in ours for other in theirs)


class Comparer:
    """Reads each note once. That is slow: `read` them outside a transaction first."""

    def __init__(self, encoders: Encoders) -> None:
        self._encoders = encoders
        self._read: dict[str, Statement] = {}

    def read(self, texts: Iterable[str]) -> None:
        if unread := [text for text in dict.fromkeys(texts) if text not in self._read]:
            self._read.update(zip(unread, advice(self._encoders, [text[:_READ_CHARS] for text in unread]), strict=True))

    def relation(self, old: Wording, new: Wording) -> Relation:
        """`narrower` where the new one says all that the old does and more, so that a merge loses nothing."""
        if old.text == new.text:
            return "same"
        self.read([old.text, new.text])
        before, after = self._read[old.text], self._read[new.text]
        (how,) = relations([before], after, "advice")
        alike = set(terms(old.when)) == set(terms(new.when))
        announced = after.does["changed"] >= (_HINTED if how["replaces"] >= _SURELY else _LIKELY)
        turns = announced and before.does["changed"] < _LIKELY
        if (
            alike
            and not (turns and how["replaces"] >= _PERHAPS)
            and max(len(old.text), len(new.text)) <= _READ_CHARS
            and repeats(before, after, how)
        ):
            fuller = not says_more(before, after) and (says_more(after, before) or how["narrower"] > how["same"])
            return "narrower" if fuller else "same"
        against = how["replaces"] + how["opposite"] if alike or not (old.when and new.when) else 0
        if announced and against >= (_PERHAPS if how["same"] > how["beside"] else _LIKELY):
            return "conflicts" if _name_siblings(old.text, new.text) else "replaces"
        # "Use A", and the same sentence with "B, not A".
        denies = alike and denied(new.text, old.text) and set(terms(old.text)) <= set(terms(new.text))
        return "conflicts" if denies or against >= _PROBABLY else "beside"
