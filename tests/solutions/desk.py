"""Resolved tickets, made and looked at through the routes."""

import json
from itertools import cycle
from pathlib import Path

from kenner.solutions.dialogue import Dialogue

CASES = Path(__file__).parent / "cases"

BLANK = "The label printer feeds paper, but every label comes out blank."
BLANK_FIX = "Turn the roll over so that the coated side faces up, then press Feed twice."


def cases(name):
    return [json.loads(line) for line in (CASES / f"{name}.jsonl").read_text().splitlines()]


def dialogue(*texts, subject="", **typed):
    """The customer writes first, and then they take turns with staff."""
    return Dialogue(subject, list(zip(cycle(["customer", "staff"]), texts)), **typed)


def ticket(ref, *texts, **customer):
    messages = [{"role": role, "text": text} for role, text in dialogue(*texts).turns]
    return {"id": ref, "customer": {"id": f"customer-{ref}", **customer}, "messages": messages}


def learn(staff, *tickets):
    staff.post("/api/tickets/import", {"items": tickets})
    staff.curate()
    return listed(staff)


def listed(staff, status="published"):
    return staff.get(f"/api/solutions?status={status}&limit=200")["items"]


def write(staff, problem, solution, url=None):
    return staff.post("/api/solutions", {"problem": problem, "solution": solution, "url": url})["id"]


def search(staff, query):
    return [one["id"] for one in staff.post("/api/solutions/search", {"query": query})["items"]]


def decisions(staff):
    return staff.get("/api/solutions/decisions")["items"]
