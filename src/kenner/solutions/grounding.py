"""Checks that a fix worded by a model says what staff said, so that a customer cannot plant one through it."""

import re
from collections.abc import Sequence

from kenner.privacy.spans import PLACEHOLDER
from kenner.solutions.literals import literals, reversals
from kenner.text.sentences import sentences
from kenner.text.terms import terms

_CODE = re.compile(r"```\w*\n(.*?)```|`([^`\n]+)`", re.DOTALL)
_NUMBERING = re.compile(r"^\s*\d{1,2}[.)] ", re.MULTILINE)
_STAFFS_SHARE = 0.6


def fault(fix: str, staff: Sequence[str], customer: Sequence[str]) -> str | None:
    """What is wrong with `fix`, in words for the model, or None."""
    fix, written = _NUMBERING.sub("", PLACEHOLDER.sub(" ", fix)), "\n".join(staff)
    if not literals(fix) <= literals(written) | set(terms(written)) or not _copies_code(fix, written):
        return "The solution has a command, setting, address or number that staff did not write. Copy theirs exactly."
    staffs = set(terms(written))
    customers = set(terms("\n".join(customer))) - staffs
    if not reversals(fix) <= reversals(written) or not all(_rests_on(one, staffs, customers) for one in sentences(fix)):
        return "The solution says something that staff did not say. Use their words."
    return None


def _copies_code(fix: str, written: str) -> bool:
    dense = "".join(written.split())
    return all("".join((block or span).split()) in dense for block, span in _CODE.findall(fix))


def _rests_on(sentence: str, staffs: set[str], customers: set[str]) -> bool:
    """One word of the customer's may name the thing that is meant. Two can be an instruction."""
    used = set(terms(sentence))
    return len(used & staffs) >= _STAFFS_SHARE * len(used) and len(used & customers) <= 1
