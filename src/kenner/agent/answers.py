"""Takes a turn through its steps, and chooses who answers: a pressed button's tool, the model, or built-in mode."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from typing import Protocol

from anyio import to_thread

from kenner.agent.built_in import decisions
from kenner.agent.built_in.answers import BuiltInAnswers
from kenner.agent.context import Recalled, Recaller
from kenner.agent.phrases import phrase
from kenner.agent.replies import Action
from kenner.agent.tools.dispatch import offered
from kenner.agent.tools.tool import Tool
from kenner.agent.turn import Turn
from kenner.agent.understanding import understand
from kenner.agent.wording import ask_for_the_rest, report
from kenner.encoders.local import Encoders
from kenner.errors import ModelFailed
from kenner.logs import log_failure
from kenner.solutions.questions import SEEKING

_LIKELY = 0.5
# A subject that is kept in error only adds a reading. One that is dropped in error is gone.
_STILL_ON_SUBJECT = 0.3
_STAYING, _STAYING_CHARS = 2, 700

logger = logging.getLogger(__name__)


class WithModel(Protocol):
    """Each gives None where what the model said does not hold."""

    async def answer(self, turn: Turn) -> str | None: ...

    async def word(self, turn: Turn) -> str | None: ...


class Answers:
    def __init__(
        self,
        tools: Mapping[str, Tool],
        encoders: Encoders,
        recaller: Recaller,
        built_in: BuiltInAnswers,
        model: WithModel | None,
        deadline: float,
    ) -> None:
        self.tools, self.deadline = tools, deadline
        self._encoders, self._recaller, self._built_in, self._model = encoders, recaller, built_in, model

    async def to(self, turn: Turn, action: Action | None) -> str:
        turn.tools = await offered(self.tools.values(), turn.user)
        if action:
            return await self._act(turn, action)
        recalled = await to_thread.run_sync(self._recall, turn)
        text = await self._with_model(self._model, turn, recalled) if self._model else None
        if text is None:
            turn.mode, turn.facts, turn.quotes = "built_in", (), []
            text = await self._built_in.answer(turn, recalled)
        # Typed anew, an action takes the place of the one that waits.
        again = {one.tool for one in turn.proposals}
        turn.withdrawn += [one.id for one in turn.so_far.pending if one.tool in again and one.id not in turn.withdrawn]
        return text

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

    def _recall(self, turn: Turn) -> Recalled:
        question = understand(self._encoders, turn.text, turn.language, turn.so_far)
        recalled = self._recaller.recall(turn.customer, question)
        if not turn.pressed and not turn.so_far.pending:
            pleased, displeased = (question.chance(act) >= _LIKELY for act in ("thanks", "dissatisfied"))
            turn.reaction = "helpful" if pleased else "unhelpful" if displeased else None
        turn.subject = _subject(turn, recalled)
        if self._model:
            staying = turn.so_far.cited[:_STAYING] if turn.subject != [turn.cause_id] else []
            turn.given = recalled.passages(self._recaller.quotes(staying, _STAYING_CHARS, sure=False))
        return recalled

    async def _with_model(self, model: WithModel, turn: Turn, recalled: Recalled) -> str | None:
        """None leaves the turn to built-in mode."""
        question = recalled.whole.question
        if turn.pressed:
            return None
        if steps := decisions.at_an_approval(question, turn.so_far):
            return await self._built_in.take(turn, recalled, steps)
        if question.chance("corrects") >= _LIKELY:
            turn.withdrawn = [one.id for one in turn.so_far.pending if one.tool == turn.so_far.tool]
        turn.facts = recalled.facts
        if (text := await self._by_model(turn, model.answer)) is not None:
            return text
        # What the model has set in motion is reported, not begun again.
        if turn.handoff or any(one.status != "invalid" and one.tool in turn.tools for one in turn.outcomes):
            turn.facts = ()
            return report(turn)
        return None

    async def _by_model(self, turn: Turn, work: Callable[[Turn], Awaitable[str | None]]) -> str | None:
        try:
            async with asyncio.timeout(turn.seconds_left(self.deadline)):
                if (text := await work(turn)) is None:
                    logger.warning(
                        "The model claimed what has not happened or has no source, so its words are left out."
                    )
                return text
        except TimeoutError:
            logger.warning("The model did not finish within KENNER_DEADLINE, so built-in mode answers.")
        except ModelFailed as error:
            logger.warning("%s Built-in mode answers.", error)
        except AssertionError:
            raise  # a test's scripted model, which has been asked more than its script allows
        except Exception as error:
            log_failure(logger, "The model's answer could not be used, so built-in mode answers", error)
        turn.mode, turn.degraded = "built_in", True
        turn.take_back()
        return None


def _subject(turn: Turn, recalled: Recalled) -> list[str]:
    earlier = [one.id for one in turn.so_far.subject]
    if turn.pressed or recalled.whole.question.chance(*SEEKING, "vague", "tells", "corrects") < _LIKELY:
        return earlier
    continues = recalled.whole.follows >= _STILL_ON_SUBJECT or turn.so_far.move == "ask"
    return [*earlier, turn.cause_id] if continues else [turn.cause_id]
