"""The languages' cues for notes and their headings, as patterns."""

import re
from functools import cache

from kenner.text.dates import written_date
from kenner.text.language import cues, tables

_WEEKDAY = "|".join(f"{day[:3]}(?:{day[3:]})?" for one in tables("cues") for day in one["dates"]["weekdays"])
DATE = re.compile(rf"(?:\b(?:{_WEEKDAY}),? )?{written_date().pattern}", re.IGNORECASE)
WORK_ITEM = re.compile(
    r"(?<![\w&])#\d{1,5}\b|\b(?!UTF|SHA|ISO|RFC|AES|CVE)[A-Z]{1,8}-\d{2,5}\b"
    r"|\b(?i:PR|MR|task|story|phase|sprint|ticket|issue|session|iteration|round|wave|day) #?\d{1,5}\b"
)


@cache
def cue(group: str, name: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(cues(name, group))})\b", re.IGNORECASE)


def opens_log_entry(heading: str) -> bool:
    """Whether it starts with a date or a task's number. A date at the end only says when a subject was written up."""
    start = heading.lstrip("[( *")
    return bool(DATE.match(start) or WORK_ITEM.match(start))


def is_generic(heading: str) -> bool:
    """Whether a heading or label, such as "Lessons learned", says nothing of what its notes are about."""
    for pattern in (DATE, WORK_ITEM, *(cue("heading", name) for name in ("lasting", "passing", "filler"))):
        heading = pattern.sub(" ", heading)
    return not re.search(r"[^\W\d_]{2}", heading)
