"""Tells a lesson from a line of a task log, by its meaning, its grammar and where it stands."""

import math
import re
from collections.abc import Sequence

import numpy as np

from kenner.encoders.floats import Floats
from kenner.encoders.local import Encoders
from kenner.meaning.classifier import Classifier, fitted_once
from kenner.memory.store import SPACES
from kenner.notes.cues import DATE, WORK_ITEM, cue, is_generic, opens_log_entry
from kenner.notes.markdown import Note
from kenner.text.packaged import labelled_lines, packaged

SPACE = SPACES["topics"]
TASK_LOG = "reports the progress of a task, and teaches nothing that lasts"

_SIGN_WEIGHT = 0.35  # beside a unit vector
# In log odds. Losing a lesson costs more than keeping a line of a log.
_BENEFIT_OF_DOUBT = 0.75
_LESSONS_HEADING, _LASTING_HEADING, _PASSING_HEADING, _LOG_HEADING, _FINISHED = 2.5, 2.0, -0.75, -2.25, -4.0

_CODE = re.compile(r"`[^`\n]*`")
_OPENING = re.compile(r"[\W\d_]*+(?:(?:I|we|also|successfully) )?", re.IGNORECASE)
_AFTER_LABEL = re.compile(r".{1,80}?(?::\**| [-–—]) +")
_PARTICIPLE = re.compile(r"\w+ (?:in|by|as|at|from|for|via|with|on|to|per|under|when|if|that|into|through)\b")
_MARK = re.compile(r"\[[ xX]\]|[✅✔☑🚧⏳]")
_TALLY = re.compile(r"\b\d{1,6}(?:/\d{1,6})? (?:\w+ )?(?:tests?|files?|pass\w*|fail\w*|errors?|warnings?|issues?)\b")
_COMMIT = re.compile(r"\b(?=[a-f]{0,6}\d)(?=\d{0,6}[a-f])[0-9a-f]{7,12}\b")


def examples() -> tuple[list[str], list[str]]:
    """The texts, and the group of each: a topic, `facts` or `task_log`."""
    file = packaged(__package__, "examples")
    return labelled_lines(file["lasting"], {"facts": file["facts"], "task_log": file["task_log"]})


def lasting(encoders: Encoders, notes: Sequence[Note], vectors: Floats) -> list[float]:
    """For each note, the log odds that it will still be of use when the task at hand is over."""
    chances = _classifier(encoders).predict(_features([note.body for note in notes], vectors))
    return [
        math.log((chance["lesson"] + 1e-6) / (chance["task_log"] + 1e-6)) + _BENEFIT_OF_DOUBT + _setting(note)
        for note, chance in zip(notes, chances, strict=True)
    ]


def merit(note: Note, odds: float) -> float:
    """From 0 to 1, how much it reads as advice. It orders the lessons that have the same evidence."""
    advises = bool(cue("text", "advice").search(_CODE.sub("X", note.body)))
    return round(0.5 * min(max(odds, 0) / 8, 1) + 0.3 * advises + 0.2 * (len(note.body.split()) >= 8), 2)


@fitted_once
def _classifier(encoders: Encoders) -> Classifier:
    texts, groups = examples()
    labels = ["task_log" if name == "task_log" else "lesson" for name in groups]
    return Classifier.fit(_features(texts, encoders.embed_examples(texts, SPACE)), labels)


def _features(texts: Sequence[str], vectors: Floats) -> Floats:
    signs = np.array([_signs(text) for text in texts], dtype=np.float32)
    return np.hstack([vectors, _SIGN_WEIGHT * signs])


def _signs(text: str) -> list[bool]:
    prose = _CODE.sub("X", text[:600])
    label = _AFTER_LABEL.match(prose)
    return [
        _reports(prose),
        bool(label and _reports(prose[label.end() :])),
        *(bool(cue("text", name).search(prose)) for name in ("advice", "present", "past", "passing", "finished")),
        bool(DATE.search(prose) or WORK_ITEM.search(prose) or _COMMIT.search(text[:600])),
        bool(_MARK.search(prose[:4])),
        bool(_TALLY.search(prose)),
    ]


def _reports(prose: str) -> bool:
    """Whether it opens as a report does: "Added a cache", but not "Stored in Redis"."""
    start = _OPENING.sub("", prose, count=1)
    return bool(cue("text", "did").match(start)) and not _PARTICIPLE.match(start)


def _setting(note: Note) -> float:
    """What a ticked box says of a note, or else the nearest heading that gives a sign."""
    if note.body.startswith(("[x]", "[X]")):
        return _FINISHED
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
