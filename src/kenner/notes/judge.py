"""Tells a lesson from a line of a task log, by its meaning, its wording and where it stands."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

import numpy as np

from kenner.encoders.floats import Floats
from kenner.encoders.local import Encoders
from kenner.meaning.classifier import Chances
from kenner.meaning.examples import classify
from kenner.meaning.weights import softened_log
from kenner.memory.store import SPACES
from kenner.notes.cues import DATE, WORK_ITEM, cue, is_generic, opens_log_entry
from kenner.notes.events import Verdict
from kenner.notes.markdown import Note, joined, label_of
from kenner.text.literals import CODE_SPAN
from kenner.text.opposites import is_negated
from kenner.text.sentences import sentences

SPACE = SPACES["topics"]
TASK_LOG = "reports the progress of a task, and teaches nothing that lasts"
EMPTY = "says nothing by itself, as a bare heading or link does"

# In log odds. Losing a lesson costs more than keeping a line of a log.
_BENEFIT_OF_DOUBT = 1.5
_LESSONS_HEADING, _LASTING_HEADING, _PASSING_HEADING, _LOG_HEADING, _FINISHED = 2.5, 2.0, -1.25, -3.0, -4.75
_QUALIFIES, _REVERSES, _PROBABLY, _SURELY = 0.4, 0.02, 0.6, 0.9
_JOINS, _LONGEST_JOINED = 0.7, 1200
_LINK = re.compile(r"\[[^\[\]\n]*+\]\([^()\s]*+\)|<?https?://\S++|\[\[[^\[\]\n]*+\]\]")


def whole(encoders: Encoders, notes: Sequence[Note]) -> list[Note]:
    """The notes of one file, each with all that it must not be parted from.

    That is the headings without which it would be misread ("Never do these", "Only in staging"), the reason and the
    steps that follow a rule, and the rest of an incident's story.
    """
    labels = [label_of(note.body) for note in notes]
    kinds = _kinds_of(
        encoders, [text for note, label in zip(notes, labels, strict=True) for text in (*note.context, label)]
    )
    steps = ((one[:n], one[n]) for one in {note.context for note in notes} for n in range(1, len(one)))
    logs = {above for above, heading in steps if opens_log_entry(above[-1]) and _sign_of(heading) == _LESSONS_HEADING}
    found: list[Note] = []
    for note, label in zip(notes, labels, strict=True):
        context = tuple(takewhile(lambda heading: kinds[heading] != "goes_on", note.context))
        story = context[-1] if context and kinds[context[-1]] == "story" else ""
        if found and len((before := found[-1]).body) + len(note.body) < _LONGEST_JOINED:
            leans = (kinds[label] == "goes_on" or context != note.context) and before.context[: len(context)] == context
            if leans or (story and before.body.startswith(story)):
                lead = "".join(f"{one}: " for one in note.context[len(before.context) :] if one not in before.body)
                found[-1] = replace(joined(before, replace(note, body=lead + note.body)), parts=(*before.parts, note))
                continue
        when = ": ".join(heading for heading in note.context if kinds[heading] == "qualifies")
        first = replace(note, body=f"{story}: {note.body}", context=context[:-1]) if story else note
        found.append(replace(first, when=when, logged=note.context in logs, parts=(note,)))
    return found


def _kinds_of(encoders: Encoders, headings: Sequence[str]) -> dict[str, str]:
    """By the labels of headings.toml. A heading that is kept in vain does less harm than notes that are joined so."""
    kinds = dict.fromkeys(headings, "plain")
    texts = [one for one in kinds if one and not (_sign_of(one) <= _LOG_HEADING and is_generic(one))]
    found = classify(encoders, "headings", texts, encoders.embed(texts, SPACE)) if texts else []
    for text, chances in zip(texts, found, strict=True):
        if chances["story"] >= _JOINS and not is_generic(text) and not WORK_ITEM.search(text):
            kinds[text] = "story"
        elif chances["goes_on"] >= _JOINS and _sign_of(text) != _LESSONS_HEADING:
            kinds[text] = "goes_on"
        elif (chances["qualifies"] >= _QUALIFIES or is_negated(text)) and not opens_log_entry(text):
            kinds[text] = "qualifies"
    return kinds


def verdicts(encoders: Encoders, notes: Sequence[Note], vectors: Sequence[Floats]) -> list[Verdict]:
    found = classify(encoders, "notes", [_undated(note.body) for note in notes], np.array(vectors))
    return [_verdict(encoders, note, chances) for note, chances in zip(notes, found, strict=True)]


def _verdict(encoders: Encoders, note: Note, chances: Chances) -> Verdict:
    if chances["empty"] >= _PROBABLY or not any(map(str.isalpha, _LINK.sub("", note.body))):
        return Verdict(dropped=EMPTY)
    odds = _log_odds(_lasts(chances)) + _BENEFIT_OF_DOUBT + _setting(note)
    if odds <= 0 and (note.logged or not _ends_in_a_lesson(encoders, note)):
        return Verdict(dropped=EMPTY if chances["empty"] > chances["task_log"] else TASK_LOG)
    # How much it reads as advice orders the lessons that have the same evidence.
    advises = bool(cue("note", "advice").search(CODE_SPAN.sub("X", note.body)))
    merit = 0.5 * min(max(odds, 0) / 7, 1) + 0.3 * advises + 0.2 * (len(note.body.split()) >= 8)
    return Verdict(merit=round(merit, 2), reverses=chances["reversal"] >= _REVERSES)


def _undated(body: str) -> str:
    """A lesson that is written down under its date is no less one."""
    return body[found.end() :].lstrip(" :,.-–—") or body if (found := DATE.match(body)) else body


def _lasts(chances: Chances) -> float:
    return chances["lesson"] + chances["reversal"]


def _ends_in_a_lesson(encoders: Encoders, note: Note) -> bool:
    """The story of an incident reads like a log, up to what was learned from it."""
    *story, end = sentences(note.body) or [""]
    return bool(story) and _lasts(classify(encoders, "notes", [end], encoders.embed([end], SPACE))[0]) >= _SURELY


def _log_odds(chance: float) -> float:
    """The classifier is surer of a real file's lines than it should be, so a heading can still turn it."""
    return (softened_log(chance) - softened_log(1 - chance)) / 1.5


def _setting(note: Note) -> float:
    """What a ticked box says of a note, or else the nearest heading that gives a sign."""
    if note.logged or note.body.startswith(("[x]", "[X]")):
        return _FINISHED
    if note.body.startswith("1. ") or (note.context and note.when.endswith(note.context[-1])):  # a procedure, a rule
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
