"""Tells a customer what their last ticket was about and how it ended. It is all of an old ticket that a turn gets."""

from collections.abc import Sequence

from kenner.agent.blocks import joined
from kenner.agent.turn import Turn
from kenner.db.database import Database
from kenner.db.paging import Paging
from kenner.desk import tickets
from kenner.desk.tickets import Message, Ticket
from kenner.privacy.secrets import mask_secrets
from kenner.text.language import phrase
from kenner.text.tokens import shorten

_TICKETS_READ, _MESSAGES_READ = 6, 30
_SUBJECT_TOKENS, _OUTCOME_TOKENS = 40, 80


def last_time(db: Database, turn: Turn) -> str:
    with db.read(turn.customer.id) as conn:
        for ticket in tickets.page(conn, Paging(_TICKETS_READ), turn.customer.id).items:
            said = tickets.transcript(conn, ticket, last=_MESSAGES_READ) if ticket.id != turn.ticket.id else []
            if subject := _subject(ticket, said):
                return _told(turn, ticket, subject, said)
    return phrase(turn.language, "no_last_time")


def _subject(ticket: Ticket, said: Sequence[Message]) -> str | None:
    """A chat's subject is its first message, which may be a hello. One that had only small talk has none."""
    noted = [one.details["subject"] for one in said if "subject" in one.details]
    first = next((ids[0] for ids in noted if ids), None)
    if not said or (noted and not first and not any(one.role == "staff" for one in said)):
        return None
    return next((one.text for one in said if one.id == first), ticket.subject or said[0].text)


def _told(turn: Turn, ticket: Ticket, subject: str, said: Sequence[Message]) -> str:
    state = "resolved" if ticket.solved_at else ticket.status
    opening = phrase(
        turn.language, "last_time", subject=_brief(subject, _SUBJECT_TOKENS), day=f"{ticket.updated_at:%Y-%m-%d}"
    )
    answers = [one for one in said if one.role == "staff"] or [
        one for one in said if one.role == "agent" and one.details.get("move") not in ("ask", "offer", "other")
    ]
    answered = answers and state != "waiting"
    return joined(
        f"{opening} {phrase(turn.language, f'last_time_{state}')}",
        phrase(turn.language, "last_answer", answer=_brief(answers[-1].text, _OUTCOME_TOKENS)) if answered else None,
    )


def _brief(text: str, tokens: int) -> str:
    return shorten(" ".join(mask_secrets(text).split()), tokens)
