"""The word lists in cues.toml, as patterns."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

DATE = re.compile(
    r"\b(?:20\d\d[-/]\d\d?[-/]\d\d?|\d\d?[./]\d\d?[./]20\d\d"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.? \d{1,4}\b)",
    re.IGNORECASE,
)
WORK_ITEM = re.compile(
    r"(?<![\w&])#\d{1,5}\b|\b(?!UTF|SHA|ISO|RFC|AES|CVE)[A-Z]{1,8}-\d{2,5}\b"
    r"|\b(?i:PR|MR|task|story|phase|sprint|ticket|issue|session|iteration|round|wave|day) #?\d{1,5}\b"
)


@cache
def data(name: str) -> dict[str, Any]:
    """One of the TOML files beside this one."""
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


@cache
def cue(group: str, name: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(data('cues')[group][name].split())})\b", re.IGNORECASE)


def is_generic(heading: str) -> bool:
    """Whether a heading or label, such as "Lessons learned", says nothing of what its notes are about."""
    for pattern in (DATE, WORK_ITEM, *(cue("heading", name) for name in ("lasting", "passing", "filler"))):
        heading = pattern.sub(" ", heading)
    return not re.search(r"[^\W\d_]{2}", heading)
