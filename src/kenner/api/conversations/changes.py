"""Wakes the requests that wait for a change in a customer's tickets.

It asks the database, so a change made by any process counts. One query a second serves all who wait in this process.
"""

import asyncio
import signal
from collections.abc import Collection
from dataclasses import dataclass

from anyio import to_thread
from sqlalchemy import Connection, func, select

from kenner.batches import batched
from kenner.db.database import Database
from kenner.db.tables.desk import tickets

_TICK_SECONDS = 1
_IDS_IN_A_QUERY = 5000


@dataclass(frozen=True)
class _Waiter:
    customer_id: str
    version: str


class Changes:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._waiting: dict[asyncio.Future[None], _Waiter] = {}
        self._watching: asyncio.Task[None] | None = None

    def after(self, customer_id: str, version: str) -> asyncio.Future[None]:
        """Done once the customer's tickets are no longer at `version`. Cancel it to stop waiting."""
        changed = asyncio.get_running_loop().create_future()
        self._waiting[changed] = _Waiter(customer_id, version)
        changed.add_done_callback(self._waiting.pop)
        if self._watching is None or self._watching.done():
            self._watching = asyncio.create_task(self._watch())
        return changed

    async def _watch(self) -> None:
        while self._waiting:
            await asyncio.sleep(_TICK_SECONDS)
            waiting = dict(self._waiting)
            current = await to_thread.run_sync(self._read, {one.customer_id for one in waiting.values()})
            for changed, one in waiting.items():
                if not changed.done() and (_stopping() or current.get(one.customer_id) != one.version):
                    changed.set_result(None)

    def _read(self, customer_ids: Collection[str]) -> dict[str, str]:
        try:
            with self._db.read() as conn:
                return versions(conn, customer_ids)
        except Exception:
            return {}  # wakes everyone, and each request meets and reports the fault in its own read


def versions(conn: Connection, customer_ids: Collection[str]) -> dict[str, str]:
    """For each customer, a value that changes with every message and every change of a ticket's status."""
    c = tickets.c
    found: dict[str, list[str]] = {one: [] for one in customer_ids}
    groups = (c.customer_id, c.status, c.with_staff)
    query = select(*groups, func.count(), func.sum(c.message_count)).group_by(*groups).order_by(*groups)
    for batch in batched(found, _IDS_IN_A_QUERY):
        for owner, status, with_staff, count, messages in conn.execute(query.where(c.customer_id.in_(batch))):
            found[owner].append(f"{status}{with_staff:d}.{count}.{messages}")
    return {owner: "-".join(parts) for owner, parts in found.items()}


def _stopping() -> bool:
    """uvicorn waits for open requests before it tells the app to stop, so its signal handler's server is asked."""
    server = getattr(signal.getsignal(signal.SIGTERM), "__self__", None)
    return bool(getattr(server, "should_exit", False))
