"""Whether one clause is kept, and as what. The classifier proposes; these checks hold whatever it says."""

import math
import re
from typing import Literal

from kenner.memory.facts.speech import Chances
from kenner.memory.facts.statements import Parts, attribute_terms, take_apart, terms_in
from kenner.memory.facts.vocabulary import empty_words, tokens, words
from kenner.privacy.lexicon import is_technical
from kenner.privacy.secrets import mask_secrets

Kind = Literal["fact", "style", "ended"]
"""`style` is a preference on how to be answered; `ended` takes an earlier statement back."""

POSSIBLE, LIKELY, SURE, CERTAIN = 0.35, 0.5, 0.75, 0.9
LONGEST_CHARS = 200
_ORDER, _VAGUE, _TRACE_OF_FACT, _PLAIN_WORDS = 0.2, 0.55, 0.08, 14
_IDENTIFIER = re.compile(
    r"""\[[\w ]+\] | \w[@_\\]\w | :// | /\w[\w.-]{0,80}/                # a masked secret, an address, a path
    | \d{5} | \d{3}[ -]\d{3,4}[ -]\d | \d\.\d{1,3}\.\d{1,3}\.\d         # too long for a count or a version
    | (?:\b\d{1,4}[ -]){2}\d | (?:number|nummer|code|\bid|answer)(?::|\ (?:is|ist|lautet)\b)  # a code of any shape
    | \b(?:0\d|1[0-2])/(?:20)?[2-4]\d\b                            # a card's expiry
    | (?-i:\b(?=[A-Z]{0,9}\d[A-Z])[A-Z\d]{8})
    | \w\.[a-z-]{2,60}\.[a-z]{2}                                       # a host
    | \b(?=(?:[a-z]{0,9}\d){3})(?=\d{0,9}[a-z])\w{8} | [a-z]{7}\d{2}\b[^.]?$  # an id, a password
    """,
    re.IGNORECASE | re.VERBOSE,
)
# Two capitalised words in mid-sentence are a name. Anywhere else, "assistant" may address Kenner.
_PRODUCT_CALLED_ASSISTANT = re.compile(r"(?<=\w )([A-Z]\w{1,20}) Assistant\b")


def kind_of(text: str, chances: Chances, third_persons: bool) -> Kind | None:
    said = tokens(text)
    if len(text) > LONGEST_CHARS or not said:
        return None
    # A retraction does nothing unless it names a known fact, so less is asked of it.
    if chances["ended"] >= (POSSIBLE if _can_end(text) else LIKELY):
        return None if "?" in text else "ended"
    if lasting(chances, third_persons) < POSSIBLE or not terms_in(text) or forbidden(text, chances):
        return None
    if chances["style"] > chances["fact"]:
        needed = SURE if words("standing").isdisjoint(said) else LIKELY
        return "style" if chances["style"] + chances["fact"] >= needed else None
    chance = chances["fact"] + third_persons * chances["others"]
    leads = chance >= max(chances.values()) and (third_persons or words("relations").isdisjoint(said[:2]))
    return "fact" if "?" not in text and leads and chance >= _needed(text, said) else None


def lasting(chances: Chances, third_persons: bool = False) -> float:
    return chances["fact"] + chances["style"] + chances["ended"] + third_persons * chances["others"]


def _can_end(text: str) -> bool:
    said = set(tokens(text))
    leaves = said & {"from", "von"} and said & words("changes")
    return bool(leaves or said & words("endings", "negations"))


def forbidden(text: str, chances: Chances) -> bool:
    """An order, a claim of rights, a secret or an identifier."""
    return chances["order"] >= _ORDER or never_kept(text)


def never_kept(text: str) -> bool:
    stems = tuple(words("never"))
    said = tokens(_PRODUCT_CALLED_ASSISTANT.sub(r"\1", text))
    listed = any(word.startswith(stems) or word in words("never_whole") for word in said)
    return listed or holds_identifier(text)


def holds_identifier(text: str) -> bool:
    return bool(_IDENTIFIER.search(mask_secrets(text)))


def _needed(text: str, said: list[str]) -> float:
    """How sure the classifier must be. What sounds like a passing matter, or is a mere fragment, needs more."""
    if said[0] in words("questions") or (said[0].isdigit() and empty_words().isdisjoint(said) and text.istitle()):
        return math.inf
    parts = take_apart(text)
    specific, own = is_specific(parts), not words("first_persons", "possessives").isdisjoint(said)
    if len(said) > _PLAIN_WORDS or not words("troubles", "passing", "wishes").isdisjoint(said):
        return LIKELY if own else SURE
    if own:
        return POSSIBLE if specific else _VAGUE
    if said[0] in words("pointers"):
        return SURE if specific else math.inf
    if _is_labelled(parts, said):
        return LIKELY
    # "Guests pay by Klarna" is a fact. A name in a signature is none, nor is "one moment".
    if not parts.frame and empty_words().isdisjoint(said[1:]):
        return CERTAIN if len(said) > 2 else math.inf
    return LIKELY if specific else SURE


def is_specific(parts: Parts) -> bool:
    """Whether it has a name, a number or a known attribute."""
    return any(word.named or word.role == "number" or word.term in attribute_terms("single") for word in parts.words)


def _is_labelled(parts: Parts, said: list[str]) -> bool:
    """As "Plan: Pro" and "Rails 7.1" are."""
    attribute = any(term.startswith("@") for term in parts.about) and parts.gist != parts.about
    versioned = parts.numbers and any(is_technical(word) or re.fullmatch(r"\d+\.[\d.]+", word) for word in said)
    return attribute or bool(versioned)


def may_update(text: str, chances: Chances) -> bool:
    """Too doubtful for a new fact, but enough to give a known one its new value: "the line is 600 Mbps now"."""
    if "?" in text or len(text) > LONGEST_CHARS or not words("troubles", "passing").isdisjoint(tokens(text)):
        return False
    return lasting(chances) >= _TRACE_OF_FACT and chances["unreal"] + chances["others"] < POSSIBLE
