"""A reply as server-sent events: `accepted`, then `text`, `reset` and `tool` as they come, then `reply` or `error`."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Coroutine, Mapping
from typing import Any

from fastapi.responses import StreamingResponse

from kenner.agent.replies import Reply
from kenner.agent.turn import Listener
from kenner.api.problems import problem_of

_HEARTBEAT_SECONDS = 15  # proxies drop a connection that stays silent

Events = asyncio.Queue[str | None]


async def stream_reply(answer: Callable[[Listener], Coroutine[Any, Any, Reply]]) -> StreamingResponse:
    """Waits for the first event, so that a refusal (401, 404, 429) still gets its own status."""
    events: Events = asyncio.Queue()
    task = asyncio.create_task(answer(lambda name, data: events.put_nowait(event(name, data))))
    task.add_done_callback(lambda _: events.put_nowait(None))
    first = await events.get()
    if first is None:
        await task
    return event_stream(_rest(first, events, task))


def event_stream(events: AsyncIterator[str]) -> StreamingResponse:
    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return StreamingResponse(events, media_type="text/event-stream", headers=headers)


def event(name: str, data: Mapping[str, Any]) -> str:
    return f"event: {name}\ndata: {json.dumps(data)}\n\n"


async def _rest(current: str | None, events: Events, task: asyncio.Task[Reply]) -> AsyncIterator[str]:
    while current is not None:
        yield current
        try:
            current = await asyncio.wait_for(events.get(), _HEARTBEAT_SECONDS)
        except TimeoutError:
            current = ": waiting\n\n"
    try:
        yield event("reply", task.result().model_dump(mode="json"))
    except Exception as error:
        yield event("error", problem_of(error).model_dump())
