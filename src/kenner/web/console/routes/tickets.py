"""The inbox, and working on a ticket."""

from typing import Annotated, Literal

from fastapi import Depends, Form, Query, Response

from kenner.api.access import Id
from kenner.db.paging import Paging
from kenner.desk import inbox
from kenner.desk.inbox import Filters
from kenner.desk.tickets import Status
from kenner.text.storable import Line
from kenner.web.console.reads import reasons, threads
from kenner.web.console.visits import Back, Field, Inside, MaybeTyped, Paged, Typed, Visit, Visiting, console_router

router = console_router()


async def _filters(
    q: Line = "", status: Status | Literal["active", ""] = "", assignee: Line = "", customer: Line = ""
) -> Filters:
    return Filters(q, status, assignee, customer)


Filtered = Annotated[Filters, Depends(_filters)]
After = Annotated[int | None, Query(ge=0, le=2**30)]
"""Given where an open page asks what has changed: it already has the messages up to this position."""


@router.get("/")
def show_inbox(visit: Visiting, filters: Filtered, paging: Paged, after: After = None) -> Response:
    return visit.page("inbox", **_inbox(visit, filters, paging, after), thread=None)


@router.get("/tickets/{ticket_id}")
def show_ticket(ticket_id: Id, visit: Visiting, filters: Filtered, paging: Paged, after: After = None) -> Response:
    thread = threads.thread(visit.services, ticket_id, after or 0)
    return visit.page("ticket", **_inbox(visit, filters, paging, after), thread=thread)


@router.get("/suggestions/{ticket_id}")
def show_suggestions(ticket_id: Id, visit: Visiting) -> Response:
    return visit.page("suggestions", ticket_id=ticket_id, found=threads.suggestions(visit.services, ticket_id))


@router.get("/why/{message_id}")
def show_why(message_id: Id, visit: Visiting) -> Response:
    return visit.page("why", why=reasons.why(visit.services.memory, message_id))


@router.post("/tickets/{ticket_id}/messages")
def write(
    ticket_id: Id, visit: Visiting, text: Typed, kind: Annotated[Literal["reply", "note"], Form()], back: Back = "/"
) -> Response:
    desk = visit.services.conversations
    with visit.services.db.write() as conn:
        (desk.add_note if kind == "note" else desk.staff_replies)(conn, ticket_id, text, visit.name)
    return visit.go(back)


@router.post("/tickets/{ticket_id}/send-draft")
def send_draft(ticket_id: Id, visit: Visiting, answers: Field, text: Typed, back: Back = "/") -> Response:
    with visit.services.db.write() as conn:
        visit.services.conversations.send_draft(conn, ticket_id, answers, text, visit.name)
    return visit.go(back)


@router.post("/tickets/{ticket_id}/discard-draft")
def discard_draft(ticket_id: Id, visit: Visiting, answers: Field, back: Back = "/") -> Response:
    with visit.services.db.write() as conn:
        visit.services.conversations.discard_draft(conn, ticket_id, answers)
    return visit.go(back)


@router.post("/tickets/{ticket_id}/assign")
def assign(ticket_id: Id, visit: Visiting, assignee: Field = "", back: Back = "/") -> Response:
    with visit.services.db.write() as conn:
        visit.services.conversations.assign(conn, ticket_id, assignee or None)
    return visit.go(back)


@router.post("/tickets/{ticket_id}/take-over")
def take_over(ticket_id: Id, visit: Visiting, back: Back = "/") -> Response:
    with visit.services.db.write() as conn:
        visit.services.conversations.take_over(conn, ticket_id, visit.name)
    return visit.go(back)


@router.post("/tickets/{ticket_id}/hand-back")
def hand_back(ticket_id: Id, visit: Visiting, back: Back = "/") -> Response:
    with visit.services.db.write() as conn:
        visit.services.conversations.hand_back(conn, ticket_id)
    return visit.go(back)


@router.post("/tickets/{ticket_id}/close")
def close(ticket_id: Id, visit: Visiting, back: Back = "/") -> Response:
    with visit.services.db.write() as conn:
        visit.services.conversations.close(conn, ticket_id)
    return visit.go(back)


@router.get("/tickets/{ticket_id}/resolve")
def show_preview(ticket_id: Id, visit: Visiting, back: Inside = "/") -> Response:
    return preview(ticket_id, visit, back=back)


@router.post("/tickets/{ticket_id}/preview")
def preview(
    ticket_id: Id, visit: Visiting, problem: MaybeTyped = None, solution: MaybeTyped = None, back: Back = "/"
) -> Response:
    shared = visit.services.resolutions.preview(ticket_id, problem, solution)
    return visit.page("resolve", ticket_id=ticket_id, shared=shared, problem=problem, solution=solution, back=back)


@router.post("/tickets/{ticket_id}/resolve")
def resolve(
    ticket_id: Id, visit: Visiting, problem: MaybeTyped = None, solution: MaybeTyped = None, back: Back = "/"
) -> Response:
    with visit.services.db.write() as conn:
        visit.services.conversations.resolve(conn, ticket_id, visit.name, problem, solution)
    return visit.go(back)


def _inbox(visit: Visit, filters: Filters, paging: Paging, after: int | None) -> dict[str, object]:
    """A search may read every message, so an open page does not keep repeating it."""
    with visit.services.db.read() as conn:
        found = None if filters.q and after is not None else inbox.page(conn, filters, paging)
    listed = {"found": found, "filters": vars(filters), "cursor": paging.cursor}
    return listed | {"colleagues": visit.services.staff.names(), "replies": visit.services.settings.replies}
