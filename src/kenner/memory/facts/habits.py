"""A few facts from what a customer does, once it has shown on several days."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from sqlalchemy import select

from kenner.db.tables.memory import journal, memories
from kenner.encoders.floats import Floats
from kenner.memory.bank import Bank
from kenner.memory.decisions import Add, Confirm, Decision, Retire, Supersede
from kenner.memory.entries import Draft, Entry
from kenner.memory.facts.forgetting import Tombstones
from kenner.memory.journal import Observation
from kenner.text.language import phrase

_HOURS = "habit:hours"
_DAYS, _USUAL_SHARE, _MOST_TOOLS, _OBSERVATIONS_READ = 3, 0.7, 3, 200
_PARTS_OF_DAY = ["night"] * 5 + ["morning"] * 7 + ["afternoon"] * 6 + ["evening"] * 5 + ["night"]


@dataclass(frozen=True)
class Sign:
    """One observation's hint of a habit. A habit has one entry at most, with one `value`."""

    habit: str
    value: str
    text: str


def sign_of(kind: str, details: dict[str, object]) -> Sign | None:
    language = str(details.get("language"))
    if kind == "tool" and isinstance(tool := details.get("tool"), str):
        return Sign(f"habit:tool:{tool}", tool, phrase(language, "memory.tool", tool=tool.replace("_", " ")))
    if kind == "message" and isinstance(hour := details.get("hour"), int):
        return Sign(_HOURS, _PARTS_OF_DAY[hour], phrase(language, f"memory.{_PARTS_OF_DAY[hour]}"))
    return None


def derive(bank: Bank, tombstones: Tombstones, seen: Observation, sign: Sign, vector: Floats) -> Iterator[Decision]:
    derived = bank.entries(memories.c.source == "derived")
    held = next((entry for entry in derived if entry.attrs["habit"] == sign.habit), None)
    if held and held.attrs["value"] == sign.value:
        if seen.said_at.date() > held.said_at.date():
            yield Confirm(held.id, "seen on another day")
        return
    days = _days(bank, tombstones, seen, sign.habit)
    mine = sum(value == sign.value for _, value in days)
    if mine < _DAYS or mine < _USUAL_SHARE * len(days):
        return
    draft = Draft(sign.text, vector, seen.said_at, "derived", attrs={"habit": sign.habit, "value": sign.value})
    reason = f"seen on {mine} different days"
    if held:
        yield Supersede((held.id,), draft, reason)
    else:
        yield from _make_room(derived, sign)
        yield Add(draft, reason)


def _make_room(derived: list[Entry], sign: Sign) -> Iterator[Retire]:
    tools = [entry for entry in derived if entry.attrs["habit"] != _HOURS]
    if sign.habit != _HOURS and len(tools) >= _MOST_TOOLS:
        yield Retire(min(tools, key=lambda entry: entry.said_at).id, "other tools were used more recently")


def _days(bank: Bank, tombstones: Tombstones, seen: Observation, habit: str) -> set[tuple[date, str]]:
    """The days on which each value of the habit showed lately, since it was last deleted."""
    recent = select(journal.c.said_at, journal.c.details).filter_by(bank_id=bank.id, kind=seen.kind)
    recent = recent.where(journal.c.id <= seen.id).order_by(journal.c.id.desc()).limit(_OBSERVATIONS_READ)
    if deleted := tombstones.up_to([habit]):
        recent = recent.where(journal.c.said_at > deleted)
    signs = ((row.said_at.date(), sign_of(seen.kind, row.details)) for row in bank.conn.execute(recent))
    return {(day, sign.value) for day, sign in signs if sign and sign.habit == habit}
