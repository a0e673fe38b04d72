"""Wraps every request: refuses an oversized body early, and keeps an unexpected error's message out of the log."""

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kenner.api.problems import problem_of, respond_to

_BODY_BYTES = 10_000_000


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        received, started = 0, False

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            _check(received := received + len(message.get("body", b"")))
            return message

        async def watched(message: Message) -> None:
            nonlocal started
            started = True
            await send(message)

        try:
            declared = Headers(scope=scope).get("content-length", "")
            _check(int(declared) if declared.isdecimal() else 0)
            await self._app(scope, counted, watched)
        except Exception as error:
            if started:
                problem_of(error)
            else:
                await respond_to(error)(scope, receive, send)


def _check(size: int) -> None:
    if size > _BODY_BYTES:
        raise HTTPException(413, f"The body is larger than {_BODY_BYTES} bytes.")
