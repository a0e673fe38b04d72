"""How much is remembered, noted once for each day, since a deleted memory leaves nothing to count later."""

from collections import defaultdict
from datetime import date

from sqlalchemy import Connection, func, select

from kenner.db.columns import now
from kenner.db.database import Database, upsert
from kenner.db.tables.console import memory_sizes
from kenner.db.tables.memory import banks
from kenner.db.tables.solutions import solutions


def note(db: Database) -> None:
    with db.write() as conn:
        for kind, entries in _current(conn).items():
            row = upsert(conn, memory_sizes).values(day=now().date(), kind=kind, entries=entries)
            conn.execute(row.on_conflict_do_update(index_elements=["day", "kind"], set_={"entries": entries}))


def since(conn: Connection, first: date) -> dict[date, dict[str, int]]:
    """Active entries by day and kind of bank. A day on which Kenner did not run is missing."""
    days: dict[date, dict[str, int]] = defaultdict(dict)
    for day, kind, entries in conn.execute(select(memory_sizes).where(memory_sizes.c.day >= first)):
        days[day][kind] = entries
    return days | {now().date(): _current(conn)}


def _current(conn: Connection) -> dict[str, int]:
    sizes = conn.execute(select(banks.c.kind, func.sum(banks.c.size)).group_by(banks.c.kind))
    # The solutions bank has an entry for each wording.
    published = conn.scalar(select(func.count()).where(solutions.c.status == "published"))
    return {kind: int(size) for kind, size in sizes} | {"solutions": published or 0}
