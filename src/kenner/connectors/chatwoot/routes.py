"""The address to which Chatwoot sends its events."""

import hashlib
from typing import Annotated

from anyio import to_thread
from fastapi import APIRouter, BackgroundTasks, Header, Request

from kenner.api.access import Wired
from kenner.connectors.chatwoot import events, intake
from kenner.connectors.chatwoot.bot import Bot
from kenner.errors import NotFound

router = APIRouter(tags=["Connectors"])


@router.post("/api/chatwoot", status_code=204)
async def chatwoot_webhook(
    request: Request,
    services: Wired,
    later: BackgroundTasks,
    x_chatwoot_signature: Annotated[str, Header()] = "",
    x_chatwoot_timestamp: Annotated[str, Header()] = "",
    x_chatwoot_delivery: Annotated[str, Header()] = "",
) -> None:
    """An agent bot's webhook. The signature stands in for a token. It answers once the event is stored."""
    if (secret := services.settings.chatwoot_secret) is None:
        raise NotFound("The Chatwoot bot is not set up. See KENNER_CHATWOOT_URL.")
    body = await request.body()
    events.verify(secret.get_secret_value(), x_chatwoot_timestamp, x_chatwoot_signature, body)
    if event := events.parse(body):
        delivery = hashlib.sha256(x_chatwoot_delivery.encode() or body).hexdigest()[:32]
        if ticket_id := await to_thread.run_sync(intake.accept, services.memory, event, delivery):
            later.add_task(Bot(services).work_off, ticket_id)
