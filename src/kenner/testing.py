"""A scripted language model, for testing an app that embeds Kenner without a provider."""

import json
import re
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from pydantic_ai.messages import ModelMessage, ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import AgentInfo, DeltaToolCall, DeltaToolCalls, FunctionModel

__all__ = ["Prompt", "ScriptedModel", "ToolCall"]


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Prompt:
    """One request that the model got: all of its text, and the names of the tools on offer."""

    text: str
    tools: list[str]


Step = str | ToolCall | Sequence[ToolCall] | Exception


class ScriptedModel(FunctionModel):
    """Takes its steps in order: text to say, one or several tool calls to make, or an exception to raise.

    Use it in a `with` block, at whose end a request beyond the last step, or an unused step, fails the test.
    """

    def __init__(self, *steps: Step) -> None:
        super().__init__(self._respond, stream_function=self._stream, model_name="scripted")
        self.prompts: list[Prompt] = []
        self._steps = steps

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if kind is None and len(self.prompts) > len(self._steps):
            raise self._overrun()
        if kind is None and len(self.prompts) < len(self._steps):
            raise AssertionError(f"The script has {len(self._steps)} steps, and {len(self.prompts)} were asked for.")

    def _overrun(self) -> AssertionError:
        return AssertionError(f"The script has {len(self._steps)} steps, and the model was asked for another.")

    async def _respond(self, messages: list[ModelMessage], info: AgentInfo) -> ModelResponse:
        step = self._next(messages, info)
        if isinstance(step, str):
            return ModelResponse([TextPart(step)])
        return ModelResponse([ToolCallPart(call.name, call.arguments) for call in step])

    async def _stream(self, messages: list[ModelMessage], info: AgentInfo) -> AsyncIterator[str | DeltaToolCalls]:
        step = self._next(messages, info)
        if isinstance(step, str):
            for piece in re.split(r"(?<=\s)", step):
                yield piece
        else:
            yield {n: DeltaToolCall(call.name, json.dumps(call.arguments)) for n, call in enumerate(step)}

    def _next(self, messages: list[ModelMessage], info: AgentInfo) -> str | Sequence[ToolCall]:
        instructions = [part.content for part in info.model_request_parameters.instruction_parts or ()]
        said = [str(getattr(part, "content", "")) for message in messages for part in message.parts]
        self.prompts.append(Prompt("\n\n".join([*instructions, *said]), [tool.name for tool in info.function_tools]))
        if len(self.prompts) > len(self._steps):
            raise self._overrun()
        step = self._steps[len(self.prompts) - 1]
        if isinstance(step, Exception):
            raise step
        return [step] if isinstance(step, ToolCall) else step
