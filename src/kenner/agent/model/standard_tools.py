"""The tools that a model always has."""

from dataclasses import replace
from typing import Annotated

from anyio import to_thread
from pydantic import Field

from kenner.agent.blocks import recalled_block
from kenner.agent.context import solution_sources
from kenner.agent.tools.functions import function_tool
from kenner.agent.tools.tool import Call, Tool
from kenner.agent.turn import Turn
from kenner.db.database import Database
from kenner.desk.conversations import Conversations
from kenner.privacy.secrets import mask_secrets
from kenner.solutions.library import Library


def remember_preference(preference: Annotated[str, Field(min_length=1, max_length=300)]) -> None:
    """Remember a lasting preference that the customer has just stated about themselves, in their own words."""


def search_solutions(query: Annotated[str, Field(min_length=1, max_length=500)]) -> None:
    """Search the known fixes. Use when none of those given fits and you can word the problem better."""


def hand_over() -> None:
    """Pass the conversation to a person on the support team."""


_DECLARED = {one.__name__: function_tool(one, None, None) for one in (remember_preference, search_solutions, hand_over)}


class StandardTools:
    def __init__(self, db: Database, conversations: Conversations, library: Library) -> None:
        self._db, self._conversations, self._library = db, conversations, library

    def for_turn(self, turn: Turn) -> dict[str, Tool]:
        async def remember(call: Call) -> str:
            await to_thread.run_sync(self._record, turn, call.arguments["preference"])
            return "Noted."

        async def search(call: Call) -> str:
            found = solution_sources(await to_thread.run_sync(self._library.match, call.arguments["query"]))
            turn.sources += [source for source in found if source not in turn.sources]
            return recalled_block(found) or "No known fix fits."

        async def pass_on(call: Call) -> str:
            turn.handoff = True
            return "A person will answer here."

        invokers = {"search_solutions": search, "hand_over": pass_on}
        if turn.customer.memory_enabled:
            invokers["remember_preference"] = remember
        return {name: replace(_DECLARED[name], invoke=invoke) for name, invoke in invokers.items()}

    def _record(self, turn: Turn, preference: str) -> None:
        details = {"message": turn.text, "language": turn.language}
        with self._db.write(turn.customer.id) as conn:
            self._conversations.observe(
                conn, turn.customer, "preference", mask_secrets(preference), ticket_id=turn.ticket.id, details=details
            )
