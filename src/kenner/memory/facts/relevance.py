"""Which of a customer's facts a message needs. On the request path, so it works from the message's own vector."""

import numpy as np

from kenner.encoders.classifier import Classifier, fitted_once
from kenner.encoders.floats import Floats
from kenner.encoders.local import Encoders
from kenner.memory.bank import Bank
from kenner.memory.entries import Entry
from kenner.memory.facts.speech import speech
from kenner.memory.facts.statements import shared, take_apart, terms_in
from kenner.memory.facts.vocabulary import data
from kenner.text.packaged import labelled_lines
from kenner.text.sentences import sentences
from kenner.text.tokens import count_tokens

_ABOUT_SELF, _CLOSE, _SAME_AREA = 0.5, 0.5, 0.35
_READ_CHARS, _MOST_FACTS = 2000, 4


def asks_about_self(encoders: Encoders, vector: Floats, text: str) -> bool:
    """Whether the message asks what is known of its writer."""
    if not speech(encoders).may_ask_about_self(vector):
        return False
    (chances,) = speech(encoders).of((sentences(text[:_READ_CHARS]) or [text])[-1:], vector[None])
    return chances["self"] >= _ABOUT_SELF


def relevant_facts(bank: Bank, encoders: Encoders, query: str, vector: Floats, max_tokens: int) -> list[Entry]:
    """Standing preferences first, then the closest. Nothing where nothing bears on the message."""
    if not (held := bank.with_vectors()):
        return []
    entries, stored = zip(*held, strict=True)
    vectors = np.array([vector, *stored])
    everything, asked = asks_about_self(encoders, vector, query), terms_in(query[:_READ_CHARS])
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
