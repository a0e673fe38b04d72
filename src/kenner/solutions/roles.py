"""What each sentence of a ticket does, judged by a classifier that is fitted on the example sentences beside it."""

import re
import zlib
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from kenner.encoders.floats import Floats, unit
from kenner.encoders.local import Encoders
from kenner.meaning.classifier import Classifier, fitted_once
from kenner.solutions.dialogue import Role
from kenner.text.packaged import labelled_lines, packaged

Odds = dict[str, float]
"""The probability of each heading in the speaker's file of examples."""

_WORD = re.compile(r"[^\W\d_]+|\?")
_BUCKETS = 1024
_WORDS_WEIGHT, _CUES_WEIGHT, _PENALTY = 0.7, 0.5, 2e-4


def judge(encoders: Encoders, speaker: Role, sentences: Sequence[str], meanings: Floats) -> list[Odds]:
    """`meanings` are the sentences' multilingual vectors."""
    return _classifier(encoders, speaker).predict(_features(sentences, meanings))


@fitted_once
def _classifier(encoders: Encoders, speaker: Role) -> Classifier:
    texts, labels = labelled_lines(packaged(__package__, f"{speaker}_sentences"))
    return Classifier.fit(_features(texts, encoders.embed_examples(texts)), labels, _PENALTY)


def _features(sentences: Sequence[str], meanings: Floats) -> Floats:
    """A vector mostly tells the topic. Who does what, and in which tense, is in the small words and their order."""
    words = np.zeros((len(sentences), _BUCKETS), dtype=np.float32)
    for row, sentence in zip(words, sentences, strict=True):
        tokens = ["^", *_WORD.findall(sentence.casefold())]
        for feature in (*tokens, *map(" ".join, pairwise(tokens))):
            row[zlib.crc32(feature.encode()) % _BUCKETS] = 1
    cues = np.array([[bool(cue.search(sentence)) for cue in _cues()] for sentence in sentences], dtype=np.float32)
    return np.hstack([meanings, _WORDS_WEIGHT * unit(words), _CUES_WEIGHT * cues])


@cache
def _cues() -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.IGNORECASE | re.VERBOSE) for pattern in packaged(__package__, "cues").values()]
