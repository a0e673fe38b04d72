"""Tells a lesson from a line of a task log, by its meaning, its wording and where it stands."""

from collections.abc import Sequence

from kenner.encoders.floats import Floats
from kenner.encoders.local import Encoders
from kenner.meaning.examples import classify
from kenner.meaning.weights import softened_log
from kenner.memory.store import SPACES
from kenner.notes.cues import WORK_ITEM, cue, is_generic, opens_log_entry
from kenner.notes.markdown import Note
from kenner.text.literals import CODE_SPAN

SPACE = SPACES["topics"]
TASK_LOG = "reports the progress of a task, and teaches nothing that lasts"

# In log odds. Losing a lesson costs more than keeping a line of a log.
_BENEFIT_OF_DOUBT = 1.5
_LESSONS_HEADING, _LASTING_HEADING, _PASSING_HEADING, _LOG_HEADING, _FINISHED = 2.5, 2.0, -1.25, -3.0, -4.75


def lasting(encoders: Encoders, notes: Sequence[Note], vectors: Floats) -> list[float]:
    """For each note, the log odds that it will still be of use when the task at hand is over."""
    chances = classify(encoders, "notes", [note.body for note in notes], vectors)
    return [
        _log_odds(chance["lesson"] + chance["reversal"]) + _BENEFIT_OF_DOUBT + _setting(note)
        for note, chance in zip(notes, chances, strict=True)
    ]


def merit(note: Note, odds: float) -> float:
    """From 0 to 1, how much it reads as advice. It orders the lessons that have the same evidence."""
    advises = bool(cue("note", "advice").search(CODE_SPAN.sub("X", note.body)))
    return round(0.5 * min(max(odds, 0) / 6, 1) + 0.3 * advises + 0.2 * (len(note.body.split()) >= 8), 2)


def _log_odds(chance: float) -> float:
    """The classifier is surer of a real file's lines than it should be, so a heading can still turn it."""
    return (softened_log(chance) - softened_log(1 - chance)) / 1.5


def _setting(note: Note) -> float:
    """What a ticked box says of a note, or else the nearest heading that gives a sign."""
    if note.body.startswith(("[x]", "[X]")):
        return _FINISHED
    if note.body.startswith("1. "):  # a procedure
        return _LASTING_HEADING
    return next(filter(None, map(_sign_of, reversed(note.context))), 0.0)


def _sign_of(heading: str) -> float:
    # "Session log" is about time, and "Session cookies" is not.
    generic, logged = is_generic(heading), opens_log_entry(heading)
    if cue("heading", "lasting").search(heading) and (generic or not logged):
        return _LESSONS_HEADING if generic else _LASTING_HEADING
    if generic and cue("heading", "finished").search(heading):
        return _FINISHED
    if logged or (generic and cue("heading", "passing").search(heading)):
        return _LOG_HEADING
    return _PASSING_HEADING if cue("heading", "passing").search(heading) or WORK_ITEM.search(heading) else 0.0
