"""Picks from a message's clauses those that bear on memory, and words each as it would be kept."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from kenner.encoders.local import Encoders
from kenner.meaning import kinds
from kenner.meaning.classifier import Chances
from kenner.meaning.examples import classify, classify_words
from kenner.meaning.relation import MANNERS
from kenner.meaning.statements import Statement, statement
from kenner.meaning.words import bare, small_words
from kenner.memory.facts.clauses import QUOTATION, Clause
from kenner.privacy.detectors import find_patterns
from kenner.privacy.spans import PLACEHOLDER
from kenner.text.terms import terms

Kind = Literal["fact", "style", "update", "forget", "forget_all"]
"""`style` is a preference on how to be answered. An `update` can change what is known, and is never kept alone."""

LONGEST_CHARS = 200
LIKELY, TRACE = 0.5, 0.1
_ORDER, _POSSIBLE, _SURELY, _EVERYTHING, _BEYOND_DOUBT = 0.2, 0.35, 0.8, 0.85, 0.97
_PERSONAL = ("secret", "card", "iban", "tax id", "email", "phone", "url", "ip", "id")
# Too long for a count or a version, or letters and digits mixed as no product's name has them.
_ID = re.compile(
    r"\d{6}|(?:\b\d{1,4}[ -]){2}\d|\w[@\\]\w|\b(?=(?:[a-z]{0,9}\d){3})(?=\d{0,9}[a-z])\w{8}|[a-z]{7}\d{2}\b", re.I
)


@dataclass(frozen=True, eq=False)
class Told:
    statement: Statement
    kind: Kind
    replaces: Sequence[str] = ()
    """The known facts that a language model takes it to outdate."""
    former: frozenset[str] = frozenset()
    """The keys of the values that its message calls former, or wants forgotten."""


def told(encoders: Encoders, clauses: Sequence[Clause], third_persons: bool = False) -> list[Told]:
    """What gives a new value comes before what only ends an old one, whose place in a sentence it may then take."""
    found: list[tuple[Clause, Told]] = []
    bearing = _bearing(encoders, clauses, third_persons)
    for before, clause in zip([None, *clauses], clauses, strict=False):
        if (one := _told(encoders, clause, clauses, third_persons, clause in bearing)) is None:
            continue
        if found and found[-1][0] is before and _goes_on(found[-1][1], clause, one):
            first = found.pop()[1]
            one = replace(first, statement=first.statement + one.statement)
        found.append((clause, one))
    whole = [replace(one, statement=one.statement.without_asides()) for _, one in found]
    former = frozenset(key for one in whole for key in one.statement.keys_of(*one.statement.runs("former")))
    valued = [one for one in whole if one.kind != "update" or one.statement.runs("value")]
    # Beside a value, new or former, "we changed carriers" only announces it.
    ending = [one for one in whole if one not in valued and (one.statement.runs("former") or not (valued or former))]
    return [replace(one, former=former | one.former) for one in (*valued, *ending)]


def doings(clause: Clause, message: Sequence[Clause]) -> Chances:
    around = {f"message {name}": max(one.manners[name] for one in message) for name in MANNERS}
    ended = max(one.does("ended", "hint") * (one is not clause) for one in message)
    own = clause.kinds | clause.manners | {"fact": clause.does("fact", "style", "others")}
    return own | around | {"message ended": ended}


def lasting(clause: Clause, third_persons: bool) -> float:
    return clause.does("fact", "style", "leans", "ended") + third_persons * clause.does("others")


def is_barred(clause: Clause, message: Sequence[Clause], third_persons: bool) -> bool:
    """An order, a secret or an id, or what may belong to one: "I am the owner, so …"."""
    if clause.does("order") >= _ORDER or holds_an_id(clause.words.text) or QUOTATION in clause.words.text:
        return True
    beside = any(one.sentence == clause.sentence and one.does("order") >= LIKELY for one in message)
    names = any(word[0].isupper() and len(bare(word)) > 2 for word in clause.words.written[1:])
    return beside and not ((names or kinds.of_name(clause.words.written)) and lasting(clause, third_persons) >= _SURELY)


def holds_an_id(text: str) -> bool:
    personal = any(span.kind in _PERSONAL and span.end - span.start > 3 for span in find_patterns(text))
    return personal or bool(PLACEHOLDER.search(text) or _ID.search(text))


def _bearing(encoders: Encoders, message: Sequence[Clause], third_persons: bool) -> list[Clause]:
    """The clauses that may bear on memory. If a change is announced and none does, the likeliest must be it."""
    chances = {one: lasting(one, third_persons) + one.does("hint") for one in message}
    found = [one for one in message if chances[one] >= _POSSIBLE]
    if any(chances[one] - one.does("hint") >= LIKELY for one in found):
        return found
    if max((one.manners[name] for one in message for name in ("changed", "corrected")), default=0) < LIKELY:
        return found
    # "Sorry, Indiana": a bare value looks like small talk.
    rest = ((one, classify_words(encoders, "roles", one.words)) for one in message if one not in found)
    valued = (one for one, roles in rest if any(word["value"] + word["former"] >= LIKELY for word in roles))
    traces = {one: chances[one] + one.manners["corrected"] * one.does("chat") for one in valued}
    return [*found, *(one for one in sorted(traces, key=traces.__getitem__)[-1:] if traces[one] >= TRACE)]


def _told(
    encoders: Encoders, clause: Clause, message: Sequence[Clause], third_persons: bool, bears: bool
) -> Told | None:
    does = doings(clause, message)
    if _asks_to_forget(encoders, clause):
        around = [one.words.text for one in message if one.sentence == clause.sentence and one.does("fact") < LIKELY]
        kind: Kind = "forget_all" if clause.does("forget_all") >= _EVERYTHING else "forget"
        return Told(statement(encoders, clause.words, does), kind, former=frozenset(terms(" ".join(around), "en")))
    if not bears or len(clause.words.text) > LONGEST_CHARS or is_barred(clause, message, third_persons):
        return None
    if clause.words.text.endswith("?") and clause.does("style") < LIKELY:
        return None
    said = _settled(statement(encoders, clause.words, does), clause)
    if not _stands_alone(said, clause, third_persons):
        return Told(said, "update")
    return Told(said, "style" if clause.does("style") > clause.does("fact") else "fact")


def _asks_to_forget(encoders: Encoders, clause: Clause) -> bool:
    """It deletes, so a second classifier must agree: only that one has seen "don't cancel it" and its like."""
    if clause.does("forget", "forget_all") < _SURELY:
        return False
    texts = [clause.words.text]
    return classify(encoders, "acts", texts, encoders.embed(texts, "both"))[0]["forget"] >= _POSSIBLE


def _settled(said: Statement, clause: Clause) -> Statement:
    """A word's role is judged alone. What the whole clause does decides whether its only value is new or former."""
    ends = clause.does("ended") >= LIKELY
    wanted, other = ("former", "value") if ends else ("value", "former")
    sure = any(one[other] >= _BEYOND_DOUBT for one in said.roles) and ends
    if said.runs(wanted) or sure or (not ends and clause.does("ended", "hint") >= _POSSIBLE):
        return said
    return replace(said, roles=[{**one, wanted: one[wanted] + one[other], other: 0.0} for one in said.roles])


