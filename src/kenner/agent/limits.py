"""Allowances for each user, counted in the database so that they hold across restarts and processes."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Connection, delete

from kenner.db.columns import now
from kenner.db.database import Database, upsert
from kenner.db.tables.agent import allowances
from kenner.errors import RateLimited, TooLarge
from kenner.settings import Settings
from kenner.user import User

_HOUR, _DAY = 3600, 86_400


@dataclass(frozen=True)
class Allowance:
    kind: str
    most: int
    seconds: int


class Limits:
    def __init__(self, db: Database, settings: Settings) -> None:
        self._db, self._longest_message = db, settings.max_message_chars
        self.requests = Allowance("requests an hour", settings.requests_per_hour, _HOUR)
        self.tokens = Allowance("model tokens a day", settings.tokens_per_day, _DAY)
        # Each erasure rewrites the SQLite file.
        self._erasures = Allowance("erasures an hour", 5, _HOUR)

    def check_length(self, message: str) -> None:
        if len(message) > self._longest_message:
            raise TooLarge(f"message: {len(message)} characters, and the limit is {self._longest_message}.")

    def take(self, conn: Connection, user: User, allowance: Allowance, amount: int = 1) -> None:
        """Raises if the allowance was already used up, which also rolls the count back."""
        if self.count(conn, user, allowance, amount) - amount >= allowance.most:
            wait = math.ceil((_window_end(allowance) - now()).total_seconds())
            raise RateLimited(f"The limit of {allowance.most} {allowance.kind} is reached.", max(wait, 1))

    def take_erasure(self, user: User) -> None:
        with self._db.write() as conn:
            self.take(conn, user, self._erasures)

    def count(self, conn: Connection, user: User, allowance: Allowance, amount: int) -> int:
        key = {"digest": self._db.digest("user", user.id), "kind": allowance.kind, "ends_at": _window_end(allowance)}
        row = upsert(conn, allowances).values(**key, used=amount)
        added = row.on_conflict_do_update(index_elements=list(key), set_={"used": allowances.c.used + amount})
        return int(conn.scalars(added.returning(allowances.c.used)).one())

    def sweep(self) -> None:
        with self._db.write() as conn:
            conn.execute(delete(allowances).where(allowances.c.ends_at < now()))


def _window_end(allowance: Allowance) -> datetime:
    return datetime.fromtimestamp((now().timestamp() // allowance.seconds + 1) * allowance.seconds, UTC)
