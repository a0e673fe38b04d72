"""Structured answers from the model for work off the request path, which is synchronous."""

import asyncio
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel

from kenner.errors import ModelFailed
from kenner.settings import Settings

if TYPE_CHECKING:
    from pydantic_ai.models import Model

Answer = TypeVar("Answer", bound=BaseModel)

_PATIENCE = 4  # nobody is waiting, and a batch takes longer than a reply
_MAX_TOKENS = 2048


class Analyst:
    """`build` makes a model for each question, since a model's client belongs to one event loop."""

    def __init__(self, build: "Callable[[], Model]", timeout: float) -> None:
        self._build, self._timeout = build, timeout * _PATIENCE
        self._lock = threading.Lock()
        self.input_tokens = self.output_tokens = 0

    def ask(
        self, instructions: str, prompt: str, shape: type[Answer], check: Callable[[Answer], str | None] | None = None
    ) -> Answer:
        """Asks once more if the answer does not fit `shape`, or `check` names a fault. Then raises `ModelFailed`."""
        return asyncio.run(self._ask(instructions, prompt, shape, check))

    async def _ask(
        self, instructions: str, prompt: str, shape: type[Answer], check: Callable[[Answer], str | None] | None
    ) -> Answer:
        from pydantic_ai import Agent, AgentRunError, ModelRetry, NativeOutput, RunUsage

        from kenner.llm.providers import explain

        model, usage = self._build(), RunUsage()
        output: Any = NativeOutput(shape) if model.profile.get("supports_json_schema_output") else shape
        agent: Agent[None, Answer] = Agent(model, instructions=instructions, output_type=output, retries=1)
        agent.instrument = False  # a host's tracing would record the prompt

        @agent.output_validator
        async def checked(answer: Answer) -> Answer:
            if check and (fault := check(answer)):
                raise ModelRetry(fault)
            return answer

        try:
            async with agent:
                options: Any = {"timeout": self._timeout, "max_tokens": _MAX_TOKENS}
                return (await agent.run(prompt, model_settings=options, usage=usage)).output
        except AgentRunError as error:
            raise ModelFailed(explain(model, error)) from None
        finally:
            with self._lock:
                self.input_tokens += usage.input_tokens
                self.output_tokens += usage.output_tokens


def open_analyst(settings: Settings) -> Analyst | None:
    """None in built-in mode."""
    if (name := settings.model) is None:
        return None

    def build() -> "Model":
        from kenner.llm.providers import build_model

        return build_model(name, settings.model_base_url)

    return Analyst(build, settings.model_timeout)
