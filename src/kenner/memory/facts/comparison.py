"""How a new statement bears on a known one. Similarity cannot tell: "Node 18" is closest of all to "Node 22"."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from kenner.memory.facts.statements import Parts, Terms, attribute_terms, missing, shared, term_of
from kenner.memory.facts.vocabulary import tokens, words

Relation = Literal["repeats", "details", "replaces"]

_SAME_MEANING, _SAME_MATTER, _SAME_THING = 0.85, 0.6, 0.4
_CONNECTOR = r"(?:,|\b(?:and|on|with|in|at|plus|und|auf|mit|bei))"


@dataclass(frozen=True)
class Cues:
    """What the sentence around a statement says of it."""

    changed: bool = False
    added: bool = False
    relocated: bool = False
    former: Terms = frozenset()
    """The terms of X in "from X to Y" and "instead of X"."""


def relation(old: Parts, new: Parts, cues: Cues, cosine: float) -> Relation | None:
    """None where both can be true."""
    if _other_environment(old, new):
        return None
    left = shared(old.values or old.numbers, cues.former) or (cues.relocated and "@place" in old.terms)
    if left and not _other_subject(old, new):
        return "replaces"
    lost, gained = missing(old.values, new.terms), missing(new.values, old.terms)
    if lost and gained:
        if _differences(old, new) > 1:
            return None
        return _other_value(old, new, cues, cosine)
    if not (shared(old.values, new.terms) or shared(new.values, old.terms)):
        return _without_common_value(old, new, cues, cosine)
    if missing(old.numbers, new.numbers) and missing(new.numbers, old.numbers):
        return None if _other_subject(old, new) or _may_be_another(old, new, cues) else "replaces"
    if _other_subject(old, new) and _parallel(old, new):
        return None
    if old.negated != new.negated:
        return "replaces"
    if gained or missing(new.numbers, old.numbers):
        return None if lost else "details"
    return "repeats"


def ends(old: Parts, retraction: Parts) -> bool:
    """Whether the retraction names what the old statement is about, or its value."""
    if _other_environment(old, retraction) or old.negated:
        return False
    if missing(old.numbers, retraction.numbers) and missing(retraction.numbers, old.numbers):
        return False
    if shared(old.values, retraction.terms):
        return not (_other_subject(old, retraction) and retraction.values and _parallel(old, retraction))
    meant = retraction.terms - attribute_terms("single")
    if not any(word.named for word in retraction.words):
        meant = retraction.having("subject") - attribute_terms("single") or meant
    return bool(meant) and not missing(meant, old.terms)


def may_end(old: Parts, retraction: Parts, cosine: float) -> bool:
    """For a retraction in its own words: "I let the membership lapse". It must name nothing that the old one lacks."""
    if _other_environment(old, retraction) or old.negated or missing(retraction.numbers, old.numbers):
        return False
    names = frozenset(word.term for word in retraction.words if word.named)
    if missing(names, old.terms) or (_other_subject(old, retraction) and _parallel(old, retraction)):
        return False
    return cosine >= _SAME_THING and bool(shared(retraction.terms, old.terms))


def renumbered(old: Parts, new: Parts) -> str | None:
    """The old statement with the new number, where it says more: "Node 18 on Neon" after "we're on Node 22"."""
    if not missing(old.values, new.terms) or missing(new.values, old.terms):
        return None
    text, fresh = old.text, _numbered(new)
    for term, (start, end) in reversed(_numbered(old).items()):
        if term in fresh:
            text = text[:start] + new.text[slice(*fresh[term])] + text[end:]
    return text if text != old.text else None


def remainder(old: Parts, gone: Terms) -> str | None:
    """What is left of "we use A and B" without B, if that still names something."""
    runs = _value_runs(old)
    hit = [span for span, terms in runs if shared(terms, gone)]
    names = [word.term for word in old.words if word.named and word.role == "value"]
    listed = (shared(gone, frozenset(names)) and len(names) > 1) or re.search(" (?:and|und) ", old.text)
    if len(hit) != 1 or len(runs) < 2 or not listed:
        return None
    before, after = old.text[: hit[0][0]], old.text[hit[0][1] :]
    if joint := re.search(rf" ?{_CONNECTOR} $", before) if hit[0] != runs[0][0] else None:
        return before[: joint.start()] + re.sub(r"^ (?:for|für|as|als) [\w ]+?(?=,| and | und |$)", "", after)
    if words("articles").intersection(tokens(before)[-1:]) and not after.startswith((" and", " und")):
        return None  # "a boat at Foxton" is one thing
    if joint := re.match(rf"(?: (?:for|für|as|als) \w+)? ?{_CONNECTOR} ", after):
        return before + after[joint.end() :]
    return None


def _other_value(old: Parts, new: Parts, cues: Cues, cosine: float) -> Relation | None:
    if cues.added or _other_subject(old, new) or old.negated != new.negated:
        return None
    if _one_of_many(old) or _one_of_many(new) or (old.numbers and new.numbers and not cues.changed):
        return None
    common = shared(old.about, new.terms) | shared(new.about, old.terms)
    same_subject = not missing(old.having("subject"), new.terms) and not missing(new.having("subject"), old.terms)
    if common & attribute_terms("single") and (same_subject or cues.changed):
        return "replaces"
    if common and _other_attribute(old, new):
        return None
    if common and (cues.changed or (same_subject and old.about == new.about and old.frame == new.frame)):
        return "replaces"
    versions = old.numbers and new.numbers
    return "replaces" if cues.changed and cosine >= _SAME_MATTER and not versions else None


def _without_common_value(old: Parts, new: Parts, cues: Cues, cosine: float) -> Relation | None:
    """Statements such as "we are 12 people", whose value is a number or no single word."""
    common = shared(old.about, new.terms) | shared(new.about, old.terms)
    if _other_subject(old, new) or not (common or cosine >= _SAME_MATTER):
        return None
    if old.numbers and new.numbers:
        if not missing(new.numbers, old.numbers):
            return "repeats"
        counted_alike = not (missing(old.about, new.terms) and missing(new.about, old.terms))
        return "replaces" if not _may_be_another(old, new, cues) and (counted_alike or cues.changed) else None
    if not missing(new.terms, old.terms) or (cosine >= _SAME_MEANING and not new.numbers):
        return "repeats" if old.negated == new.negated else "replaces"
    return None


def _other_environment(old: Parts, new: Parts) -> bool:
    """A statement that names no environment is about production."""
    first, second = (one.terms & attribute_terms("environments") or {"@production"} for one in (old, new))
    return first.isdisjoint(second)


def _other_subject(old: Parts, new: Parts) -> bool:
    return bool(missing(old.having("subject"), new.terms) and missing(new.having("subject"), old.terms))


def _other_attribute(old: Parts, new: Parts) -> bool:
    """Where Ada lives says nothing of her diet. Of a thing, "it is on B now" may leave the attribute unsaid."""
    was, now = (one.about & attribute_terms("single") for one in (old, new))
    person = any(word.named and word.role == "subject" for word in old.words)
    return was != now if person else bool(now - was)


def _may_be_another(old: Parts, new: Parts, cues: Cues) -> bool:
    """One subject is narrower ("my bike", "my wife's bike"), and nothing says that anything has changed."""
    was, now = (one.having("subject") for one in (old, new))
    narrower = missing(now, old.terms) or (now and missing(was, new.terms))
    return cues.added or (bool(narrower) and not cues.changed)


def _parallel(old: Parts, new: Parts) -> bool:
    """Built alike, as people speak of two things: "my son has asthma", "my wife has asthma"."""
    return old.frame - words("negations") == new.frame - words("negations") or bool(
        shared(old.having("subject"), new.terms)
    )


def _differences(old: Parts, new: Parts) -> int:
    """In how many places two statements of one build differ. Two are a case and its value: "at work A", "at home B"."""
    first, second = ([term_of(word) for word in tokens(one.text)] for one in (old, new))
    changes = [one for one in SequenceMatcher(None, first, second, autojunk=False).get_opcodes() if one[0] != "equal"]
    return sum(
        bool(
            missing(old.terms.intersection(first[a:b]), new.terms)
            and missing(new.terms.intersection(second[c:d]), old.terms)
        )
        for _, a, b, c, d in changes
    )


def _one_of_many(parts: Parts) -> bool:
    return not words("many").isdisjoint(tokens(parts.text))


def _numbered(parts: Parts) -> dict[str, tuple[int, int]]:
    """Where the number after each term is."""
    pairs = zip(parts.words, parts.words[1:], strict=False)
    return {word.term: (after.start, after.end) for word, after in pairs if after.role == "number"}


def _value_runs(parts: Parts) -> list[tuple[tuple[int, int], Terms]]:
    """Each run of adjacent values and numbers: "Node 18", "Neon Postgres"."""
    runs: list[tuple[tuple[int, int], Terms]] = []
    for word in parts.words:
        if word.role in ("value", "number") and runs and word.start - runs[-1][0][1] <= 1:
            runs[-1] = ((runs[-1][0][0], word.end), runs[-1][1] | {word.term})
        elif word.role == "value":
            runs.append(((word.start, word.end), frozenset({word.term})))
    return runs
