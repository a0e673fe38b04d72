"""The one way from a ticket to the shared bank. What is not known to be public does not pass unmarked."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from kenner.encoders.local import Encoders
from kenner.privacy import lexicon
from kenner.privacy.codes import is_round
from kenner.privacy.evidence import Evidence, Origin, gather
from kenner.privacy.lists import fold
from kenner.privacy.network import is_internal, split_url
from kenner.privacy.spans import Span, merge, replace
from kenner.privacy.vetting import is_staged, uncommon_words
from kenner.text.storable import storable

__all__ = ["Gated", "Origin", "gate", "uncommon_words"]

_TARIFF = re.compile(
    r"\b(?:limit|fee|minimum|maximum|at least|up to|over|above|under|below|costs?|ab|bis|über|unter|mindestens"
    r"|höchstens|kostet)\b|(?:gebühr|limit|grenze)\b",
    re.I,
)


@dataclass(frozen=True)
class Gated:
    problem: str
    solution: str
    wordings: tuple[str, ...]
    doubtful: tuple[str, ...]
    """Words still standing that staff must look at. If there is one, the entry must wait for review."""


def gate(
    problem: str,
    solution: str,
    wordings: Sequence[str],
    origin: Origin,
    public: Callable[[set[str]], set[str]],
    encoders: Encoders,
) -> Gated:
    """De-identifies text that was selected from a ticket, or worded by a model that has read it.

    `public` returns those of the given words that the caller knows to be public.
    """
    texts = [storable(text) for text in (solution, problem, *wordings)]
    evidence = gather(texts, origin, public, encoders)
    fix, doubtful = _gate_fix(texts[0], evidence)
    question, *others = (_gate_question(text, evidence) for text in texts[1:])
    return Gated(question, fix, tuple(dict.fromkeys(others)), doubtful)


def _gate_question(text: str, evidence: Evidence) -> str:
    """A question loses little by a placeholder, so whatever is in doubt goes."""
    return replace(text, [*evidence.private(text), *evidence.guessed(text), *evidence.unvetted(text)])


def _gate_fix(text: str, evidence: Evidence) -> tuple[str, tuple[str, ...]]:
    """A fix may turn on the very word that is in doubt. Such a word stays, for staff to judge."""
    found = [span for span in evidence.private(text) if not _is_tariff(text, span, evidence)]
    held = [span for span in found if _may_be_the_operators(text, span, evidence)] + list(evidence.guessed(text))
    gone = [
        span
        for span in found
        if not _within(span, held) or span.kind in ("secret", "name") or evidence.is_theirs(text[span.start : span.end])
    ]
    for suspect in evidence.unvetted(text):
        (gone if _only_points(text, suspect, evidence) else held).append(suspect)
    gone = merge(text, gone)
    return replace(text, gone), tuple(dict.fromkeys(_still_standing(text, merge(text, held), gone)))


def _within(span: Span, others: list[Span]) -> bool:
    return any(other.start <= span.start and span.end <= other.end for other in others)


def _still_standing(text: str, held: list[Span], gone: list[Span]) -> Iterator[str]:
    for span in held:
        start = span.start
        for hole in (hole for hole in gone if hole.start < span.end and span.start < hole.end):
            yield from _words(text[start : hole.start])
            start = hole.end
        yield from _words(text[start : span.end])


def _words(piece: str) -> list[str]:
    return [piece.strip(" .-_/:")] if lexicon.WORD.search(piece) else []


def _is_tariff(text: str, span: Span, evidence: Evidence) -> bool:
    """A round sum that only staff named, as a limit or a fee, is the same for everyone."""
    if span.kind != "amount":
        return False
    value = text[span.start : span.end]
    digits = re.sub(r"\D", "", re.sub(r"[.,](?:00|[59][059])(?!\d)", "", value))
    general = _TARIFF.search(text[max(span.start - 30, 0) : span.end + 12]) is not None
    return general and is_round(digits) and not evidence.is_theirs(value)


def _may_be_the_operators(text: str, span: Span, evidence: Evidence) -> bool:
    """An address that only staff gave may be the fix ("allow this range"), or the customer's, looked up."""
    value = text[span.start : span.end]
    if span.kind not in ("host", "url", "ip") or evidence.is_theirs(value):
        return False
    if span.kind == "ip":
        return not value.startswith(("10.", "192.168.", "172.")) and bool(
            re.search(r"allow|whitelist|freigeb|firewall", text, re.I)
        )
    host, path = split_url(value)
    return not is_internal(host) and not re.search(r"\d{3}|[=@]", host + path)


def _only_points(text: str, suspect: Span, evidence: Evidence) -> bool:
    """Does the word merely say which of the customer's things is meant, so that a placeholder reads as well?"""
    before, after = text[max(suspect.start - 12, 0) : suspect.start], text[suspect.end : suspect.end + 1]
    in_setting = bool(re.search(r"(?:[=.-]|: |\bport )\Z", before, re.I)) or after in ("=", "(")
    if suspect.kind in ("number", "date"):
        return not in_setting
    word = fold(text[suspect.start : suspect.end])
    numbered = re.search(r"\d\d|[a-z]{5}\d", word) is not None or is_staged(word)
    return not in_setting and (numbered or evidence.is_introduced(word) or lexicon.is_given_name(word))
