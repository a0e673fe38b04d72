"""Stores a finished turn in one transaction: the reply, its confirmations, the hand-over, the log."""

from datetime import timedelta

from sqlalchemy import Connection

from kenner.agent import confirmations
from kenner.agent.blocks import joined
from kenner.agent.feedback import Feedback
from kenner.agent.limits import Limits
from kenner.agent.phrases import phrase
from kenner.agent.replies import Confirmation, Reply
from kenner.agent.request_log import RequestLog
from kenner.agent.turn import Turn
from kenner.agent.wording import suggestions
from kenner.desk import customers, tickets
from kenner.desk.conversations import Conversations


class Delivery:
    def __init__(
        self, conversations: Conversations, limits: Limits, log: RequestLog, feedback: Feedback, offer_lasts: timedelta
    ) -> None:
        self._conversations, self._limits, self._log, self._feedback = conversations, limits, log, feedback
        self._offer_lasts = offer_lasts

    def answer(self, conn: Connection, turn: Turn, text: str | None) -> Reply:
        """Silent where there is no text, or where staff have stepped in while it was being written."""
        if tickets.get(conn, turn.ticket.id, lock=True).with_staff or text is None:
            silence = Reply(
                ticket_id=turn.ticket.id, message_id=turn.cause_id, text=None, handoff=True, ai_generated=False
            )
            return self._account(conn, turn, silence)
        return self.post(conn, turn, text, confirmations.propose(conn, turn, self._offer_lasts))

    def post(self, conn: Connection, turn: Turn, text: str, confirmation: Confirmation | None) -> Reply:
        asking = phrase(turn.language, "confirm", summary=confirmation.summary) if confirmation else None
        reply = Reply(
            ticket_id=turn.ticket.id,
            message_id="",
            text=joined(text, asking, _notice(turn)),
            cards=turn.cards,
            suggestions=suggestions(turn),
            confirmation=confirmation,
            sources=turn.sources,
            handoff=turn.handoff,
            mode=turn.mode,
            usage=turn.usage,
        )
        # Sources are kept by id, so that a deleted memory leaves no copy here.
        details = reply.model_dump(mode="json", include={"cards": True, "sources": {"__all__": {"id", "kind"}}})
        reply.message_id = tickets.append(conn, turn.ticket.id, "agent", reply.text or "", details=details).id
        if turn.reaction:
            self._feedback.went_on(conn, turn.earlier, turn.reaction)
        if turn.handoff:
            self._conversations.hand_over(conn, turn.ticket.id)
            self._feedback.went_on(conn, turn.earlier, "handoff")
        return self._account(conn, turn, reply)

    def leave_to_staff(self, conn: Connection, turn: Turn) -> None:
        """For a message that could not be answered at all, which would otherwise lie unseen."""
        self._conversations.hand_over(conn, turn.ticket.id)

    def _account(self, conn: Connection, turn: Turn, reply: Reply) -> Reply:
        if tokens := turn.usage.input_tokens + turn.usage.output_tokens:
            self._limits.count(conn, turn.user, self._limits.tokens, tokens)
        for name in {one.tool for one in turn.outcomes if one.status == "done"} & turn.tools.keys():
            customer, details = customers.get(conn, turn.customer.id), {"tool": name, "language": turn.language}
            self._conversations.observe(conn, customer, "tool", ticket_id=turn.ticket.id, details=details)
        self._log.record(conn, turn, reply)
        return reply


def _notice(turn: Turn) -> str | None:
    if turn.degraded:
        return phrase(turn.language, "by_built_in")
    return phrase(turn.language, "by_fallback_model") if turn.mode == "fallback_model" else None
