"""Which of a customer's facts a message needs. On the request path, so it works from the message's own vector."""

from collections.abc import Iterable, Sequence

import numpy as np

from kenner.encoders.floats import Floats
from kenner.encoders.local import Encoders
from kenner.meaning.classifier import Classifier, fitted_once
from kenner.memory.entries import Entry
from kenner.memory.facts.speech import speech
from kenner.memory.facts.statements import Parts, Word, shared, take_apart, terms_in
from kenner.memory.facts.vocabulary import data
from kenner.text.packaged import labelled_lines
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
    asked = terms_in(query[:_READ_CHARS])
    area, *areas = _areas(encoders).predict(vectors)
    ranked = []
    for entry, cosine, its_area in zip(entries, vectors[1:] @ vector, areas, strict=True):
        standing, named = bool(entry.attrs.get("standing")), bool(shared(take_apart(entry.text).gist, asked))
        same_area = sum(area[name] * its_area[name] for name in area if name != "other") >= _SAME_AREA
        if everything or standing or named or cosine >= _CLOSE or (same_area and entry.source == "said"):
            ranked.append((4 * standing + named + float(cosine), entry))
    best = [entry for _, entry in sorted(ranked, key=lambda pair: -pair[0])]
    standing_ones = sum(bool(entry.attrs.get("standing")) for entry in best)
    return _within(best if everything else best[: standing_ones + _MOST_FACTS], max_tokens)


def setup_terms(facts: Iterable[Entry]) -> set[str]:
    """The keywords of what these facts name: a platform, a plan, a version."""
    named = (fact.text[word.start : word.end] for fact in facts for word in _telling(take_apart(fact.text)))
    return set(terms(" ".join(named)))


def _telling(parts: Parts) -> list[Word]:
    gist = parts.gist | parts.numbers
    return [word for word in parts.words if word.term in gist]


def warm_up(encoders: Encoders) -> None:
    """Fits the classifiers, so that the first message does not wait for that."""
    speech(encoders)
    _areas(encoders)


def _within(entries: list[Entry], max_tokens: int) -> list[Entry]:
    kept = []
    for entry in entries:
        if (cost := count_tokens(entry.text)) <= max_tokens:
            kept.append(entry)
            max_tokens -= cost
    return kept


@fitted_once
def _areas(encoders: Encoders) -> Classifier:
    texts, labels = labelled_lines(data("areas"))
    return Classifier.fit(encoders.embed_examples(texts), labels, penalty=3e-4)
