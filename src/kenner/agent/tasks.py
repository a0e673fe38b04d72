"""Work that must finish even if the client that asked for it has gone."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from anyio import to_thread

from kenner.agent.retries import StillRunning

T = TypeVar("T")

_running: set[asyncio.Task[Any]] = set()


async def to_the_end(work: Coroutine[Any, Any, T]) -> T:
    task = asyncio.create_task(work)
    _running.add(task)
    task.add_done_callback(_forget)
    return await asyncio.shield(task)


async def finish_running() -> None:
    loop = asyncio.get_running_loop()
    await asyncio.gather(*(task for task in list(_running) if task.get_loop() is loop), return_exceptions=True)


async def when_free(attempt: Callable[[], T]) -> T:
    """Tries on a thread until no other request is at the same work. That request's time limit bounds the wait."""
    pause = 0.05
    while True:
        try:
            return await to_thread.run_sync(attempt)
        except StillRunning:
            await asyncio.sleep(pause := min(pause * 1.5, 1))


def _forget(task: asyncio.Task[Any]) -> None:
    _running.discard(task)
    if not task.cancelled():
        task.exception()  # read here, or asyncio would log its message when nobody is waiting any more
