"""Scores the solutions near a question, so that one threshold tells an answer from a mere neighbour."""

from kenner.encoders.floats import Floats
from kenner.memory.bank import Bank
from kenner.solutions import index

LIKELY, SURE, CONTENDER = 0.5, 0.55, 0.03


def rank(bank: Bank, query: str, vector: Floats) -> dict[str, float]:
    found = index.around(bank, bank.nearest(vector, 40), 10)
    return {ref: max(float(one.vector @ vector) for one in wordings) for ref, wordings in found.items()}
