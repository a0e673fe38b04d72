"""Freshdesk: the API's tickets, conversations, contacts and companies."""

from collections.abc import Iterator
from pathlib import Path

from kenner.connectors.files.mail import own_words
from kenner.connectors.files.records import Record
from kenner.connectors.helpdesks.pieces import Company, Head, Person, Piece, Post, Shape, Status
from kenner.desk.tickets import Speaker
from kenner.text.dates import Timestamp

_RESOLVED, _CLOSED = 4, 5
_OUTBOUND_MAIL = 10
_CONTACT_KEYS = {"job_title", "twitter_id", "mobile", "other_emails"}


class _Contact(Shape):
    id: str
    name: str | None = None
    email: str | None = None
    company_id: str | None = None


class _Conversation(Shape):
    id: str
    ticket_id: str | None = None
    private: bool
    incoming: bool
    user_id: str | None = None
    body: str | None = None
    body_text: str | None = None
    created_at: Timestamp | None = None

    def post(self, ticket_id: str | None) -> Post:
        return Post(
            id=self.id,
            ticket_id=ticket_id,
            text=own_words(self.body or self.body_text or ""),
            role="note" if self.private else "customer" if self.incoming else "staff",
            author_id=self.user_id,
            at=self.created_at,
        )


class _Ticket(Shape):
    id: str
    requester_id: str
    status: int
    source: int | None = None
    spam: bool | None = None
    deleted: bool | None = None
    subject: str | None = None
    description: str | None = None
    description_html: str | None = None
    description_text: str | None = None
    created_at: Timestamp | None = None
    company_id: str | None = None
    company: Company | None = None
    requester: _Contact | None = None
    requester_name: str | None = None
    conversations: list[_Conversation] | None = None


def recognises(record: Record) -> bool:
    keys = record.keys()
    contact = {"email", "name"} <= keys and not keys.isdisjoint(_CONTACT_KEYS)
    return _is_ticket(record) or {"incoming", "ticket_id"} <= keys or {"domains", "name"} <= keys or contact


def read(record: Record, file: Path) -> Iterator[Piece]:
    if _is_ticket(record):
        yield from _ticket(_Ticket.model_validate(record))
    elif "incoming" in record:
        conversation = _Conversation.model_validate(record)
        yield conversation.post(conversation.ticket_id)
    elif "domains" in record:
        yield Company.model_validate(record)
    else:
        yield Person(**dict(_Contact.model_validate(record)))


def _is_ticket(record: Record) -> bool:
    return "requester_id" in record and str(record.get("status")).isdecimal()


def _ticket(ticket: _Ticket) -> Iterator[Piece]:
    status: Status = "resolved" if ticket.status in (_RESOLVED, _CLOSED) else "open"
    yield Head(
        id=ticket.id,
        customer_id=ticket.requester_id,
        company_id=ticket.company_id,
        subject=ticket.subject,
        status="spam" if ticket.spam else "deleted" if ticket.deleted else status,
        at=ticket.created_at,
    )
    requester = ticket.requester or _Contact(id=ticket.requester_id, name=ticket.requester_name)
    yield Person(id=ticket.requester_id, name=requester.name, email=requester.email)
    yield from [ticket.company] if ticket.company else []
    if text := own_words(ticket.description_html or ticket.description or ticket.description_text or ""):
        role: Speaker = "staff" if ticket.source == _OUTBOUND_MAIL else "customer"
        yield Post(id="description", ticket_id=ticket.id, text=text, role=role, at=ticket.created_at)
    yield from (conversation.post(ticket.id) for conversation in ticket.conversations or ())
