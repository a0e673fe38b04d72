"""The one mechanism that turns observations into memory. Each kind of bank hands it a policy."""

import logging
import threading
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, Protocol, TypeVar

from sqlalchemy import or_, update

from kenner.db.columns import new_id, now
from kenner.db.tables.memory import banks
from kenner.errors import Misconfigured, Unavailable
from kenner.logs import log_failure
from kenner.memory import journal
from kenner.memory.bank import Bank, BankKey, Kind
from kenner.memory.decisions import Decision
from kenner.memory.journal import Backlog, Observation
from kenner.memory.ledger import Budget, Ledger
from kenner.memory.store import Memory

Proposal = TypeVar("Proposal")

# A lease only saves doing slow work twice: the done marks and the bank's lock keep the result right without it.
_LEASE = timedelta(seconds=45)

logger = logging.getLogger(__name__)


class Policy(Budget, Protocol[Proposal]):
    @property
    def batch(self) -> int:
        """The most observations to hand to `propose` at once."""

    def propose(self, bank: BankKey, observations: Sequence[Observation]) -> Sequence[Proposal]:
        """The slow half, with no transaction open: encoders and the model. One proposal for each observation."""

    def decide(self, bank: Bank, observation: Observation, proposal: Proposal) -> Iterable[Decision]:
        """The quick half, inside the writing transaction. Each decision is applied before the next is asked for."""


class Curator:
    def __init__(self, memory: Memory, policies: Mapping[Kind, Policy[Any]]) -> None:
        self._memory, self._db, self.policies = memory, memory.db, policies
        self._owner = new_id("curator")
        self._busy: set[int] = set()
        self._lock = threading.Lock()

    def work_off(
        self, kinds: Collection[Kind] | None = None, progress: Callable[[int], object] = lambda done: None
    ) -> Backlog:
        """Returns once all that was recorded before the call is curated or has failed, here or in another process."""
        with self._db.read() as conn:
            up_to = journal.newest(conn)
        while waiting := self.waiting(kinds, up_to):
            done = 0
            for bank in waiting:
                progress(count := self.curate(bank))
                done += count
            if not done:
                time.sleep(0.05)
        with self._db.read() as conn:
            return journal.backlog(conn)

    def waiting(self, kinds: Collection[Kind] | None = None, up_to: int | None = None) -> list[BankKey]:
        with self._db.read() as conn:
            return journal.banks_with_work(conn, kinds or self.policies.keys(), up_to)

    def curate(self, key: BankKey) -> int:
        """Works off one batch of one bank and returns its size: 0 where there is none, or another curator is at it."""
        policy = self.policies[key.kind]
        with self._lease(key) as held:
            if not held:
                return 0
            with self._db.read(key.customer_id) as conn:
                batch = journal.due(self._memory.open(conn, key), policy.batch)
            if batch:
                self._attempt(key, policy, batch)
            return len(batch)

    def _attempt(self, key: BankKey, policy: Policy[Any], batch: Sequence[Observation]) -> None:
        try:
            self._decide(key, policy, batch)
        except (Unavailable, Misconfigured):
            raise  # no fault of these observations, which stay as they are
        except Exception as error:
            if len(batch) > 1:
                for observation in batch:
                    self._attempt(key, policy, [observation])
                return
            log_failure(logger, f"Observation {batch[0].id} could not be curated", error)
            with self._db.write(key.customer_id) as conn:
                journal.mark_failed(self._memory.open(conn, key), batch[0])

    def _decide(self, key: BankKey, policy: Policy[Any], batch: Sequence[Observation]) -> None:
        proposals = policy.propose(key, batch)
        with self._db.write(key.customer_id) as conn:
            bank = self._memory.open(conn, key)
            bank.lock()
            for observation, proposal in zip(batch, proposals, strict=True):
                if journal.mark_done(bank, observation):
                    ledger = Ledger(bank, policy, observation)
                    for decision in policy.decide(bank, observation, proposal):
                        ledger.apply(decision)
            Ledger(bank, policy).hold_budget()

    @contextmanager
    def _lease(self, key: BankKey) -> Iterator[bool]:
        with self._lock:
            free = key.id not in self._busy
            self._busy.add(key.id)
        if not free:
            yield False
            return
        row = update(banks).where(banks.c.id == key.id)
        mine = banks.c.lease_owner == self._owner
        try:
            with self._db.write() as conn:
                vacant = row.where(or_(mine, banks.c.lease_until.is_(None), banks.c.lease_until < now()))
                held = conn.execute(vacant.values(lease_owner=self._owner, lease_until=now() + _LEASE)).rowcount == 1
            try:
                yield held
            finally:
                with self._db.write() as conn:
                    conn.execute(row.where(mine).values(lease_owner=None, lease_until=None))
        finally:
            self._busy.discard(key.id)
