"""A customer's data as a whole: for themselves under /api/me, and for staff under /api/customers."""

from typing import Annotated, Any

from fastapi import APIRouter, Body

from kenner.api.access import AsCustomer, AsStaff, Id, Wired
from kenner.desk.accounts import Preferences
from kenner.desk.customers import Customer
from kenner.desk.erasure import Receipt
from kenner.text.storable import JsonObject

router = APIRouter(prefix="/api", tags=["Customers"])


@router.get("/me")
def get_preferences(user: AsCustomer, services: Wired) -> Preferences:
    return services.accounts.preferences(user)


@router.patch("/me")
def set_preferences(body: Preferences, user: AsCustomer, services: Wired) -> Preferences:
    """With memory off, nothing is learned about the customer and nothing already learned is used."""
    services.accounts.set_preferences(user, body)
    return body


@router.get("/me/export")
def export_me(user: AsCustomer, services: Wired) -> dict[str, Any]:
    """Everything that is held about the caller, apart from staff's internal notes."""
    return services.export.of(services.accounts.id_of(user))


@router.delete("/me")
def erase_me(user: AsCustomer, services: Wired) -> Receipt:
    """Erases everything about the caller. Published solutions stay, with their link to the ticket cut."""
    services.agent.limits.take_erasure(user)
    return services.erasure.erase(services.accounts.id_of(user))


@router.get("/customers/{customer_id}")
def get_customer(customer_id: Id, user: AsStaff, services: Wired) -> Customer:
    return services.accounts.get(customer_id)


@router.put("/customers/{customer_id}/profile")
def set_profile(customer_id: Id, body: Annotated[JsonObject, Body()], user: AsStaff, services: Wired) -> Customer:
    """What the host app knows of a customer, as any JSON object. It replaces the last one."""
    return services.accounts.set_profile(customer_id, body)


@router.get("/customers/{customer_id}/export")
def export_customer(customer_id: Id, user: AsStaff, services: Wired) -> dict[str, Any]:
    """As the customer's own export, with internal notes."""
    return services.export.of(services.accounts.get(customer_id).id, notes=True)


@router.delete("/customers/{customer_id}")
def erase_customer(customer_id: Id, user: AsStaff, services: Wired) -> Receipt:
    return services.erasure.erase(services.accounts.get(customer_id).id)
