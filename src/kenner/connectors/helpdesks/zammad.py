"""Zammad: the API's tickets, articles, users and organizations."""

from collections.abc import Iterator, Mapping
from email.utils import parseaddr
from pathlib import Path
from typing import Annotated

from pydantic import Field

from kenner.connectors.files.mail import own_words
from kenner.connectors.files.records import Record
from kenner.connectors.helpdesks.pieces import Company, Folded, Head, Person, Piece, Post, Shape, Status
from kenner.desk.tickets import Speaker
from kenner.text.dates import Timestamp

# By name where the export was made with `expand=true`, and else by the ids of a new installation.
_STATUSES: Mapping[str, Status] = {
    "closed": "resolved",
    "4": "resolved",
    "merged": "merged",
    "5": "merged",
    "removed": "deleted",
}
_SPEAKERS: Mapping[str, Speaker] = {"Agent": "staff", "1": "staff", "Customer": "customer", "2": "customer"}


class _Article(Shape):
    id: str
    ticket_id: str
    internal: bool
    sender: str | None = None
    sender_id: str | None = None
    mailbox: str | None = Field(default=None, alias="from")
    content_type: str | None = None
    body: str
    origin_by_id: str | None = None
    created_by_id: str | None = None
    created_at: Timestamp | None = None


class _Ticket(Shape):
    id: str
    title: str | None = None
    customer_id: str
    customer: str | None = None
    organization_id: str | None = None
    organization: str | None = None
    state: Annotated[str | None, Folded] = None
    state_id: str | None = None
    created_at: Timestamp | None = None
    articles: list[_Article] | None = None


class _User(Shape):
    id: str
    firstname: str | None = None
    lastname: str | None = None
    email: str | None = None
    organization_id: str | None = None


def recognises(record: Record) -> bool:
    marks = ({"customer_id", "title"}, {"ticket_id", "internal"}, {"login", "firstname"}, {"domain_assignment"})
    return any(keys <= record.keys() for keys in marks)


def read(record: Record, file: Path) -> Iterator[Piece]:
    if "customer_id" in record:
        yield from _ticket(_Ticket.model_validate(record))
    elif "ticket_id" in record:
        yield from _article(_Article.model_validate(record))
    elif "login" in record:
        user = _User.model_validate(record)
        name = " ".join(filter(None, (user.firstname, user.lastname)))
        yield Person(id=user.id, name=name or None, email=user.email or None, company_id=user.organization_id)
    else:
        yield Company.model_validate(record)


def _ticket(ticket: _Ticket) -> Iterator[Piece]:
    yield Head(
        id=ticket.id,
        customer_id=ticket.customer_id,
        company_id=ticket.organization_id,
        subject=ticket.title,
        status=_STATUSES.get(ticket.state or ticket.state_id or "", "open"),
        at=ticket.created_at,
    )
    email = ticket.customer if "@" in (ticket.customer or "") else None
    yield Person(id=ticket.customer_id, email=email, company=ticket.organization)
    for article in ticket.articles or ():
        yield from _article(article)


def _article(article: _Article) -> Iterator[Piece]:
    role = "note" if article.internal else _SPEAKERS.get(article.sender or article.sender_id or "", "note")
    author_id = article.origin_by_id or article.created_by_id
    text = own_words(article.body, html=article.content_type == "text/html")
    yield Post(id=article.id, ticket_id=article.ticket_id, text=text, role=role, at=article.created_at)
    name, email = parseaddr((article.mailbox or "")[:300].replace("(", " "))
    if role == "customer" and author_id and "@" in email:
        yield Person(id=author_id, name=name or None, email=email)
