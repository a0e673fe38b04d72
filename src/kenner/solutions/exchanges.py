"""A ticket read as exchanges: what staff wrote in a row, and what the customer wrote next."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from kenner.encoders.floats import Floats
from kenner.encoders.local import Encoders
from kenner.solutions import roles
from kenner.solutions.dialogue import Dialogue, Role
from kenner.solutions.trimming import trimmed


@dataclass(frozen=True)
class Sentence:
    text: str
    meaning: Floats
    odds: roles.Odds

    def does(self, *labels: str) -> float:
        """The probability that it belongs under one of these headings of the example sentences."""
        return sum(self.odds[label] for label in labels)

    @property
    def asks(self) -> bool:
        return self.text.endswith("?")


@dataclass(frozen=True)
class Exchange:
    staff: Sequence[Sentence]
    customer: Sequence[Sentence] = ()


def read(dialogue: Dialogue, encoders: Encoders) -> list[Exchange]:
    said = [(role, sentence) for role, text in dialogue.abridged() for sentence in trimmed(text)]
    judged = {who: iter(_judged(encoders, who, [text for role, text in said if role == who])) for who in dict(said)}
    runs = [[next(judged[role]) for _ in run] for role, run in groupby(said, lambda one: one[0])]
    if said and said[0][0] == "customer":
        runs.insert(0, [])
    return [Exchange(*runs[n : n + 2]) for n in range(0, len(runs), 2)]


def _judged(encoders: Encoders, speaker: Role, texts: Sequence[str]) -> list[Sentence]:
    meanings = encoders.embed(texts)
    return list(map(Sentence, texts, meanings, roles.judge(encoders, speaker, texts, meanings)))
