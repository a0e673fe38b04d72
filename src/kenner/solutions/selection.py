"""Picks a ticket's problem and its fix from the sentences that were written, and says where the pick is in doubt."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from kenner.encoders.local import Encoders
from kenner.meaning import words
from kenner.meaning.classifier import Sample
from kenner.meaning.examples import classify_sentences
from kenner.meaning.weights import stored, threshold
from kenner.meaning.words import bare
from kenner.solutions.dialogue import Dialogue, Sentence, read
from kenner.solutions.entries import NO_ADVICE, Lesson, Nothing
from kenner.text.literals import literals
from kenner.text.terms import terms

_PROBLEM_CHARS, _FIX_CHARS = 320, 2000
_REPLY_MARKS = re.compile(r"\A(?:(?:re|aw|fwd?|wg|tr) ?: ?)+", re.I)
_STAFFS = ("step", "fact", "case", "question", "retracts", "courtesy")
_CUSTOMERS = ("problem", "inquiry", "errand", "failed", "worked", "found", "following", "another", "aside")
_SURELY, _LIKELY, _WORTH_A_LOOK = 0.9, 0.5, 0.25


@dataclass(frozen=True)
class Selection:
    opening: Sequence[Sentence]
    """The sentences in which the customer first says what is wrong."""
    chances: Sequence[tuple[Sentence, float]]
    """The later sentences, each with its probability of being part of the fix."""
    instructs: bool = False
    """All of the opening reads like an instruction."""

    @property
    def fix(self) -> list[Sentence]:
        best = max((chance for _, chance in self.chances), default=0.0)
        least = _LIKELY if best >= _LIKELY else max(_WORTH_A_LOOK, 0.8 * best)
        return [one for one, chance in self.chances if chance >= least]

    @property
    def sound(self) -> float:
        """The probability that the fix has every step that it needs, and none that it should not have."""
        fix, sure = self.fix, 1.0
        for one, chance in self.chances:
            sure *= 1 - one.does("step", "found") * (1 - chance if one in fix else chance)
        return sure * max((chance for _, chance in self.chances), default=0.0)

    @property
    def rejected(self) -> list[Sentence]:
        """Advice that failed, was taken back, or is about something else."""
        return [one for one, chance in self.chances if one.does("step") >= _LIKELY and chance < _WORTH_A_LOOK]

    @property
    def doubt(self) -> str | None:
        if any(not one.by_staff for one in self.fix):
            return "the customer found the fix, and staff have not confirmed it"
        if self.instructs:
            return "its problem reads like an instruction"
        if sum(len(one.text) + 1 for one in self.fix) > _FIX_CHARS:
            return "its fix is too long to be quoted whole"
        return "it is unclear which advice solved the problem" if self.sound < threshold("sound") else None


def select(dialogue: Dialogue, encoders: Encoders) -> Selection:
    said = read(dialogue, encoders)
    opening = _without_their_setup(opening_of(said), encoders)
    safe = _without_instructions(opening, encoders)
    candidates = samples(said)
    chances = stored("fix").predict(list(candidates.values()))
    scored = [(one, chance["fix"]) for one, chance in zip(candidates, chances, strict=True)]
    return Selection(safe or opening, scored, instructs=bool(opening) and not safe)


def lesson_of(selection: Selection, dialogue: Dialogue, encoders: Encoders) -> Lesson | Nothing:
    if not (dialogue.solution or selection.fix):
        return _why_none(selection)
    opening = selection.opening
    clearest = sorted(opening, key=lambda one: -one.does("problem", "inquiry") * min(len(terms(one.text)), 8))[:1]
    wordings = [dialogue.problem, _joined(opening, _PROBLEM_CHARS), _subject(dialogue, encoders)]
    if not (problems := list(dict.fromkeys(filter(None, [*wordings, _joined(clearest, _PROBLEM_CHARS)])))):
        return Nothing("it describes no problem")
    if dialogue.solution:
        return Lesson(problems[0], dialogue.solution, problems[1:])
    return Lesson(problems[0], _joined(selection.fix, _FIX_CHARS), problems[1:], doubt=selection.doubt)


def opening_of(said: Sequence[Sentence]) -> list[Sentence]:
    worded = [one for one in said if not one.by_staff and len(terms(one.text)) >= 2]
    if not worded:
        return []
    likeliest = max((one for one in worded if one.turn == worded[0].turn), key=_states)
    first = next((one for one in worded if _states(one) >= 0.4 and one.does("failed", "worked") < 0.9), likeliest)
    turn = [one for one in said if one.turn == first.turn]
    least = 0.5 * max(map(_states, turn))
    return [one for one in turn if one is first or (_states(one) >= least and one.does("another") < _LIKELY)]


def samples(said: Sequence[Sentence]) -> dict[Sentence, Sample]:
    """For each sentence from staff's first on: what it does, what was said around it, and what it is about."""
    start = next((n for n, one in enumerate(said) if one.by_staff), len(said))
    ticket = _Ticket(said)
    return {said[n]: Sample.single(ticket.features(n), ticket.marks(n)) for n in range(start, len(said))}


