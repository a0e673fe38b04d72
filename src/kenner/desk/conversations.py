"""What happens in a ticket, and what each event gives the curator to learn from."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from sqlalchemy import Connection

from kenner.db.columns import now
from kenner.desk import tickets
from kenner.desk.customers import Customer
from kenner.desk.tickets import Message, Ticket
from kenner.memory.store import Memory


class Conversations:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory

    def observe(
        self,
        conn: Connection,
        customer: Customer,
        kind: str,
        text: str = "",
        *,
        ticket_id: str | None = None,
        details: Mapping[str, Any] | None = None,
        at: datetime | None = None,
    ) -> bool:
        """Journals something for the customer's own memory. False where they have switched it off."""
        if customer.memory_enabled:
            bank = self._memory.bank(conn, "customer", customer.id)
            self._memory.record(bank, kind, text, details=details, ticket_id=ticket_id, said_at=at)
        return customer.memory_enabled

    def customer_writes(self, conn: Connection, ticket: Ticket, text: str) -> Message:
        """Reopens a resolved ticket."""
        status = "waiting" if ticket.with_staff or ticket.status == "waiting" else "open"
        if status != ticket.status:
            tickets.change(conn, ticket.id, status=status)
        return tickets.append(conn, ticket.id, "customer", text)

    def staff_replies(self, conn: Connection, ticket_id: str, text: str, author: str) -> Message:
        """From here on the agent is silent in this ticket."""
        ticket = tickets.get(conn, ticket_id, lock=True)
        tickets.change(conn, ticket.id, with_staff=True, status="resolved" if ticket.status == "resolved" else "open")
        return tickets.append(conn, ticket.id, "staff", text, author=author)

    def hand_over(self, conn: Connection, ticket_id: str) -> Ticket:
        return tickets.change(conn, ticket_id, status="waiting")

    def resolve(
        self,
        conn: Connection,
        ticket_id: str,
        author: str | None = None,
        problem: str | None = None,
        solution: str | None = None,
        at: datetime | None = None,
    ) -> Ticket:
        """Staff's word that the ticket is settled, which is what lets its fix be shared."""
        ticket = tickets.get(conn, ticket_id, lock=True)
        worded = {name: text for name, text in (("problem", problem), ("solution", solution)) if text}
        if ticket.status != "resolved" or worded:
            bank = self._memory.bank(conn, "solutions")
            self._memory.record(bank, "resolved", details=worded, ticket_id=ticket.id, actor=author, said_at=at)
        return tickets.change(conn, ticket.id, status="resolved", updated_at=at or now())
