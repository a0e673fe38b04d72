"""Scores the solutions near a question, so that one threshold tells an answer from a mere neighbour."""

from collections.abc import Sequence

import numpy as np

from kenner.encoders.floats import Floats, unit
from kenner.encoders.local import Encoders
from kenner.memory.bank import Bank
from kenner.solutions import index, roles
from kenner.solutions.index import Wording
from kenner.solutions.trimming import trimmed
from kenner.text.language import Language, detect

LIKELY, SURE, CONTENDER = 0.5, 0.5, 0.05


def rank(bank: Bank, encoders: Encoders, query: str, vector: Floats) -> dict[str, float]:
    language = detect(query)
    fits = _fits(bank, encoders, query, vector, language)
    if max(fits.values(), default=1) < SURE and len(said := trimmed(query)[:8]) > 1:
        odds = roles.judge(encoders, "customer", said, encoders.embed(said))
        least = max(0.3, 0.75 * max(one["problem"] for one in odds))
        if core := " ".join(text for text, one in zip(said, odds, strict=True) if one["problem"] >= least):
            fits = _fits(bank, encoders, core, encoders.embed([core], "both")[0], language)
    return fits


def _fits(bank: Bank, encoders: Encoders, query: str, vector: Floats, language: Language) -> dict[str, float]:
    found = index.around(bank, bank.nearest(unit(_weighed(vector, 0.3 if language == "en" else 0.1)), 40), 10)
    fits = {ref: _fit(vector, language, wordings) for ref, wordings in found.items()}
    for ref in sorted(fits, key=fits.__getitem__)[-2:]:
        if 0.38 < fits[ref] < 0.6:
            nearest = max((one for one in found[ref] if one.part == "problem"), key=lambda one: one.vector @ vector)
            fits[ref] += 0.012 * (float(encoders.rerank(query, [nearest.text])[0]) + 3)
    return fits


def _fit(vector: Floats, language: Language, wordings: Sequence[Wording]) -> float:
    def best(part: str) -> float:
        mine = (one for one in wordings if one.part == part)
        return max(
            float(one.vector @ _weighed(vector, 0.8 if one.language == language == "en" else 0.1)) for one in mine
        )

    return 0.4 * best("problem") + 0.6 * best("whole")


def _weighed(vector: Floats, english: float) -> Floats:
    return vector * np.repeat(np.array([2 - 2 * english, 2 * english], np.float32), len(vector) // 2)
