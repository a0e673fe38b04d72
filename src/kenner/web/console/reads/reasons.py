"""Why the agent wrote a reply: what it recalled, what it called, and what that cost."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, select

from kenner.agent.request_log import LoggedRequest
from kenner.db.tables.agent import requests
from kenner.db.tables.desk import drafts, messages
from kenner.db.tables.memory import memories
from kenner.errors import NotFound
from kenner.memory.store import Memory
from kenner.solutions import store
from kenner.text.tokens import count_tokens

_REPLAYED = 20


@dataclass(frozen=True)
class Recalled:
    """`text` is today's, and None for what has been deleted since."""

    kind: str
    id: str
    text: str | None


@dataclass(frozen=True)
class Why:
    """`replay_tokens` is what the customer's last `replayed` messages, from any ticket, would have added instead."""

    ticket_id: str
    request: LoggedRequest
    recalled: Sequence[Recalled]
    replayed: int
    replay_tokens: int


def why(memory: Memory, message_id: str) -> Why:
    """For a reply, or for the customer's message that a draft answers."""
    with memory.db.read() as conn:
        if (message := conn.execute(select(messages).filter_by(id=message_id)).first()) is None:
            raise NotFound("There is no such message.")
        details = conn.scalar(select(drafts.c.details).filter_by(answers=message_id)) or message.details
        logged = select(*(requests.c[one.name] for one in fields(LoggedRequest)))
        if (row := conn.execute(logged.filter_by(message_id=details.get("drafted_for", message_id))).first()) is None:
            raise NotFound("The agent did not write this message.")
        past = _past(conn, message.customer_id, row.created_at, message_id)
        unused = [{"id": solution_id, "kind": "solution"} for solution_id in details.get("unused", ())]
        recalled = _recalled(conn, memory, message.customer_id, [*details.get("sources", ()), *unused])
        return Why(message.ticket_id, LoggedRequest(*row), recalled, len(past), sum(map(count_tokens, past)))


def _past(conn: Connection, customer_id: str, until: datetime, message_id: str) -> Sequence[str]:
    m = messages.c
    query = select(m.role, m.text).where(m.customer_id == customer_id, m.created_at <= until, m.role != "note")
    latest = query.where((m.id != message_id) | (m.role == "customer")).order_by(m.created_at.desc(), m.position.desc())
    # The very last is the question itself, which is sent either way.
    return [text for _, text in conn.execute(latest.offset(1).limit(_REPLAYED))]


def _recalled(
    conn: Connection, memory: Memory, customer_id: str, sources: Sequence[Mapping[str, Any]]
) -> list[Recalled]:
    solutions = store.by_id(conn, [one["id"] for one in sources if one["kind"] == "solution"])
    texts = {one.id: one.problem for one in solutions.values()}
    if bank := memory.find(conn, "customer", customer_id):
        wanted = memories.c.id.in_([int(one["id"]) for one in sources if one["kind"] == "fact"])
        texts |= {str(entry.id): entry.text for entry in bank.entries(wanted, status=None)}
    return [Recalled(one["kind"], one["id"], texts.get(one["id"])) for one in sources]
