"""Chooses who answers a turn: a pressed button's tool, the model, or built-in mode."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from typing import Protocol

from anyio import to_thread

from kenner.agent.blocks import joined
from kenner.agent.built_in.answers import BuiltInAnswers
from kenner.agent.built_in.intents import Intent, Intents
from kenner.agent.context import Recalled, Recaller
from kenner.agent.phrases import phrase
from kenner.agent.replies import Action
from kenner.agent.tools.dispatch import offered
from kenner.agent.tools.tool import Tool
from kenner.agent.turn import Turn
from kenner.agent.wording import ask_for_the_rest, quote_fix, report
from kenner.errors import ModelFailed
from kenner.logs import log_failure

logger = logging.getLogger(__name__)


class WithModel(Protocol):
    async def answer(self, turn: Turn) -> str: ...

    async def word(self, turn: Turn) -> str: ...


class Answers:
    def __init__(
        self,
        tools: Mapping[str, Tool],
        recaller: Recaller,
        intents: Intents,
        built_in: BuiltInAnswers,
        model: WithModel | None,
        deadline: float,
    ) -> None:
        self.tools, self.deadline = tools, deadline
        self._recaller, self._intents, self._built_in, self._model = recaller, intents, built_in, model

    async def to(self, turn: Turn, action: Action | None) -> str:
        turn.tools = await offered(self.tools.values(), turn.user)
        if action:
            return await self._act(turn, action)
        recalled, intent = await to_thread.run_sync(self._understand, turn)
        if self._model:
            turn.sources = recalled.sources
            if (text := await self._by_model(turn, self._model.answer)) is not None:
                # A small model may hand over with the fix in front of it. The customer need not wait for that.
                overlooked = turn.handoff and intent == "other"
                return joined(text, quote_fix(turn, recalled, "meanwhile") if overlooked else None)
            turn.sources = []
            # What the model has set in motion is reported, not begun again.
            if turn.handoff or any(one.status != "invalid" and one.tool in turn.tools for one in turn.outcomes):
                return report(turn)
        return await self._built_in.answer(turn, recalled, intent)

    async def word(self, turn: Turn) -> str:
        """Only a success is left to the model to word: a failure is told as it is."""
        succeeded = all(outcome.status == "done" for outcome in turn.outcomes)
        worded = await self._by_model(turn, self._model.word) if self._model and succeeded else None
        return report(turn) if worded is None else worded

    async def _act(self, turn: Turn, action: Action) -> str:
        if action.tool not in turn.tools:
            return phrase(turn.language, "not_allowed")
        outcome = await turn.call(turn.tools[action.tool], action.arguments)
        if outcome.status == "invalid":
            ask_for_the_rest(turn, outcome)
        return await self.word(turn)

    def _understand(self, turn: Turn) -> tuple[Recalled, Intent]:
        recalled = self._recaller.recall(turn.customer, turn.text)
        intent = self._intents.of(turn.text, recalled.meaning)
        turn.reaction = "helpful" if intent == "thanks" else "unhelpful" if intent == "not_helped" else None
        return recalled, intent

    async def _by_model(self, turn: Turn, work: Callable[[Turn], Awaitable[str]]) -> str | None:
        try:
            async with asyncio.timeout(turn.seconds_left(self.deadline)):
                return await work(turn)
        except TimeoutError:
            logger.warning("The model did not finish within KENNER_DEADLINE, so built-in mode answers.")
        except ModelFailed as error:
            logger.warning("%s Built-in mode answers.", error)
        except AssertionError:
            raise  # a test's scripted model, which has been asked more than its script allows
        except Exception as error:
            log_failure(logger, "The model's answer could not be used, so built-in mode answers", error)
        turn.mode, turn.degraded = "built_in", True
        return None