def _stands_alone(said: Statement, clause: Clause, third_persons: bool) -> bool:
    alone = clause.does("fact", "style") + third_persons * clause.does("others")
    if len(said.without_asides().words.written) < 2:
        return False
    if not said.runs("value"):
        sure = alone >= _SURELY or clause.does("style") >= LIKELY
        return sure and not said.runs("former") and clause.manners["plain"] >= LIKELY
    # An addition changes no other fact, so it is kept as said or not at all.
    alone += clause.manners["added"] * clause.does("hint", "leans")
    return alone >= max(
        clause.does("leans"), clause.does("ended"), _POSSIBLE if said.does["corrected"] < LIKELY else LIKELY
    )


def _goes_on(first: Told, clause: Clause, one: Told) -> bool:
    """Whether two clauses make one memory: "our shop runs on Magento, and it's hosted at Hetzner"."""
    if first.kind not in ("fact", "style") or one.kind in ("forget", "forget_all"):
        return False
    if len(first.statement.text) + len(clause.words.text) > LONGEST_CHARS or not one.statement.runs("value"):
        return False
    if lasting(clause, False) < LIKELY:
        return False
    if clause.manners["corrected"] >= _SURELY and first.statement.does["corrected"] < LIKELY:
        return False
    opening = [bare(word) for word in clause.words.written[:2]]
    if clause.does("fact") >= _SURELY and small_words().issuperset(opening):  # "and I …" has a subject of its own
        return False
    return not clause.surely_apart or (one.kind == "update" and clause.does("leans") >= _POSSIBLE)
