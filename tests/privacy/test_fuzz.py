"""Seeded mutations of real-looking text, and long repetitive text: nothing may crash, hang or lose its place."""

import random
from itertools import pairwise

import numpy as np
import pytest

from kenner.privacy.detectors import find
from kenner.privacy.gate import Origin, gate
from kenner.privacy.secrets import mask_secrets
from tests.privacy.test_secrets import MASKED
from tests.privacy.test_tickets import TICKETS

SEEDS = [*MASKED, *(message["text"] for ticket in TICKETS for message in ticket["messages"])]
ODD = [*"@.:/-_ \n\r\t'\"[]()+,=<>&#\\²٣４ßİﬃ€🙂\u200b\u0301\u202e\xad\x00", "[name]", "://", "1111 ", "Herr ", " is "]


class Dice:
    """Stands in for the encoders, to reach every branch after them in a fraction of the time."""

    def __init__(self):
        self._random = np.random.default_rng(0)

    def tag(self, texts):
        return [{kind: self._random.random(len(words)) for kind in ("PER", "ORG", "LOC", "MISC")} for words in texts]

    def embed_words(self, texts, english):
        return [self._random.normal(size=(len(words) + 1, 384)).astype(np.float32) for words in texts]


def mutated(dice):
    text = dice.choice(SEEDS)
    for _ in range(dice.randint(1, 8)):
        start = dice.randint(0, len(text))
        piece = text[start : start + dice.randint(0, 12)]
        other = dice.choice([dice.choice(ODD), piece * 5, piece.swapcase(), "", dice.choice(SEEDS)[:20]])
        text = text[:start] + other + text[start + len(piece) :]
    return text


def survives(text, other, tagger):
    (spans,) = find([text], tagger, [other[:20]])
    assert all(0 <= span.start < span.end <= len(text) for span in spans), text
    assert all(first.end <= second.start for first, second in pairwise(spans)), text
    assert len(mask_secrets(text)) <= 3 * len(text)
    gated = gate(text, other, [], Origin([other[:20]], [text], [other]), lambda _: set(), tagger)
    assert all(word and word in gated.solution for word in gated.doubtful), (text, other)


def test_mutated_text():
    dice, tagger = random.Random(0), Dice()
    for _ in range(200):
        survives(mutated(dice), mutated(dice), tagger)


@pytest.mark.parametrize("unit", ["a", "1", ".", "a.", "a-", "a@", "a://", "1 ", "Aa ", "password ", "é\u0301", "\n"])
def test_long_repetitive_text(unit):
    text = unit * (4000 // len(unit))
    survives(text, text, Dice())
