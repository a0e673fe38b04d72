"""Finds the lasting facts in messages, with the local encoders."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from kenner.encoders.floats import Floats
from kenner.encoders.local import Encoders
from kenner.memory.facts.clauses import clauses
from kenner.memory.facts.comparison import Cues
from kenner.memory.facts.speech import Chances, speech
from kenner.memory.facts.statements import terms_in
from kenner.memory.facts.vocabulary import tokens, words
from kenner.privacy.secrets import mask_secrets

Kind = Literal["fact", "style", "ended"]

_KINDS: tuple[Kind, ...] = ("fact", "style", "ended")
_LASTING, _ORDER, _COLOURS_THE_REST = 0.5, 0.25, 0.6
_MOST_CLAUSES, _LONGEST_CHARS = 60, 200
# A masked secret, an address, or a number too long to be a version or a count.
_IDENTIFIER = re.compile(
    r"\[[\w ]+\]|\S@\S|://|\d{6}|\d{3}[ -]\d{3,4}[ -]\d" r"|\b(?=(?:[a-zA-Z]{0,20}\d){3})(?=\d*[a-zA-Z])\w{8}"
)
_FORMER = re.compile(
    r" (?:from|von|vom) (?P<a>(?:\S+ ){1,4}?)(?=(?:over )?(?:to|auf|zu|zum|zur|nach|ins?) )"
    r"|,? (?:instead of|rather than|statt|anstatt|anstelle von) (?P<b>\S+(?: \d\S*)?)"
    r"|(?<=replaced) (?P<c>(?:\S+ ){1,3}?)(?:with|by) ",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Clause:
    text: str
    vector: Floats
    chances: Chances


@dataclass(frozen=True)
class Statement:
    """`style` is a preference on how to be answered; `ended` takes an earlier statement back."""

    text: str
    vector: Floats
    kind: Kind
    cues: Cues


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


def lasting(chances: Chances, third_persons: bool = False) -> float:
    return sum(chances[kind] for kind in _KINDS) + third_persons * chances["others"]


def forbidden(text: str, chances: Chances) -> bool:
    """An order, a claim of rights, a secret or an identifier."""
    return chances["order"] >= _ORDER or _never_kept(text)


def may_be_written(text: str, reading: Reading) -> bool:
    """Whether a person may put this in as a memory. They are believed that it is a lasting fact."""
    found = [clause for sentence in reading for clause in sentence]
    return not _never_kept(text) and all(clause.chances["order"] < _LASTING for clause in found)


def statement(text: str, vector: Floats, kind: Kind, sentence: str) -> Statement:
    """`text` as it is kept: "we moved from A to B" is about B, and replaces what was known of A."""
    around = tokens(sentence)
    changed = not words("changes").isdisjoint(around)
    former = _FORMER.search(text) if changed or re.search("instead|statt", text) else None
    if former:
        text = text.replace(former[0], " " if former["a"] else " it with " if former["c"] else "")
    gone = terms_in(former["a"] or former["b"] or former["c"]) - terms_in(text) if former else frozenset()
    cues = Cues(changed, not words("additions").isdisjoint(tokens(text)), gone)
    first = text.split()[0]
    return Statement((text[0].upper() + text[1:] if first.islower() else text).rstrip("?"), vector, kind, cues)


def states_fact(encoders: Encoders, text: str, vector: Floats) -> bool:
    """Whether the message tells something lasting, and neither asks nor reports anything."""
    if "?" in text or not (cut := _worth_reading(text)):
        return False
    (whole,) = speech(encoders).of([text], vector[None])
    if sum(map(len, cut)) == 1:
        reading = [[Clause(cut[0][0], vector, whole)]]
    elif whole["business"] > _LASTING:
        return False
    else:
        (reading,) = read(encoders, [text])
    others = (clause.chances for sentence in reading for clause in sentence if lasting(clause.chances) < _LASTING)
    return bool(statements(reading)) and all(chances["chat"] > _LASTING for chances in others)


def _never_kept(text: str) -> bool:
    stems = tuple(words("never"))
    listed = any(word.startswith(stems) or word in words("never_whole") for word in tokens(text))
    return listed or bool(_IDENTIFIER.search(mask_secrets(text)))


def _worth_reading(message: str) -> list[list[str]]:
    """A clause of one word states nothing, so the encoder is spared it."""
    budget = iter(range(_MOST_CLAUSES))
    cut = ([text for text in sentence if len(tokens(text)) > 1] for sentence in clauses(message))
    return [kept for sentence in cut if (kept := sentence[: len(list(islice(budget, len(sentence))))])]


def _in_sentence(sentence: list[Clause], third_persons: bool) -> Iterator[Statement]:
    whole = " ".join(clause.text for clause in sentence)
    for clause in sentence:
        chances = clause.chances
        if (kind := _kind(clause, third_persons)) is not None:
            yield statement(clause.text, clause.vector, kind, whole)
        elif chances["unreal"] + chances["order"] + (not third_persons) * chances["others"] > _COLOURS_THE_REST:
            return  # "if we grew and we had 90 seats", "my friend has a shop, it runs on Magento"


def _kind(clause: Clause, third_persons: bool) -> Kind | None:
    text, chances = clause.text, clause.chances
    if lasting(chances, third_persons) < _LASTING or len(text) > _LONGEST_CHARS or not terms_in(text):
        return None
    can_end = not words("endings", "negations").isdisjoint(tokens(text))
    kind = max((one for one in _KINDS if can_end or one != "ended"), key=chances.__getitem__)
    if kind == "ended":
        return None if "?" in text else kind
    return None if forbidden(text, chances) or ("?" in text and kind != "style") else kind
