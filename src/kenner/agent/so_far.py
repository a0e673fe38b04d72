"""Reads from a ticket's earlier messages where the conversation stands. Each reply stores its part in its details."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from kenner.agent.replies import Action, Confirmation
from kenner.desk.tickets import Message

Move = Literal["answer", "repeat", "offer", "ask", "other"]
"""What a reply mainly did."""

_SUBJECT_WITHOUT_DETAILS = 2


@dataclass(frozen=True)
class Place:
    """A passage of a solution."""

    solution_id: str
    passage: int


@dataclass(frozen=True)
class SoFar:
    messages: Sequence[Message] = ()
    pending: Sequence[Confirmation] = ()

    @property
    def reply(self) -> Message | None:
        """The last that the agent or staff wrote."""
        return next((one for one in reversed(self.messages) if one.role != "customer"), None)

    @property
    def move(self) -> Move | None:
        return self.reply.details.get("move") if self.reply else None

    @property
    def has_tried(self) -> bool:
        """Whether any reply was more than small talk."""
        return any(one.role != "customer" and one.details.get("move") != "other" for one in self.messages)

    @property
    def asked_back(self) -> bool:
        if self.move is None:
            return self.reply is not None and self.reply.text.endswith("?")
        return self.move in ("ask", "offer")

    @property
    def subject(self) -> list[Message]:
        """The customer's messages on the present subject. Where no reply has noted them, their last ones."""
        written = [one for one in self.messages if one.role == "customer"]
        replies = (one for one in reversed(self.messages) if "subject" in one.details or one.role == "staff")
        if (noted := next(replies, None)) is None or "subject" not in noted.details:
            return written[-_SUBJECT_WITHOUT_DETAILS:]
        return [one for one in written if one.id in noted.details["subject"] or one.position > noted.position]

    @property
    def on_subject(self) -> list[Message]:
        """The replies since the subject came up."""
        since = min((one.position for one in self.subject), default=0)
        return [one for one in self.messages if one.position > since and one.role != "customer"]

    @property
    def questions(self) -> int:
        """How many of the last replies asked or offered, with nothing given since."""
        moves = [one.details.get("move") for one in self.messages if one.role != "customer"]
        given = max((n for n, move in enumerate(moves) if move not in ("ask", "offer", "other")), default=-1)
        return sum(move != "other" for move in moves[given + 1 :])

    @property
    def cited(self) -> list[Place]:
        """What the last answer on this subject gave."""
        return next((found for one in reversed(self.on_subject) if (found := places([one]))), [])

    @property
    def offered(self) -> list[Place]:
        return places([self.reply], sure=False) if self.reply else []

    @property
    def labels(self) -> dict[str, Place]:
        """Of every button that has offered a solution in this ticket."""
        return {
            source["label"]: Place(source["id"], source["passage"])
            for message in self.messages
            for source in message.details.get("sources", ())
            if "label" in source
        }

    @property
    def buttons(self) -> set[str]:
        """The labels, and "none of these"."""
        cards = (card for message in self.messages for card in message.details.get("cards", ()))
        return {button["label"] for card in cards if card["type"] == "offer" for button in card["buttons"]}

    @property
    def form(self) -> Action | None:
        cards = self.reply.details.get("cards", ()) if self.reply else ()
        return next((Action(**card["action"]) for card in cards if card["type"] == "form" and card["action"]), None)

    @property
    def tool(self) -> str | None:
        """The one that the last reply used."""
        return self.reply.details.get("tool") if self.reply else None

    @property
    def ran(self) -> set[str]:
        """The tools that have run to their end in this ticket."""
        return {name for message in self.messages for name in message.details.get("ran", ())}


def places(messages: Sequence[Message], sure: bool = True) -> list[Place]:
    """The passages that these messages gave as an answer, or else those that they only offered."""
    sources = (source for message in messages for source in message.details.get("sources", ()))
    wanted = (one for one in sources if one["kind"] == "solution" and one.get("sure", True) == sure)
    return list(dict.fromkeys(Place(one["id"], one.get("passage", 0)) for one in wanted))


def cited(messages: Sequence[Message]) -> list[str]:
    """The ids of the solutions that these messages gave as an answer."""
    return list(dict.fromkeys(place.solution_id for place in places(messages)))
