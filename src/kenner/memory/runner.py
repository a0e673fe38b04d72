"""Runs the curator, and chores that recur, on a thread of this process."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from kenner.logs import log_failure
from kenner.memory.curator import Curator

_IDLE_SECONDS = 2.0  # how soon work that another process recorded is noticed
_PAUSE_AFTER_FAILURE = 10.0

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Chore:
    """Housekeeping that is safe to run in several processes at once."""

    name: str
    seconds: float
    run: Callable[[], object]


class ThreadRunner:
    def __init__(self, curator: Curator, chores: Sequence[Chore]) -> None:
        self._curator, self._chores = curator, chores
        self._wanted, self._stopping = threading.Event(), threading.Event()
        self._threads = [
            threading.Thread(target=work, name=f"kenner{work.__name__}", daemon=True)
            for work in (self._curate, self._do_chores)
        ]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def wake(self, bank_id: int) -> None:
        self._wanted.set()

    def stop(self) -> None:
        """Waits briefly for the batch in hand. One that is cut off is done again at the next start."""
        self._stopping.set()
        self._wanted.set()
        for thread in filter(threading.Thread.is_alive, self._threads):
            thread.join(timeout=10)

    def _curate(self) -> None:
        while not self._stopping.is_set():
            self._wanted.clear()
            try:
                done = sum(
                    self._curator.curate(bank) for bank in self._curator.waiting() if not self._stopping.is_set()
                )
            except Exception as error:
                log_failure(logger, "The curator is paused", error)
                self._stopping.wait(_PAUSE_AFTER_FAILURE)
                continue
            if not done:
                self._wanted.wait(_IDLE_SECONDS)

    def _do_chores(self) -> None:
        due = dict.fromkeys(self._chores, 0.0)
        while not self._stopping.is_set():
            for chore in [chore for chore, when in due.items() if when <= time.monotonic()]:
                due[chore] = time.monotonic() + chore.seconds
                try:
                    chore.run()
                except Exception as error:
                    log_failure(logger, f"The chore '{chore.name}' failed", error)
            self._stopping.wait(1)