class _Ticket:
    def __init__(self, said: Sequence[Sentence]) -> None:
        self._said, self._opening = said, opening_of(said)
        self._terms = {one: set(terms(one.text)) for one in said}

    def features(self, place: int) -> list[float]:
        one, before, after = self._said[place], self._said[:place], self._said[place + 1 :]
        asked, reply, next_turn, next_reply = (self._turn(one.turn + n) for n in (-1, 1, 2, 3))
        own_before, own_after = ([it for it in some if it.turn == one.turn] for some in (before, after))
        later = [it for it in after if it.turn > one.turn]
        advised = next((n for n, it in enumerate(before) if it.does("step") >= _LIKELY), place)
        until_the_next_step = later[: next((n for n, it in enumerate(later) if it.does("step") >= _LIKELY), None)]
        return [
            *(one.does(label) for label in (*_STAFFS, *_CUSTOMERS)),
            *(
                float(bool(flag))
                for flag in (one.by_staff, one.text.endswith("?"), one.text.endswith(":"), reply, next_turn)
            ),
            *(math.log1p(len(some)) for some in (self._terms[one], literals(one.text), later, before)),
            *_most(self._opening, "problem", "inquiry", "errand", "another"),
            *_most(before[-1:] if own_before else (), "step", "fact", "retracts", "found"),
            *_most(own_after[:1], "step", "fact", "found"),
            *_most(own_before, "step", "retracts", "case", "found"),
            *_most(own_after, "step", "retracts", "case", "worked"),
            *_most(asked if advised < place else (), "failed", "worked", "following", "another", "inquiry", "problem"),
            *_most(before[advised:], "worked", "failed", "another", "found", "step", "retracts"),
            *_most(reply, "failed", "worked", "following", "another", "found", "problem", "inquiry"),
            *_most(next_turn, "step", "fact", "retracts", "case", "question"),
            *_most(next_reply, "failed", "worked"),
            *_most(until_the_next_step, "failed", "worked", "another", "retracts"),
            *_most(later, "step", "retracts", "case", "failed", "worked", "found"),
            *self._nearness(one, self._opening, "problem", "inquiry", "errand"),
            *self._nearness(one, self._opening[:1], *_CUSTOMERS),
            *self._nearness(one, before, "another"),
            *self._nearness(one, asked, "another", "inquiry"),
            *self._nearness(one, after, "retracts"),
            *self._nearness(one, after, "failed"),
            *self._nearness(one, after, "worked", "found"),
            *self._nearness(one, later, "step"),
            max((self._nearness(it, self._opening, *_CUSTOMERS)[0] * it.does("step") for it in later), default=0.0),
            max((self._nearness(it, self._opening, *_CUSTOMERS)[0] for it in own_before + own_after), default=0.0),
        ]

    def marks(self, place: int) -> set[str]:
        """How it opens, and the next step of a later turn: "then" goes on from it, and "instead" replaces it."""
        one = self._said[place]
        steps = [it for it in self._said[place:] if it.turn > one.turn and it.does("step") >= _LIKELY]
        opening = {"own": [one], "next": steps[:1]}
        return {f"{name} {bare(word)}" for name in opening for it in opening[name] for word in it.words.written[:2]}

    def _turn(self, turn: int) -> list[Sentence]:
        return [one for one in self._said if one.turn == turn]

    def _nearness(self, one: Sentence, others: Sequence[Sentence], *labels: str) -> list[float]:
        """To those of `others` that have these labels: by meaning, and by shared words."""
        weights = [other.does(*labels) for other in others]
        meaning = (
            weight * float(one.words.vector @ other.words.vector) for weight, other in zip(weights, others, strict=True)
        )
        shared = (
            weight * math.log1p(len(self._terms[one] & self._terms[other]))
            for weight, other in zip(weights, others, strict=True)
        )
        return [max(meaning, default=0.0), max(shared, default=0.0)]


