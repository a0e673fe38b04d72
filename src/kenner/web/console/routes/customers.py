"""Customers, and what is remembered about each."""

from fastapi import Response

from kenner.api.access import Id, SerialId
from kenner.db.paging import Paging
from kenner.desk import inbox
from kenner.desk.inbox import Filters
from kenner.text.storable import Line
from kenner.web.console.visits import Back, Paged, Required, Visiting, console_router

router = console_router()

_ALL_FACTS, _RECENT_TICKETS = Paging(200), Paging(8)


@router.get("/customers")
def show_customers(visit: Visiting, paging: Paged, q: Line = "") -> Response:
    with visit.services.db.read() as conn:
        found = inbox.contacts(conn, q, paging)
    return visit.page("customers", found=found, q=q, cursor=paging.cursor)


@router.get("/customers/{customer_id}")
def show_customer(customer_id: Id, visit: Visiting, paging: Paged) -> Response:
    customer, memories = visit.services.accounts.get(customer_id), visit.services.memories
    with visit.services.db.read() as conn:
        name, tickets = (
            inbox.name_of(conn, customer.id),
            inbox.page(conn, Filters(customer=customer.id), _RECENT_TICKETS),
        )
    held = {"facts": memories.page(customer.id, _ALL_FACTS).items, "decisions": memories.decisions(customer.id, paging)}
    return visit.page("customer", customer=customer, name=name, tickets=tickets, cursor=paging.cursor, **held)


@router.post("/customers/{customer_id}/memories/{memory_id}")
def correct(customer_id: Id, memory_id: SerialId, visit: Visiting, text: Required, back: Back = "/") -> Response:
    visit.services.memories.correct(customer_id, memory_id, text, visit.name)
    return visit.go(back)


@router.post("/customers/{customer_id}/memories/{memory_id}/delete")
def delete(customer_id: Id, memory_id: SerialId, visit: Visiting, back: Back = "/") -> Response:
    visit.services.memories.delete(customer_id, memory_id)
    return visit.go(back)


@router.post("/customers/{customer_id}/decisions/{decision_id}/undo")
def undo(customer_id: Id, decision_id: SerialId, visit: Visiting, back: Back = "/") -> Response:
    visit.services.memories.undo(customer_id, decision_id, visit.name)
    return visit.go(back)
