"""Fits which words are names, on the marked sentences in scripts/names."""

import re
from collections.abc import Iterator

from kenner.encoders.local import Encoders
from kenner.meaning.classifier import Classifier, Training
from kenner.privacy import names
from scripts.fit.saving import ROOT, held_out, save_classifier, save_weights

TRAINING = Training(hidden=32, epochs=8, rate=4e-3, dropout=0.25, hidden_dropout=0.3, least_uses=25)
_FOUND = 0.96  # of the held-out words of people's names

_MARKED = re.compile(r"\[\[(?P<name>.+?)\]\]|\{\{(?P<place>.+?)\}\}|(?P<other>.)")


def main(encoders: Encoders) -> None:
    groups, texts, marks = zip(*_lines(), strict=True)
    rows = [
        (sample, marks[one.owner][one.tokens[n].start()], groups[one.owner])
        for one in names.read(texts, encoders)
        for n, sample in zip(one.candidates, names.samples(one), strict=True)
    ]
    samples, labels, folds = zip(*rows, strict=True)
    tried = [
        (one["name"], label) for one, label in zip(held_out(samples, labels, folds, TRAINING), labels, strict=True)
    ]
    people = sorted(chance for chance, label in tried if label == "name")
    least = round(people[int((1 - _FOUND) * len(people))], 2)
    others = [chance >= least for chance, label in tried if label == "other"]
    print(
        f"{len(samples)} words. Held out, at {least}: {sum(others) / len(others):.3f} of other candidates are removed"
    )
    save_classifier("names", Classifier.fit(samples, labels, TRAINING))
    save_weights({"thresholds": {"name": least}})


def _lines() -> Iterator[tuple[int, str, list[str]]]:
    """Each text with a label for each character. Some come a second time in lower case, as people also type them."""
    files = sorted((ROOT / "scripts" / "names").glob("*.txt"))
    for n, line in enumerate(line for file in files for line in file.read_text(encoding="utf-8").splitlines()):
        parts = [(found[found.lastgroup], found.lastgroup) for found in _MARKED.finditer(line)]
        text, marks = "".join(part for part, _ in parts), [label for part, label in parts for _ in part]
        yield n, text, marks
        if n % 7 == 0 and len(text.lower()) == len(text) and text.lower() != text:
            yield n, text.lower(), marks
