"""Fits how a later statement stands to an earlier one, on the pairs in scripts/pairs."""

import random
from collections import Counter
from collections.abc import Iterator

from kenner.encoders.local import Encoders
from kenner.meaning import kinds
from kenner.meaning.classifier import Classifier, Sample, Training
from kenner.meaning.relation import sample
from kenner.meaning.statements import Statement, statements
from kenner.meaning.statements import advice as read_advice
from kenner.memory.facts import clauses
from kenner.memory.facts.extraction import told
from scripts.fit.saving import ROOT, held_out, save_classifier

TRAINING = {
    "facts": Training(hidden=48, epochs=10, rate=6e-3, dropout=0.1, hidden_dropout=0.3, least_uses=40),
    "advice": Training(hidden=64, epochs=10, rate=6e-3, dropout=0.15, hidden_dropout=0.4, least_uses=25),
}

Example = tuple[Sample, str, int]


def facts(encoders: Encoders) -> None:
    _fit("facts", _of_facts(encoders))


def advice(encoders: Encoders) -> None:
    _fit("advice", _of_advice(encoders))


def _fit(name: str, examples: Iterator[Example]) -> None:
    samples, labels, groups = zip(*examples, strict=True)
    tried = held_out(samples, labels, groups, TRAINING[name])
    right = Counter(
        label for label, chances in zip(labels, tried, strict=True) if max(chances, key=chances.get) == label
    )
    shares = ", ".join(f"{label} {right[label] / count:.2f}" for label, count in Counter(labels).most_common())
    print(f"{len(samples)} pairs of {name}. Held out, right: {shares}")
    save_classifier(name, Classifier.fit(samples, labels, TRAINING[name]))


def _pairs(name: str) -> list[list[str]]:
    lines = (ROOT / "scripts" / "pairs" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line.split(" :: ") for line in lines if line]


def _of_facts(encoders: Encoders) -> Iterator[Example]:
    """A bank holds mostly facts that a message is not about, so each statement also meets a stranger."""
    pairs, chance = _pairs("facts"), random.Random(0)
    earlier = [one.without_asides() for one in statements(encoders, [text for _, text, _ in pairs])]
    groups = {text: n for n, text in enumerate(dict.fromkeys(text for _, text, _ in pairs))}
    messages = clauses.read(encoders, [text for _, _, text in pairs])
    for (label, text, _), old, message in zip(pairs, earlier, messages, strict=True):
        if said := [one.statement for one in told(encoders, message, third_persons=True)]:
            new = max(said, key=lambda one: _nearness(old, one) + 0.2 * bool(one.runs("value")))
            yield sample(old, new), "opposite" if label == "forget" else label, groups[text]
            stranger = max(chance.sample(earlier, 2), key=lambda one: _nearness(one, new))
            if not _may_be_related(stranger, old) and new.does["leans"] + new.does["hint"] < 0.5:
                yield sample(stranger, new), "unrelated", groups[text]


def _nearness(one: Statement, other: Statement) -> float:
    return float(one.words.vector @ other.words.vector + one.english() @ other.english()) / 2


def _may_be_related(one: Statement, other: Statement) -> bool:
    ours, theirs = ({*each.keys_of(*each.runs("value")), *kinds.of_name(each.words.written)} for each in (one, other))
    return _nearness(one, other) > 0.5 or not ours.isdisjoint(theirs)


def _of_advice(encoders: Encoders) -> Iterator[Example]:
    """Some relations hold the other way round too, and what a narrower text follows is nothing new after it."""
    pairs, chance = _pairs("advice"), random.Random(0)
    earlier, later = (read_advice(encoders, [pair[side] for pair in pairs]) for side in (1, 2))
    for n, ((label, _, _), old, new) in enumerate(zip(pairs, earlier, later, strict=True)):
        yield sample(old, new), label, n
        as_long = len(new.words.written) >= 0.8 * len(old.words.written)
        if label in ("narrower", "beside") or (label == "same" and as_long):
            yield sample(new, old), "same" if label == "narrower" else label, n
        stranger = max(chance.sample(earlier, 30), key=lambda one: _nearness(one, new))
        if n % 7 == 0 and _nearness(stranger, new) < 0.5:
            yield sample(stranger, new), "unrelated", n
