import asyncio
import os
import sys
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from starlette.applications import Starlette
from starlette.routing import Mount

from kenner import User
from tests.servers import serving

DOCKER = "Integration tests need Docker running"


async def use_every_tool(connection):
    """Returns the statuses that the server lists."""
    async with connection as client:

        async def call(tool, failing=False, **arguments):
            result = await client.call_tool(tool, arguments)
            assert result.is_error == failing, result
            return result.content[0].text

        assert {tool.name for tool in (await client.list_tools()).tools} == {"record", "recall", "set_status", "mark"}
        await call("record", text=DOCKER, topic="meta")
        assert await call("recall", query="containers for testing") == f"[1] (meta) {DOCKER}"
        assert "topic's name" in await call("record", failing=True, text=DOCKER, topic="?")
        assert "no note 7" in await call("mark", failing=True, note=7, verdict="helpful")
        await call("mark", note=1, verdict="outdated")
        assert await call("recall", query="containers for testing") == "There are no notes yet."
        await call("set_status", status="on the parser")
        return await call("set_status", status="reviewing", agent="bo")


def test_on_standard_input_and_output(tmp_path):
    arguments = ["-c", "from kenner.cli import main; main()", "mcp", "--agent", "ada"]
    server = StdioServerParameters(
        command=sys.executable, args=arguments, env={**os.environ, "KENNER_DATA_DIR": str(tmp_path)}
    )
    assert asyncio.run(use_every_tool(Client(server))) == "bo: reviewing\nada: on the parser"


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_over_http_in_a_host_that_sends_no_lifespan_events(app, mode):
    @asynccontextmanager
    async def connection(url):
        headers = {"Authorization": f"Bearer {app.token(User('ada', role='agent'))}", "Host": "support.example.com"}
        async with (
            httpx2.AsyncClient(headers=headers, timeout=60, trust_env=False) as http,
            Client(streamable_http_client(f"{url}/kenner/mcp", http_client=http), mode=mode) as client,
        ):
            yield client

    with serving(Starlette(routes=[Mount("/kenner", app.asgi)])) as url:
        assert asyncio.run(use_every_tool(connection(url))) == "ada/bo: reviewing\nada: on the parser"


def test_it_needs_an_agents_token(caller):
    customer = caller("cy")
    assert customer.request("POST", "/mcp", {}).status_code == 403
    assert customer.client.post("/mcp", json={}).status_code == 401
