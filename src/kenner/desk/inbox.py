"""How staff find tickets and customers. Each list walks an index in its own order, and stops when a page is full."""

from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, exists, func, or_, select

from kenner.db.paging import Page, Paging, paged
from kenner.db.tables.desk import customers, drafts, identities, messages, tickets
from kenner.db.tables.memory import banks
from kenner.desk.tickets import Speaker, Status

NOBODY = "-"

_ACTIVE = ("waiting", "open")
_SEARCH_WORDS, _PREVIEW_CHARS = 5, 160
_T, _C = tickets.c, customers.c


@dataclass(frozen=True)
class Filters:
    """Empty stands for any. `active` is waiting or open, and `assignee` may be `NOBODY`."""

    q: str = ""
    status: Status | Literal["active", ""] = ""
    assignee: str = ""
    customer: str = ""


@dataclass(frozen=True)
class Summary:
    id: str
    subject: str
    status: Status
    with_staff: bool
    assignee: str | None
    updated_at: datetime
    customer_id: str
    customer: str
    last_role: Speaker | None
    last_text: str | None
    has_draft: bool


@dataclass(frozen=True)
class Contact:
    id: str
    email: str | None
    company: str | None
    memory_enabled: bool
    created_at: datetime
    name: str
    memories: int
    tickets: int


def page(conn: Connection, filters: Filters, paging: Paging) -> Page[Summary]:
    """Most recently changed first."""
    keys = [_T.updated_at, _T.id]
    found = paged(conn, select(*keys).where(*_conditions(filters)), keys, paging, lambda row: row.id)
    last = (messages.c.ticket_id == _T.id) & (messages.c.position == _T.message_count)
    query = (
        select(*(_T[one.name] for one in fields(Summary) if one.name in _T), shown_name(), messages.c.role)
        .add_columns(func.substr(messages.c.text, 1, _PREVIEW_CHARS), exists().where(drafts.c.ticket_id == _T.id))
        .select_from(tickets.join(customers).outerjoin(messages, last))
        .where(_T.id.in_(found.items))
    )
    return Page([Summary(*row) for row in conn.execute(query.order_by(*(key.desc() for key in keys)))], found.next)


def count(conn: Connection, filters: Filters) -> int:
    return conn.scalar(select(func.count()).select_from(tickets).where(*_conditions(filters))) or 0


def contacts(conn: Connection, q: str, paging: Paging) -> Page[Contact]:
    """Newest first."""
    memories = select(banks.c.size).where(banks.c.customer_id == _C.id).scalar_subquery()
    written = select(func.count()).where(_T.customer_id == _C.id).scalar_subquery()
    query = select(_C.id, _C.email, _C.company, _C.memory_enabled, _C.created_at, shown_name(), memories, written)
    return paged(conn, query.where(*map(_names, _words(q))), [_C.created_at, _C.id], paging, lambda row: Contact(*row))


def name_of(conn: Connection, customer_id: str) -> str:
    return str(conn.scalar(select(shown_name()).where(_C.id == customer_id)))


def shown_name() -> ColumnElement[str]:
    """Of the customer in the enclosing query. A token need carry no more than `sub`."""
    known_as = select(func.min(identities.c.external_id)).where(identities.c.customer_id == _C.id)
    return func.coalesce(_C.name, _C.email, known_as.scalar_subquery(), _C.id)


def _conditions(filters: Filters) -> list[ColumnElement[bool]]:
    conditions = [_mentions(word) for word in _words(filters.q)]
    if filters.status:
        conditions.append(_T.status.in_(_ACTIVE) if filters.status == "active" else _T.status == filters.status)
    if filters.assignee:
        conditions.append(_T.assignee == (None if filters.assignee == NOBODY else filters.assignee))
    if filters.customer:
        conditions.append(_T.customer_id == filters.customer)
    return conditions


def _words(q: str) -> list[str]:
    return q.split()[:_SEARCH_WORDS]


def _mentions(word: str) -> ColumnElement[bool]:
    return or_(
        _T.id == word,
        _T.ref == word.removeprefix("#"),
        _holds(_T.subject, word),
        _T.customer_id.in_(select(_C.id).where(_names(word))),
        exists().where(messages.c.ticket_id == _T.id, _holds(messages.c.text, word)),
    )


def _names(word: str) -> ColumnElement[bool]:
    known_as = select(identities.c.customer_id).where(identities.c.external_id == word)
    return or_(*(_holds(column, word) for column in (_C.name, _C.email, _C.company)), _C.id.in_(known_as))


def _holds(column: ColumnElement[Any], word: str) -> ColumnElement[bool]:
    # SQLite folds the case of ASCII letters only, so "ärger" has to ask for "Ärger" too.
    spellings = [word] if word.isascii() else sorted({word, word.lower(), word.capitalize(), word.upper()})
    return or_(*(column.icontains(spelling, autoescape=True) for spelling in spellings))
