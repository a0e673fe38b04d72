"""The customer's conversation with the agent."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Header, Request, Response
from pydantic import BaseModel, Field, StrictBool

from kenner.agent.replies import ChatRequest, Context, MessageText, Reply
from kenner.api.access import AsCustomer, Id, Wired
from kenner.api.streaming import stream_reply

router = APIRouter(prefix="/api", tags=["Chat"])


class ContextRequest(BaseModel):
    message: MessageText


class Approval(BaseModel):
    approve: StrictBool


class Rating(BaseModel):
    helpful: StrictBool


class Report(BaseModel):
    reason: Annotated[MessageText, Field(max_length=2000)]


@router.post("/agent/chat", response_model=Reply, responses={200: {"content": {"text/event-stream": {}}}})
async def chat(
    body: ChatRequest,
    request: Request,
    user: AsCustomer,
    services: Wired,
    idempotency_key: Annotated[str | None, Header(max_length=255)] = None,
) -> Reply | Response:
    """Answers a message, as a stream on `Accept: text/event-stream`. Without `ticket_id` it opens a ticket."""
    answer = partial(services.agent.chat.reply, user, body, idempotency_key)
    return await (stream_reply(answer) if "text/event-stream" in request.headers.get("accept", "") else answer())


@router.post("/agent/confirmations/{confirmation_id}")
async def confirm(confirmation_id: Id, body: Approval, user: AsCustomer, services: Wired) -> Reply:
    """Approves or declines an action. Sending the same answer again is safe."""
    return await services.agent.approvals.decide(user, confirmation_id, body.approve)


@router.post("/context")
def context(body: ContextRequest, user: AsCustomer, services: Wired) -> Context:
    """What Kenner recalls for a message, for a backend that calls its own model. The message is learned from."""
    return services.agent.chat.context(user, body.message)


@router.post("/messages/{message_id}/feedback", status_code=204)
def rate(message_id: Id, body: Rating, user: AsCustomer, services: Wired) -> None:
    services.agent.feedback.rate(user, message_id, body.helpful)


@router.post("/messages/{message_id}/report", status_code=204)
def report(message_id: Id, body: Report, user: AsCustomer, services: Wired) -> None:
    services.agent.feedback.report(user, message_id, body.reason)
