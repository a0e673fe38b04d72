"""A Procrastinate worker that curates. It outlasts a restart of the database, and needs the `postgres` extra."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import psycopg
from procrastinate import App, PsycopgConnector, RetryStrategy
from procrastinate.exceptions import ConnectorException
from procrastinate.jobs import Status

from kenner.db.postgres.database import Postgres
from kenner.db.postgres.jobs import CURATE, HEARTBEAT_SECONDS, QUEUE, SILENT_SECONDS, Jobs
from kenner.errors import Unavailable
from kenner.logs import log_failure
from kenner.memory.curator import Curator

_TURN_SECONDS = 2  # then a bank with more to do goes to the back of the queue
_SWEEP_SECONDS, _POLL_SECONDS, _RECONNECT_SECONDS = 5, 0.5, 2

logger = logging.getLogger(__name__)


class Worker:
    def __init__(self, db: Postgres, curator: Curator, concurrency: int) -> None:
        self._db, self._curator, self._concurrency, self._jobs = db, curator, concurrency, Jobs(db)

    async def run(self) -> None:
        """Until it is cancelled, and then until the batches in hand are done."""
        asyncio.get_running_loop().set_exception_handler(_report)
        while True:
            try:
                await self._work()
            except (ConnectorException, psycopg.OperationalError):
                logger.error("The queue cannot be reached. Trying again.")
            if (task := asyncio.current_task()) and task.cancelling():
                return  # the error took the place of the cancellation
            await asyncio.sleep(_RECONNECT_SECONDS)

    async def _work(self) -> None:
        app = App(connector=PsycopgConnector(kwargs=self._db.connections.options, min_size=1, max_size=2, timeout=5))
        app.task(name=CURATE, retry=RetryStrategy(max_attempts=4, exponential_wait=2))(self._curate)
        await asyncio.to_thread(self._wait_for_database)
        async with app.open_async():
            sweeping = asyncio.create_task(_every(_SWEEP_SECONDS, lambda: self._sweep(app)))
            try:
                await app.run_worker_async(
                    queues=[QUEUE],
                    concurrency=self._concurrency,
                    listen_notify=False,  # LISTEN does not pass a transaction pooler
                    fetch_job_polling_interval=_POLL_SECONDS,
                    update_heartbeat_interval=HEARTBEAT_SECONDS,
                    delete_jobs="always",
                    install_signal_handlers=False,
                )
            finally:
                sweeping.cancel()

    def _wait_for_database(self) -> None:
        """Procrastinate's own pool would back off for longer and longer."""
        try:
            self._db.ping()
        except Unavailable:
            raise ConnectorException from None

    def _curate(self, bank_id: int) -> None:
        end = time.monotonic() + _TURN_SECONDS
        try:
            while (bank := self._curator.key_of(bank_id)) and self._curator.curate(bank):
                if time.monotonic() > end:
                    return self._jobs.offer([bank_id])
        except Exception as error:
            log_failure(logger, f"Bank {bank_id} could not be curated", error)
            # Procrastinate logs what a job raises, and the first error may quote a customer.
            raise Unavailable("The job is tried again.") from None

    async def _sweep(self, app: App) -> None:
        """Clears away dead workers' jobs, and queues whatever is owed and has no job."""
        for job in await app.job_manager.get_stalled_jobs(queue=QUEUE, seconds_since_heartbeat=SILENT_SECONDS):
            with suppress(ConnectorException):  # another worker was first
                await app.job_manager.finish_job(job, Status.FAILED, delete_job=True)
        await asyncio.to_thread(lambda: self._jobs.offer([bank.id for bank in self._curator.waiting()]))


def _report(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """A job whose end could not be recorded is left to the sweep."""
    if not isinstance(context.get("exception"), ConnectorException):
        loop.default_exception_handler(context)


async def _every(seconds: float, step: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await step()
        except ConnectorException:
            pass  # the worker meets the same failure, and reports it
        except Exception as error:
            log_failure(logger, "The sweep for lost jobs failed", error)
        await asyncio.sleep(seconds)