def _most(sentences: Sequence[Sentence], *labels: str) -> list[float]:
    return [max((one.chances.get(label, 0.0) for one in sentences), default=0.0) for label in labels]


def _why_none(selection: Selection) -> Nothing:
    if sum(one.does("errand") - one.does("problem", "inquiry") for one in selection.opening) > 0:
        return Nothing("it concerns only this customer's account")
    failed = any(one.does("failed") >= _LIKELY for one, _ in selection.chances)
    return Nothing("the advice did not help") if failed and selection.rejected else NO_ADVICE


def _subject(dialogue: Dialogue, encoders: Encoders) -> str:
    """Unless it says no more than "Urgent" or "Question"."""
    subject = _REPLY_MARKS.sub("", dialogue.subject[:_PROBLEM_CHARS]).strip()
    if dialogue.subject_is_an_excerpt or not subject:
        return ""
    if len(terms(subject)) > 2:
        return subject
    return (
        subject if classify_sentences(encoders, "customer", words.read(encoders, [subject]))[0]["aside"] < 0.7 else ""
    )


def _states(one: Sentence) -> float:
    """Before any advice, nothing can have failed or worked: what sounds so describes the problem."""
    stating = one.does("problem", "inquiry", "errand", "failed", "another")
    return stating / (stating + one.does("aside") + 1e-6)


def _without_instructions(said: Sequence[Sentence], encoders: Encoders) -> list[Sentence]:
    """The problem is shown beside the fix, so a customer's own "do this" must not get in that way."""
    pairs = zip(said, classify_sentences(encoders, "staff", [one.words for one in said]), strict=True)
    return [
        one for one, odds in pairs if one.text.endswith("?") or odds["step"] < max(0.6, one.does("problem", "inquiry"))
    ]


def _without_their_setup(said: Sequence[Sentence], encoders: Encoders) -> Sequence[Sentence]:
    """A sentence that only says what the customer has is for their own memory."""
    pairs = zip(said, classify_sentences(encoders, "clauses", [one.words for one in said]), strict=True)
    clearest = max(said, key=lambda one: one.does("problem", "inquiry") * len(terms(one.text)), default=None)
    return [one for one, odds in pairs if one is clearest or odds["fact"] < _SURELY]


def _joined(chosen: Iterable[Sentence], most: int) -> str:
    whole, on_its_own_line = "", False
    for text in dict.fromkeys(one.text for one in chosen):
        if whole and len(whole) + len(text) >= most:
            break
        before, on_its_own_line = on_its_own_line, text.startswith(("```", ">", "$ ", "- ", "* ")) or text[0].isdigit()
        inline = whole.endswith((".", "!", "?", ":")) and not (before or on_its_own_line)
        whole += (" " if inline else "\n") + text
    return whole.strip()[:most]
