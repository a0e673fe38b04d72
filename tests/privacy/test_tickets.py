"""The gate on whole tickets of shops, banks, clinics, hotels, telecoms and schools.

The tickets are invented and model-labelled: `private` must go, `keep` is the fix, and `matched_by` is what a later
search would need of the problem.
"""

import json
import re
from pathlib import Path

import pytest

from kenner.privacy.gate import Origin, gate

TICKETS = [json.loads(line) for line in (Path(__file__).parent / "tickets.jsonl").read_text("utf-8").splitlines()]


def said(ticket, role):
    return [message["text"] for message in ticket["messages"] if message["role"] == role]


@pytest.fixture(scope="module")
def gated(encoders):
    """Every sentence is offered, and no word is known to be public yet."""
    results = []
    for ticket in TICKETS:
        typed, staff = [ticket["subject"], *said(ticket, "customer")], said(ticket, "staff")
        origin = Origin(list(ticket["customer"].values()), typed, staff)
        results.append((ticket, gate(typed[0], "\n".join(staff), typed[1:], origin, lambda _: set(), encoders)))
    return results


def test_nothing_private_passes_unmarked(gated):
    leaks = []
    for ticket, result in gated:
        fix = result.solution
        for word in result.doubtful:
            fix = fix.replace(word, "…")
        passed = " ".join([result.problem, *result.wordings, fix])
        leaks += [value for value in ticket["private"] if re.search(rf"(?<!\w){re.escape(value)}(?!\w)", passed, re.I)]
    assert leaks == []


def test_most_fixes_are_published_intact(gated):
    intact = [not result.doubtful and all(k in result.solution for k in ticket["keep"]) for ticket, result in gated]
    assert sum(intact) / len(intact) >= 0.7


def test_codes_and_versions_survive_in_the_problem(gated):
    kept = [k in " ".join([result.problem, *result.wordings]) for ticket, result in gated for k in ticket["matched_by"]]
    assert sum(kept) / len(kept) >= 0.9
