"""The MCP server over HTTP."""

from typing import TYPE_CHECKING

from fastapi import APIRouter, Response
from starlette.types import Receive, Scope, Send

from kenner.api.access import AsStaffOrAgent, Wired

if TYPE_CHECKING:
    from mcp.server import MCPServer

router = APIRouter()


class _Exchange(Response):
    """One request, answered by a server of its own: the SDK's needs a lifespan, which a mounted app does not get."""

    def __init__(self, server: "MCPServer[None]") -> None:
        super().__init__()
        self._server = server

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        from mcp.server.transport_security import TransportSecuritySettings

        # A list of hosts protects a server that trusts whoever reaches it. This one asks for a token.
        any_host = TransportSecuritySettings(enable_dns_rebinding_protection=False)
        self._server.streamable_http_app(stateless_http=True, json_response=True, transport_security=any_host)
        async with self._server.session_manager.run():
            await self._server.session_manager.handle_request(scope, receive, send)


@router.post("/mcp", include_in_schema=False)
def serve_mcp(user: AsStaffOrAgent, services: Wired) -> Response:
    from kenner.connectors.mcp import Tools, build_server  # the SDK is slow to import, and few servers need it

    return _Exchange(build_server(Tools(services.notes, services.notes.catch_up, user.id, verified=True)))
