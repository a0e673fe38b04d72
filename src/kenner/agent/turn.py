"""One message being answered: who asks, what was recalled, and what has come of it so far."""

import hashlib
import json
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal
from zoneinfo import ZoneInfo

from kenner.agent.replies import Card, Mode, Source, Usage
from kenner.agent.tools.dispatch import Outcome, dispatch
from kenner.agent.tools.tool import Arguments, Call, Tool
from kenner.desk.customers import Customer
from kenner.desk.tickets import Message, Ticket
from kenner.text.language import Language
from kenner.user import User

Event = Literal["accepted", "text", "reset", "tool"]
Listener = Callable[[Event, Mapping[str, Any]], None]
"""Hears that the message is `accepted`, then more `text`, a `reset` of the text so far, or a `tool` being called."""

_CALLS_PER_TURN = 12


@dataclass(kw_only=True)
class Turn:
    user: User
    customer: Customer
    ticket: Ticket
    cause_id: str
    """The id of the message or confirmation that is being answered."""
    text: str
    """The customer's message, with secrets masked."""
    language: Language
    timezone: str | None = None
    location: str | None = None
    earlier: Sequence[Message] = ()
    listener: Listener | None = None
    tools: Mapping[str, Tool] = field(default_factory=dict)
    """The host app's tools that this user may use."""

    outcomes: list[Outcome] = field(default_factory=list)
    forms: list[Card] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)
    handoff: bool = False
    reaction: Literal["helpful", "unhelpful"] | None = None
    """What the message says of the reply before it."""
    mode: Mode = "built_in"
    degraded: bool = False
    """A model was set, and built-in mode had to stand in for it."""
    usage: Usage = field(default_factory=Usage)
    model_calls: int = 0
    cost_usd: float | None = None
    began: float = field(default_factory=time.monotonic)

    @property
    def cards(self) -> list[Card]:
        return [card for outcome in self.outcomes for card in outcome.cards] + self.forms

    @property
    def proposals(self) -> list[Outcome]:
        unique = {_identity(one.tool, one.arguments): one for one in self.outcomes if one.status == "proposed"}
        return list(unique.values())

    async def call(self, tool: Tool, arguments: Arguments) -> Outcome:
        """The same call twice in one turn runs once."""
        identity = _identity(tool.name, arguments)
        if repeated := next((one for one in self.outcomes if _identity(one.tool, one.arguments) == identity), None):
            return repeated
        if len(self.outcomes) >= _CALLS_PER_TURN:
            return Outcome(tool.name, arguments, "refused", "Refused: too many tool calls for one message.")
        self.tell("tool", name=tool.name)
        key = hashlib.sha256(f"{self.cause_id}{identity}".encode()).hexdigest()[:32]
        self.outcomes.append(outcome := await dispatch(tool, Call(self.user, arguments, key)))
        return outcome

    def local_time(self) -> datetime:
        return datetime.now(ZoneInfo(self.timezone or "UTC"))

    def seconds_left(self, deadline: float) -> float:
        return self.began + deadline - time.monotonic()

    def tell(self, event: Event, **data: Any) -> None:
        if self.listener:
            self.listener(event, data)


def _identity(tool: str, arguments: Arguments) -> str:
    return json.dumps([tool, arguments], sort_keys=True)


def cited(messages: Sequence[Message]) -> list[str]:
    """The ids of the solutions that these messages were based on."""
    sources = (source for message in messages for source in message.details.get("sources", ()))
    return list(dict.fromkeys(source["id"] for source in sources if source["kind"] == "solution"))
