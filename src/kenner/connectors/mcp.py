"""The shared notes as an MCP server. A tool's docstring is what the coding agent reads of it."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from typing import Annotated

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from kenner.errors import KennerError
from kenner.logs import log_failure
from kenner.notes.notebook import Notebook
from kenner.notes.recorder import Mark
from kenner.text.packaged import packaged

Name = Annotated[str | None, Field(max_length=100, description="Your name, if several agents share this connection.")]
File = Annotated[str | None, Field(max_length=1000, description="The file that you are working on.")]
Paths = Annotated[list[str] | None, Field(description="Globs, if the lesson holds only for some files.")]
Local = Annotated[bool, Field(description="True if it is about this machine or its user, and must not be shared.")]

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Tools:
    """With `verified`, `agent` is from a token, and a name that a call gives can only be one below it."""

    notebook: Notebook
    catch_up: Callable[[], object]
    agent: str
    verified: bool = False

    def recall(
        self, query: str, limit: Annotated[int, Field(ge=1, le=50)] = 5, topic: str | None = None, path: File = None
    ) -> str:
        """Search the lessons that all agents share. Use it before a task, and when something fails unexpectedly."""
        with _reported():
            self.catch_up()
            lessons = self.notebook.recall(query, limit, topic, path)
        return "\n".join(one.line for one in lessons) or "There are no notes yet."

    def record(
        self, text: str, topic: str | None = None, agent: Name = None, paths: Paths = None, local: Local = False
    ) -> str:
        """Keep one lesson that will matter again, with its exact paths and commands. Repeats do no harm."""
        with _reported():
            self.notebook.recorder.record(self._name(agent), text, topic, paths=paths, local=local)
        return "Recorded."

    def set_status(self, status: str, agent: Name = None) -> str:
        """Say what you are working on, in place of your last status. Returns what every agent is working on."""
        with _reported():
            self.notebook.recorder.set_status(self._name(agent), status)
            return "\n".join(f"{one.agent}: {one.text}" for one in self.notebook.statuses()[:50]) or "No statuses."

    def mark(self, note: int, verdict: Mark, reason: str = "", agent: Name = None) -> str:
        """Mark a note, by its number, as helpful (it ranks higher) or outdated (it is retired)."""
        with _reported():
            self.notebook.recorder.mark(self._name(agent), note, verdict, reason)
        return f"Marked {verdict}."

    def _name(self, given: str | None) -> str:
        return f"{self.agent}/{given}" if given and self.verified else given or self.agent


def build_server(tools: Tools) -> MCPServer[None]:
    topics = ", ".join(tools.notebook.configured_topics)
    instructions = packaged("kenner.notes", "pages")["mcp"].format(topics=f" The topics are {topics}." * bool(topics))
    server: MCPServer[None] = MCPServer(
        "kenner", instructions=instructions, version=version("kenner"), log_level=None, subscriptions=False
    )
    for tool in (tools.recall, tools.record, tools.set_status, tools.mark):
        hints = ToolAnnotations(read_only_hint=tool == tools.recall, destructive_hint=False, open_world_hint=False)
        server.add_tool(tool, annotations=hints, structured_output=False)
    return server


@contextmanager
def _reported() -> Iterator[None]:
    """The SDK hides the message of any other error from the agent, and logs it, note and all."""
    try:
        yield
    except KennerError as error:
        raise ToolError(str(error)) from None
    except Exception as error:
        log_failure(logger, "An MCP tool failed", error)
        raise ToolError("Something went wrong in Kenner. Its log says where.") from None
