"""Which of a customer's facts a message needs. On the request path, so it works from the message's own vector."""

from collections.abc import Iterable, Sequence

import numpy as np

from kenner.encoders.floats import Floats
from kenner.encoders.local import Encoders
from kenner.meaning.examples import classify
from kenner.memory.entries import Entry
from kenner.memory.facts.known import key_terms
from kenner.text.terms import terms
from kenner.text.tokens import count_tokens

_CLOSE, _SAME_AREA = 0.5, 0.35
_READ_CHARS, _MOST_FACTS = 2000, 4


def relevant_facts(
    held: Sequence[tuple[Entry, Floats]],
    encoders: Encoders,
    query: str,
    vector: Floats,
    max_tokens: int,
    everything: bool = False,
) -> list[Entry]:
    """Standing preferences first, then the closest. Unless `everything` is wanted, only what bears on the message."""
    if not held:
        return []
    entries, stored = zip(*held, strict=True)
    vectors = np.array([vector, *stored])
    asked = {term for term in terms(query[:_READ_CHARS]) if not term[0].isdigit()}
    area, *areas = classify(encoders, "areas", [query, *(entry.text for entry in entries)], vectors)
    ranked = []
    for entry, cosine, its_area in zip(entries, vectors[1:] @ vector, areas, strict=True):
        standing, named = bool(entry.attrs.get("standing")), not asked.isdisjoint(key_terms(entry))
        same_area = sum(area[name] * its_area[name] for name in area if name != "other") >= _SAME_AREA
        if everything or standing or named or cosine >= _CLOSE or (same_area and entry.source == "said"):
            ranked.append((4 * standing + named + float(cosine), entry))
    best = [entry for _, entry in sorted(ranked, key=lambda pair: -pair[0])]
    standing_ones = sum(bool(entry.attrs.get("standing")) for entry in best)
    return _within(best if everything else best[: standing_ones + _MOST_FACTS], max_tokens)


def setup_terms(facts: Iterable[Entry]) -> set[str]:
    """The keywords of what these facts name: a platform, a plan, a version."""
    return {term for fact in facts if fact.source == "said" for term in key_terms(fact)}


def _within(entries: list[Entry], max_tokens: int) -> list[Entry]:
    kept = []
    for entry in entries:
        if (cost := count_tokens(entry.text)) <= max_tokens:
            kept.append(entry)
            max_tokens -= cost
    return kept
