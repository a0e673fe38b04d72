from datetime import UTC, datetime, timedelta

import pytest

from kenner.db.paging import Paging
from kenner.memory import ledger
from kenner.memory.curator import Curator
from kenner.memory.facts.policy import FactsPolicy

LONG_AGO = datetime(2024, 1, 1, 12, tzinfo=UTC)


class Subject:
    """One bank under a facts policy."""

    def __init__(self, memory, policy):
        self.memory, self.policy = memory, policy

    def record(self, text="", kind="message", day=None, **details):
        at = None if day is None else LONG_AGO + timedelta(days=day)
        with self.memory.db.write() as conn:
            self.memory.record(self.bank(conn), kind, text, details=details, said_at=at)

    def tell(self, *texts, **options):
        """Returns what is remembered afterwards."""
        for text in texts:
            self.record(text, **options)
        assert Curator(self.memory, {"named": self.policy}).work_off().failed == 0
        return [entry.text for entry in self.entries()]

    def bank(self, conn):
        return self.memory.bank(conn, "named", "subject")

    def entries(self):
        with self.memory.db.write() as conn:
            return self.bank(conn).entries()

    def reasons(self):
        with self.memory.db.write() as conn:
            return [(one.action, one.reason) for one in ledger.history(self.bank(conn), Paging(200)).items][::-1]


@pytest.fixture
def subject(memory):
    return Subject(memory, FactsPolicy(memory, None))
