"""Gathers the routes into one ASGI app."""

from collections.abc import Awaitable, Callable
from importlib.metadata import version

from fastapi import FastAPI
from starlette.types import Lifespan

from kenner.api import banks, chat, customers, memories, notes, operations, solutions, tickets
from kenner.api.conversations import routes as conversations
from kenner.api.guard import Guard
from kenner.api.origins import Origins, parse_origins
from kenner.api.problems import Problem, handle_errors
from kenner.connectors import mcp_http
from kenner.connectors.chatwoot import routes as chatwoot
from kenner.connectors.hindsight import routes as hindsight
from kenner.services import Services
from kenner.web.console import routes as console
from kenner.web.widget import script as widget

_ROUTERS = (
    chat.router,
    tickets.router,
    conversations.router,
    customers.router,
    memories.router,
    solutions.router,
    banks.router,
    hindsight.router,
    chatwoot.router,
    notes.router,
    mcp_http.router,
    operations.router,
    console.router,
    widget.router,
)


def build_api(services: Callable[[], Awaitable[Services]], lifespan: Lifespan[FastAPI], origins: str) -> FastAPI:
    """`services` starts them on first use, since a mounted app gets no lifespan events."""
    problem = {
        "description": "Problem details",
        "content": {"application/problem+json": {"schema": Problem.model_json_schema()}},
    }
    api = FastAPI(
        title="Kenner",
        version=version("kenner"),
        lifespan=lifespan,
        responses={"4XX": problem, "5XX": problem},
        generate_unique_id_function=lambda route: route.name,
        # FastAPI's doc pages load from a CDN, and its telemetry records query strings and exceptions' messages.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    api.state.services = services
    api.add_middleware(Guard)
    api.add_middleware(Origins, allowed=parse_origins(origins))
    handle_errors(api)
    for router in _ROUTERS:
        api.include_router(router)
    return api
