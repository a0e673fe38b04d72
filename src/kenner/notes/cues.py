"""The word lists in cues.toml, as patterns."""

import re
from functools import cache

from kenner.text.packaged import packaged

DATE = re.compile(
    r"\b(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?"
    r"(?:20\d\d[-/]\d\d?[-/]\d\d?|\d\d?[./]\d\d?[./]20\d\d"
    r"|(?:\d\d?\.? )?(?:jan(?:uary?)?|feb(?:ruary?)?|mar(?:ch)?|apr(?:il)?|may|ju(?:ne?|ly?)|aug(?:ust)?"
    r"|(?:sep|sept|o[ck]t|nov|de[cz])(?:ember|ober)?)\.? {1,2}\d{1,4}(?:,? 20\d\d)?\b)",
    re.IGNORECASE,
)
WORK_ITEM = re.compile(
    r"(?<![\w&])#\d{1,5}\b|\b(?!UTF|SHA|ISO|RFC|AES|CVE)[A-Z]{1,8}-\d{2,5}\b"
    r"|\b(?i:PR|MR|task|story|phase|sprint|ticket|issue|session|iteration|round|wave|day) #?\d{1,5}\b"
)


@cache
def cue(group: str, name: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(packaged(__package__, 'cues')[group][name].split())})\b", re.IGNORECASE)


def opens_log_entry(heading: str) -> bool:
    """Whether it starts with a date or a task's number. A date at the end only says when a subject was written up."""
    start = heading.lstrip("[( *")
    return bool(DATE.match(start) or WORK_ITEM.match(start))


def is_generic(heading: str) -> bool:
    """Whether a heading or label, such as "Lessons learned", says nothing of what its notes are about."""
    for pattern in (DATE, WORK_ITEM, *(cue("heading", name) for name in ("lasting", "passing", "filler"))):
        heading = pattern.sub(" ", heading)
    return not re.search(r"[^\W\d_]{2}", heading)
