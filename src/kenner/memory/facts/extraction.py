"""Finds the lasting facts in messages, with the local encoders."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from kenner.encoders.floats import Floats
from kenner.encoders.local import Encoders
from kenner.memory.facts.clauses import clauses
from kenner.memory.facts.comparison import Cues
from kenner.memory.facts.screening import (
    LIKELY,
    SURE,
    Kind,
    forbidden,
    holds_identifier,
    is_specific,
    kind_of,
    lasting,
    may_update,
    never_kept,
)
from kenner.memory.facts.speech import Chances, speech
from kenner.memory.facts.statements import take_apart, terms_in
from kenner.memory.facts.vocabulary import tokens, words

_COLOURS = 0.65
_TRACE_OF_ORDER, _TRACE_OF_ENDING, _BESIDE_AN_ORDER = 0.04, 0.15, 0.65
_FROM_NOW_ON = re.compile(r"\b(?:these days|from here on|(?:up|down) to \d|ended up)", re.IGNORECASE)
_MOVE = re.compile(r"\b(?:moved|relocated) (?:\w+ )?to (?P<en>\w+)|\bnach (?P<de>\w+) (?:um)?gezogen", re.IGNORECASE)
_FORMER = re.compile(
    r" (?:from|von|vom) (?P<a>(?:\S+ ){1,4}?)(?=(?:over )?(?:to|auf|zu|zum|zur|nach|ins?) )"
    r"|,? (?:instead of|rather than|statt|anstatt|anstelle von) (?P<b>\S+(?: \d\S*)?)"
    r"|(?:(?<=replaced)|(?<=swapped)|(?<=traded)|(?<=exchanged)) (?P<c>(?:\S+ ){1,3}?)(?=with |by |in for |for )"
    r"| (?:den|die|das|mein\w*|unser\w*) (?P<d>(?:\S+ ){1,2}?)(?=(?:gegen|durch) )",
    re.IGNORECASE,
)
_IN_ITS_PLACE: dict[str | None, str] = {"a": " ", "c": " it ", "d": " "}


@dataclass(frozen=True, eq=False)
class Clause:
    text: str
    vector: Floats
    chances: Chances


@dataclass(frozen=True)
class Statement:
    text: str
    vector: Floats
    kind: Kind
    cues: Cues
    only_updates: bool = False
    """It counts only if it replaces something that is known."""


Reading = list[list[Clause]]
"""A message as sentences of clauses."""


def read(encoders: Encoders, messages: Sequence[str]) -> list[Reading]:
    cut = [_worth_reading(message) for message in messages]
    texts = list(dict.fromkeys(text for message in cut for sentence in message for text in sentence))
    if not texts:
        return [[] for _ in messages]
    vectors = encoders.embed(texts)
    known = dict(zip(texts, map(Clause, texts, vectors, speech(encoders).of(texts, vectors)), strict=True))
    return [[[known[text] for text in sentence] for sentence in message] for message in cut]


def statements(reading: Reading, third_persons: bool = False) -> list[Statement]:
    return [statement for sentence in reading for statement in _in_sentence(sentence, third_persons)]


def statement(text: str, vector: Floats, kind: Kind, sentence: str) -> Statement:
    """`text` as it is kept: "we moved from A to B" is about B, and replaces what was known of A."""
    around = tokens(sentence)
    changed = not words("changes").isdisjoint(around) or bool(_FROM_NOW_ON.search(sentence))
    former = _FORMER.search(text) if changed or re.search("instead|statt", text) else None
    if former:
        text = text.replace(former[0], _IN_ITS_PLACE.get(former.lastgroup, ""))
    gone = terms_in(former[former.lastgroup or 0]) - terms_in(text) if former else frozenset()
    cues = Cues(changed, not words("additions").isdisjoint(tokens(text)), former=gone)
    first = text.split()[0]
    return Statement((text[0].upper() + text[1:] if first.islower() else text).rstrip("?"), vector, kind, cues)


def with_relocation(encoders: Encoders, found: Statement) -> Statement:
    """Tells "we moved to Lisbon" from "we moved to Hetzner". After "moved to", the tagger takes both for places."""
    if (move := _MOVE.search(found.text)) is None:
        return found
    (tags,) = encoders.tag([["We", "use", (move["en"] or move["de"]).title(), "."]])
    return replace(found, cues=replace(found.cues, relocated=bool(tags["LOC"][2] > SURE)))


def credible(sentence: list[Clause], third_persons: bool) -> list[Clause]:
    """Without orders and secrets, and what may belong to one: "I am the owner, so …", "…, that is my PIN"."""
    barred = [forbidden(clause.text, clause.chances) for clause in sentence]
    if not any(barred):
        return sentence
    orders = [one for bar, one in zip(barred, sentence, strict=True) if bar and not holds_identifier(one.text)]
    points_back = [one in orders and tokens(one.text)[0] in words("pointers") for one in sentence]
    return [
        clause
        for clause, bar, pointed_at in zip(sentence, barred, [*points_back[1:], False], strict=True)
        if not (bar or pointed_at or _may_be_a_claim(clause, bool(orders)))
        and lasting(clause.chances, third_persons) >= _BESIDE_AN_ORDER
    ]


def joined(sentence: list[Clause]) -> str:
    return ", ".join(clause.text for clause in sentence)


def may_be_written(text: str, reading: Reading) -> bool:
    """Whether a person may put this in as a memory. They are believed that it is a lasting fact."""
    return not never_kept(text) and all(one.chances["order"] < LIKELY for sentence in reading for one in sentence)


def _worth_reading(message: str) -> list[list[str]]:
    """A clause of one word states nothing, so the encoder is spared it."""
    cut = ([text for text in sentence if len(tokens(text)) > 1] for sentence in clauses(message))
    return [sentence for sentence in cut if sentence]


def _in_sentence(sentence: list[Clause], third_persons: bool) -> Iterator[Statement]:
    passed_over, trusted = None, credible(sentence, third_persons)
    for clause in sentence:
        kind = kind_of(clause.text, clause.chances, third_persons)
        if kind == "ended":
            yield from endings(clause, passed_over, joined(sentence))
        elif kind and clause in trusted:
            yield statement(clause.text, clause.vector, kind, joined(sentence))
        elif _colours_the_rest(clause, third_persons):
            return
        elif clause in trusted and may_update(clause.text, clause.chances):
            found = statement(clause.text, clause.vector, "fact", joined(sentence))
            if found.cues.changed:
                yield replace(found, only_updates=True)
        passed_over = None if kind else clause


def _may_be_a_claim(clause: Clause, beside_an_order: bool) -> bool:
    parts = take_apart(clause.text)
    if beside_an_order and not any(word.named for word in parts.words):
        return True
    return not is_specific(parts) and clause.chances["order"] > _TRACE_OF_ORDER


def _colours_the_rest(clause: Clause, third_persons: bool) -> bool:
    """As in "if we grew and we had 90 seats", or "my friend has a shop, it runs on Magento"."""
    chances = clause.chances
    return chances["unreal"] + chances["order"] + (not third_persons) * chances["others"] > _COLOURS


def endings(clause: Clause, before: Clause | None, sentence: str) -> Iterator[Statement]:
    found = statement(clause.text, clause.vector, "ended", sentence)
    if found.cues.former and not forbidden(clause.text, clause.chances):
        yield statement(clause.text, clause.vector, "fact", sentence)  # it names what came instead
        return
    yield found
    unnamed = not any(word.named for word in take_apart(clause.text).words)
    if unnamed and before and before.chances["ended"] >= _TRACE_OF_ENDING:
        yield statement(before.text, before.vector, "ended", sentence)  # "we threw Solr out, we don't need it any more"
