"""The workers' queue, on Procrastinate. A job holds a bank's id and nothing else.

A job is only a hint that a bank has work: the journal says what is owed, and the bank's lease keeps curators apart.
So a lost job costs a few seconds, and one that runs twice costs nothing.
"""

from collections.abc import Collection
from typing import Any

from procrastinate import App, SyncPsycopgConnector
from sqlalchemy import text

from kenner.db.database import Database
from kenner.db.postgres.connections import raw_cursor

CURATE, QUEUE = "kenner.curate", "kenner"
HEARTBEAT_SECONDS, _SILENT_SECONDS = 3, 15

_QUEUED = text("""
    SELECT (args ->> 'bank_id')::bigint FROM procrastinate_jobs
    WHERE status = 'todo' AND task_name = :task AND (args ->> 'bank_id')::bigint = ANY(:banks)
""").bindparams(task=CURATE)
_ALIVE = f"SELECT id FROM procrastinate_workers WHERE last_heartbeat > now() - interval '{_SILENT_SECONDS} s'"
_HAS_WORKERS = text(f"SELECT EXISTS ({_ALIVE})")
_CLEAR_ABANDONED = text(f"""
    DELETE FROM procrastinate_jobs
    WHERE status = 'doing' AND task_name = :task AND (worker_id IS NULL OR worker_id NOT IN ({_ALIVE}))
""").bindparams(task=CURATE)


class Jobs:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._app = App(connector=SyncPsycopgConnector())  # never opened: it is handed Kenner's connections

    def has_workers(self) -> bool:
        with self._db.read() as conn:
            return bool(conn.scalar(_HAS_WORKERS))

    def clear_abandoned(self) -> None:
        """Removes the jobs that dead workers had in hand."""
        with self._db.write() as conn:
            conn.execute(_CLEAR_ABANDONED)

    def offer(self, bank_ids: Collection[int]) -> None:
        """Queues a job for each of these banks that has none waiting."""
        if not bank_ids:
            return
        with self._db.write() as conn, raw_cursor(conn) as cursor:
            queued = set(conn.scalars(_QUEUED, {"banks": list(bank_ids)}))
            jobs: list[dict[str, Any]] = [{"bank_id": bank_id} for bank_id in bank_ids if bank_id not in queued]
            if jobs:
                self._app.configure_task(CURATE, queue=QUEUE, connection=cursor.connection).batch_defer(*jobs)
