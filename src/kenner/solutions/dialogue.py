"""A resolved ticket as far as a shared fix may be drawn from it, and what each of its sentences does."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, pairwise
from typing import Literal

from kenner.encoders.local import Encoders
from kenner.meaning import words
from kenner.meaning.classifier import Chances
from kenner.meaning.examples import classify_sentences
from kenner.meaning.words import Words
from kenner.text.mail import own_words, without_opening
from kenner.text.sentences import sentences

Role = Literal["customer", "staff"]
Classify = Callable[[Role, Sequence[Words]], list[Chances]]

_FIRST_TURNS, _LAST_TURNS = 12, 36
_LONGEST_MESSAGE, _MOST_SENTENCES = 6000, 30
_LINE = re.compile(r"```.*?(?:```|\Z)[^\n]*|[^\r\n]+", re.DOTALL)  # a fenced block counts as one
_SIDES: dict[bool, Role] = {False: "customer", True: "staff"}


@dataclass(frozen=True)
class Dialogue:
    """Internal notes and the agent's replies are no part of it. `problem` and `solution` were typed on resolving."""

    subject: str
    turns: Sequence[tuple[Role, str]]
    problem: str | None = None
    solution: str | None = None

    def texts(self, role: Role) -> list[str]:
        return [text for speaker, text in self.turns if speaker == role]

    def abridged(self) -> list[tuple[Role, str]]:
        """Of a long ticket, the start and the end: that is where the problem and the fix are."""
        return [*self.turns[:_FIRST_TURNS], *self.turns[_FIRST_TURNS:][-_LAST_TURNS:]]

    @property
    def subject_is_an_excerpt(self) -> bool:
        """A chat's subject is only the start of its first message, greeting and all."""
        first = " ".join("".join(self.texts("customer")[:1]).split())
        return first.startswith(self.subject.rstrip("…. "))


@dataclass(frozen=True, eq=False)
class Sentence:
    by_staff: bool
    turn: int
    """Counts up whenever the other side speaks."""
    text: str
    words: Words
    chances: Chances

    def does(self, *labels: str) -> float:
        """The probability that it has one of these labels of the examples."""
        return sum(self.chances.get(label, 0.0) for label in labels)


def read(dialogue: Dialogue, encoders: Encoders) -> list[Sentence]:
    said: list[tuple[bool, str]] = []
    earlier = ""
    for role, text in dialogue.abridged():
        said += [(role == "staff", sentence) for sentence in own_sentences(text, earlier)]
        earlier += "".join(text[:_LONGEST_MESSAGE].split())
    return judged(said, words.read(encoders, [text for _, text in said]), partial(classify_sentences, encoders))


def judged(said: Sequence[tuple[bool, str]], read: Sequence[Words], classify: Classify) -> list[Sentence]:
    """`said` is whether staff wrote each sentence, and its text."""
    sides = [by_staff for by_staff, _ in said]
    chances = {
        by_staff: iter(classify(role, [one for one, side in zip(read, sides, strict=True) if side == by_staff]))
        for by_staff, role in _SIDES.items()
    }
    turns = accumulate((before != side for before, side in pairwise(sides)), initial=0)
    rows = zip(said, turns, read, strict=False)
    return [Sentence(side, turn, text, one, next(chances[side])) for (side, text), turn, one in rows]


def own_sentences(message: str, earlier: str = "") -> list[str]:
    """Without salutation and signature. A `>` line is a quotation if `earlier` has it, and otherwise a command."""
    lines = _LINE.findall(own_words(message[:_LONGEST_MESSAGE]))
    own = (line for line in lines if not (line.startswith(">") and "".join(line.lstrip("> ").split()) in earlier))
    found = (without_opening(sentence) for sentence in sentences("\n".join(own)))
    return [sentence for sentence in found if any(map(str.isalnum, sentence))][:_MOST_SENTENCES]
