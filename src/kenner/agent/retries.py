"""Replies kept under their `Idempotency-Key`, so that a retry never sends a message twice."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection, delete, insert, select, update

from kenner.agent.replies import Reply
from kenner.db.columns import now
from kenner.db.tables.agent import replies
from kenner.errors import Conflict

_KEPT_FOR = timedelta(days=1)


class StillRunning(Exception):
    """An earlier request is at work on this. Ask again shortly."""


@dataclass(frozen=True)
class Attempt:
    customer_id: str
    key: str
    request_digest: str
    patience: timedelta
    """How long a request may be silent before it counts as dead and a retry takes its place."""

    def earlier(self, conn: Connection) -> Reply | str | None:
        """The first reply, or the id of a stored message whose request died, or None for a new key."""
        row = conn.execute(select(replies).filter_by(**self._key).with_for_update()).first()
        if row is None:
            return None
        if row.request_digest != self.request_digest:
            raise Conflict("This Idempotency-Key was already used for another request.")
        if row.reply is not None:
            return Reply.model_validate(row.reply)
        if row.running_until > now():
            raise StillRunning
        conn.execute(update(replies).filter_by(**self._key).values(running_until=now() + self.patience))
        return str(row.message_id)

    def begin(self, conn: Connection, message_id: str) -> None:
        row = {"request_digest": self.request_digest, "message_id": message_id, "running_until": now() + self.patience}
        conn.execute(insert(replies), self._key | row)

    def end(self, conn: Connection, reply: Reply | None) -> None:
        """Without a reply, the next retry takes over at once."""
        stored = reply.model_dump(mode="json") if reply else None
        conn.execute(update(replies).filter_by(**self._key).values(reply=stored, running_until=now()))

    @property
    def _key(self) -> dict[str, str]:
        return {"customer_id": self.customer_id, "key": self.key}


def sweep(conn: Connection) -> None:
    conn.execute(delete(replies).where(replies.c.running_until < now() - _KEPT_FOR))
