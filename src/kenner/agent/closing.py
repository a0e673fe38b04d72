"""Closing a ticket, and the credit that a customer's "this solved it" gives to the last reply."""

from sqlalchemy import Connection

from kenner.agent.feedback import Feedback
from kenner.desk import tickets
from kenner.desk.conversations import Conversations
from kenner.desk.tickets import Ticket
from kenner.desk.views import visible_ticket
from kenner.user import User

_MESSAGES_READ = 20


def close(conn: Connection, conversations: Conversations, feedback: Feedback, user: User, ticket_id: str) -> Ticket:
    ticket, solved = visible_ticket(conn, user, ticket_id), user.role == "customer"
    # Once a person was needed, it was not the agent's reply that solved it.
    if solved and not ticket.with_staff and ticket.status != "waiting":
        feedback.went_on(conn, tickets.transcript(conn, ticket, last=_MESSAGES_READ), "helpful")
    return conversations.close(conn, ticket.id, solved)
