"""Finds the solutions that may answer a message, at a cost that does not grow with the bank."""

import numpy as np

from kenner.encoders.floats import Floats, multilingual, unit
from kenner.encoders.local import Encoders
from kenner.memory.bank import Bank
from kenner.solutions import index, roles, scoring
from kenner.solutions.literals import codes
from kenner.solutions.scoring import SURE, Question
from kenner.solutions.trimming import trimmed
from kenner.text.language import detect

_NEAREST, _CANDIDATES, _BY_CODE = 40, 10, 3
# Low enough that an English question also reaches German entries.
_ENGLISH_SHARE = {"en": 0.4, "de": 0.1}
_MOST_SENTENCES, _SENTENCE_CHARS = 12, 400


def rank(bank: Bank, encoders: Encoders, message: str, vector: Floats) -> dict[str, float]:
    """Solutions' ids and how well they fit, to be held against `SURE`."""
    fits = _fits(bank, encoders, Question(message, detect(message), vector))
    if fits and max(fits.values()) < SURE and (core := _core(encoders, message)):
        return _fits(bank, encoders, core)
    return fits


def _fits(bank: Bank, encoders: Encoders, question: Question) -> dict[str, float]:
    named = sorted(code for code in codes(question.text) if not code.isdigit())[:_BY_CODE]
    exact = bank.matching(" ".join(named), _BY_CODE) if named else {}
    near = bank.nearest(unit(question.weighed(_ENGLISH_SHARE[question.language])), _NEAREST)
    return scoring.fits(question, index.around(bank, [*exact, *near], _CANDIDATES), encoders)


def _core(encoders: Encoders, message: str) -> Question | None:
    """The sentences that state the problem, if the message has others around them."""
    said = [sentence[:_SENTENCE_CHARS] for sentence in trimmed(message)[:_MOST_SENTENCES]]
    if not said or (len(said) == 1 and len(said[0]) > 0.8 * len(message)):
        return None
    vectors = encoders.embed(said, "both")
    odds = roles.judge(encoders, "customer", said, multilingual(vectors))
    stating = np.array([one["problem"] + one["inquiry"] + one["errand"] for one in odds])
    chosen = np.flatnonzero(stating >= max(0.3, 0.7 * stating.max()))
    if not 0 < len(text := " ".join(said[n] for n in chosen)) <= 0.8 * len(message):
        return None
    return Question(text, detect(text, detect(message)), unit(vectors[chosen].sum(axis=0)))
