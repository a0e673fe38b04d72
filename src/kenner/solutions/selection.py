"""Picks a ticket's problem and its fix from the sentences that were written."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from kenner.encoders.local import Encoders
from kenner.solutions import roles
from kenner.solutions.dialogue import Dialogue, Role
from kenner.solutions.entries import Lesson, Nothing
from kenner.solutions.literals import names
from kenner.solutions.trimming import trimmed
from kenner.text.terms import terms

_PROBLEM_CHARS, _FIX_CHARS = 320, 2000
_MOST_WORDINGS = 4


@dataclass(frozen=True)
class Sentence:
    text: str
    odds: roles.Odds

    def does(self, *labels: str) -> float:
        return sum(self.odds[label] for label in labels)


@dataclass(frozen=True)
class Exchange:
    """What staff wrote in a row, and what the customer wrote next."""

    staff: Sequence[Sentence]
    customer: Sequence[Sentence]

    def reply(self, *labels: str) -> float:
        return max((one.does(*labels) for one in self.customer), default=0.0)


def select(dialogue: Dialogue, encoders: Encoders) -> Lesson | Nothing:
    if not dialogue.texts("staff") and not dialogue.solution:
        return Nothing("no member of staff replied")
    exchanges = _exchanges(dialogue, encoders)
    advised = [n for n, exchange in enumerate(exchanges) if _advises(exchange.staff)]
    held = [n for n in advised if not _failed(exchanges[n:], superseded=n != advised[-1])]
    fix = dialogue.solution or _joined((one.text for n in held for one in _advice(exchanges[n].staff)), _FIX_CHARS)
    if not fix:
        return Nothing("the advice did not help" if advised else "staff gave no advice that others could use")
    problems = _problems(dialogue, exchanges[: held[0] if held else None])
    if not problems:
        return Nothing("it describes no problem")
    return Lesson(problems[0], fix, problems[1:])


def _exchanges(dialogue: Dialogue, encoders: Encoders) -> list[Exchange]:
    said = [(role, sentence) for role, text in dialogue.turns for sentence in trimmed(text)]
    speakers: tuple[Role, Role] = ("staff", "customer")
    odds = {who: iter(roles.judge(encoders, who, [text for role, text in said if role == who])) for who in speakers}
    runs = [[Sentence(text, next(odds[role])) for _, text in run] for role, run in groupby(said, lambda one: one[0])]
    if said and said[0][0] == "customer":
        runs.insert(0, [])
    return [Exchange(*[*runs[n : n + 2], []][:2]) for n in range(0, len(runs), 2)]


def _advises(staff: Sequence[Sentence]) -> bool:
    return any(one.does("step", "fact") >= 0.6 and len(terms(one.text)) >= 3 for one in staff)


def _advice(staff: Sequence[Sentence]) -> list[Sentence]:
    return [one for one in staff if one.does("step", "fact") >= (0.15 if names(one.text) else 0.4)]


def _failed(onwards: Sequence[Exchange], superseded: bool) -> bool:
    first = onwards[0]
    if superseded:
        return first.reply("failed", "problem") > max(first.reply("following", "worked"), 0.4)
    return first.reply("failed") > 0.6 and max(one.reply("worked") for one in onwards) < 0.5


def _problems(dialogue: Dialogue, before: Sequence[Exchange]) -> list[str]:
    """The problem as it is shown, then its other wordings."""
    told = [[one.text for one in exchange.customer if one.does("problem", "failed") >= 0.4] for exchange in before]
    opening = next(filter(None, told), [])
    first = " ".join((dialogue.texts("customer") or [""])[0].split())
    subject = "" if first.startswith(dialogue.subject.rstrip("…. ")) else dialogue.subject
    shown = _joined(opening, _PROBLEM_CHARS)
    whole = _joined([f"{subject}:"] * bool(subject) + [text for run in told for text in run], 2 * _PROBLEM_CHARS)
    parts = [text[:_PROBLEM_CHARS] for text in opening if len(terms(text)) >= 4]
    return list(dict.fromkeys(filter(None, [dialogue.problem, shown, subject, whole, *parts])))[: 1 + _MOST_WORDINGS]


def _joined(texts: Iterable[str], most: int) -> str:
    whole = ""
    for text in texts:
        if whole and len(whole) + len(text) >= most:
            break
        whole += (" " if whole.endswith((".", "!", "?", ":")) else "\n") + text
    return whole.strip()[:most]
