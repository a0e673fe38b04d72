"""One row for each reply, and the same figures for Prometheus. Neither holds any message text."""

import time
from dataclasses import dataclass, fields
from datetime import datetime
from functools import partial
from typing import Literal

from prometheus_client import CollectorRegistry, Counter, Histogram
from sqlalchemy import Connection, insert, select, update

from kenner.agent.context import sources
from kenner.agent.replies import Reply
from kenner.agent.turn import Turn
from kenner.db.columns import now
from kenner.db.database import after_commit
from kenner.db.paging import Page, Paging, paged
from kenner.db.tables.agent import requests
from kenner.db.tables.desk import tickets
from kenner.text.tokens import count_tokens

Result = Literal["answered", "confirmation", "handoff", "silent"]

_SECONDS = (0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 90)


@dataclass(frozen=True)
class LoggedRequest:
    """`satisfied` is None until the customer thanks, rates or reports the reply, or goes on to a person."""

    ticket_id: str | None
    message_id: str | None
    created_at: datetime
    mode: str
    outcome: Result
    tools: list[dict[str, str]]
    duration_ms: int
    model_calls: int
    input_tokens: int
    output_tokens: int
    recalled_tokens: int
    cost_usd: float | None
    satisfied: bool | None


_COLUMNS = [requests.c[one.name] for one in fields(LoggedRequest)]


class RequestLog:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        self._replies = Counter("kenner_replies", "Replies", ["mode", "outcome"], registry=registry)
        self._seconds = Histogram(
            "kenner_reply_seconds", "Time to a reply", ["mode"], buckets=_SECONDS, registry=registry
        )
        self._tools = Counter("kenner_tool_calls", "Tool calls", ["tool", "status"], registry=registry)
        self._tokens = Counter("kenner_tokens", "Model tokens for replies", ["direction"], registry=registry)
        self._cost = Counter("kenner_cost_usd", "Cost of replies, where the model's price is known", registry=registry)
        self._degraded = Counter("kenner_model_failures", "Replies for which no model answered", registry=registry)

    def record(self, conn: Connection, turn: Turn, reply: Reply) -> None:
        entry = LoggedRequest(
            ticket_id=reply.ticket_id,
            message_id=reply.message_id,
            created_at=now(),
            mode=turn.mode,
            outcome=_result(reply),
            tools=[{"name": outcome.tool, "status": outcome.status} for outcome in turn.outcomes],
            duration_ms=round((time.monotonic() - turn.began) * 1000),
            model_calls=turn.model_calls,
            input_tokens=turn.usage.input_tokens,
            output_tokens=turn.usage.output_tokens,
            recalled_tokens=sum(count_tokens(source.text) for source in sources(turn.facts, turn.given or turn.quotes)),
            cost_usd=turn.cost_usd,
            satisfied=None,
        )
        conn.execute(insert(requests), vars(entry))
        after_commit(conn, partial(self._count, entry, turn.degraded))

    def _count(self, entry: LoggedRequest, degraded: bool) -> None:
        self._replies.labels(entry.mode, entry.outcome).inc()
        self._seconds.labels(entry.mode).observe(entry.duration_ms / 1000)
        self._tokens.labels("input").inc(entry.input_tokens)
        self._tokens.labels("output").inc(entry.output_tokens)
        self._cost.inc(entry.cost_usd or 0)
        self._degraded.inc(degraded)
        for tool in entry.tools:
            self._tools.labels(tool["name"], tool["status"]).inc()


def rate(conn: Connection, message_id: str, satisfied: bool) -> None:
    conn.execute(update(requests).filter_by(message_id=message_id).values(satisfied=satisfied))


def infer(conn: Connection, message_id: str, satisfied: bool) -> None:
    """What the customer did next says less than a rating, and does not replace one."""
    conn.execute(update(requests).filter_by(message_id=message_id, satisfied=None).values(satisfied=satisfied))


def page(conn: Connection, paging: Paging) -> Page[LoggedRequest]:
    return paged(conn, select(*_COLUMNS, requests.c.id), [requests.c.id], paging, lambda row: LoggedRequest(*row[:-1]))


def of_customer(conn: Connection, customer_id: str) -> list[LoggedRequest]:
    query = select(*_COLUMNS).join(tickets).where(tickets.c.customer_id == customer_id).order_by(requests.c.id)
    return [LoggedRequest(*row) for row in conn.execute(query)]


def _result(reply: Reply) -> Result:
    if reply.text is None:
        return "silent"
    return "confirmation" if reply.confirmation else "handoff" if reply.handoff else "answered"
