"""One request to a model, as providers really behave: a short wait, one more try, then the fallback model."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

from pydantic_ai import ModelSettings, ToolDefinition, exceptions
from pydantic_ai.direct import model_request, model_request_stream
from pydantic_ai.messages import (
    InstructionPart,
    ModelMessage,
    ModelResponse,
    PartDeltaEvent,
    PartStartEvent,
    TextPart,
    TextPartDelta,
    ToolCallPart,
)
from pydantic_ai.models import Model, ModelRequestParameters

from kenner.agent.model.check import Check
from kenner.agent.model.prose import ProseCalls, Relay
from kenner.agent.replies import Mode
from kenner.agent.tools.tool import Tool
from kenner.agent.tracing import span
from kenner.agent.turn import Turn
from kenner.errors import ModelFailed
from kenner.llm.providers import explain
from kenner.settings import Settings
from kenner.text.storable import storable
from kenner.text.tokens import count_tokens, shorten

_LONGEST_WAIT, _SHORT_WAIT = 8.0, 0.3

logger = logging.getLogger(__name__)


@dataclass
class Provider:
    """`build` runs once for each event loop, since a model's client belongs to one."""

    mode: Mode
    build: Callable[[], Model]
    resting_until: float = 0
    _built: WeakKeyDictionary[asyncio.AbstractEventLoop, Model] = field(default_factory=WeakKeyDictionary)

    async def model(self) -> Model:
        loop = asyncio.get_running_loop()
        if loop not in self._built:
            self._built[loop] = await asyncio.to_thread(self.build)
        return self._built[loop]


@dataclass(frozen=True)
class Request:
    instructions: str
    messages: Sequence[ModelMessage]
    check: Check
    tools: Sequence[Tool] = ()


@dataclass(frozen=True)
class Said:
    """Neither text nor calls means that the answer was botched: empty, rejected, or a tool call written as prose."""

    text: str = ""
    calls: Sequence[ToolCallPart] = ()
    response: ModelResponse | None = None


class Models:
    def __init__(self, providers: Sequence[Provider], settings: Settings, prose: ProseCalls) -> None:
        self._providers, self._prose = providers, prose
        self._settings = ModelSettings(max_tokens=settings.max_output_tokens, timeout=settings.model_timeout)
        self._longest_text = 2 * settings.max_output_tokens  # for a server that ignores the limit

    async def ask(self, turn: Turn, request: Request) -> Said:
        """A turn that has gone to the fallback model stays there."""
        for provider in self._providers:
            if provider.resting_until > time.monotonic() or (turn.mode, provider.mode) == ("fallback_model", "model"):
                continue
            if (said := await self._try(provider, turn, request)) is not None:
                turn.mode = provider.mode
                return said
        raise ModelFailed("No language model answered.")

    async def _try(self, provider: Provider, turn: Turn, request: Request) -> Said | None:
        model = await provider.model()
        for last in (False, True):
            try:
                return await self._once(model, turn, request)
            except exceptions.AgentRunError as error:
                if getattr(error, "provider_error_code", None) == "tool_use_failed":
                    return Said()
                logger.warning("%s", explain(model, error))
                wait = _wait_after(error)
                if wait is not None and wait > _LONGEST_WAIT:
                    provider.resting_until = time.monotonic() + wait
                if last or wait is None or wait > _LONGEST_WAIT:
                    break
                await asyncio.sleep(wait)
        return None

    async def _once(self, model: Model, turn: Turn, request: Request) -> Said:
        relay = Relay(self._prose, request.check.passes, lambda text: turn.stream(storable(text)))
        said = Said()
        turn.model_calls += 1
        try:
            with span("kenner.model", model=model.model_name):
                response = await self._send(model, request, relay if turn.listener else None)
            _account(turn, request, response)
            said = self._read(model, response)
            return said
        finally:
            if said.calls or not said.text:
                turn.take_back()

    async def _send(self, model: Model, request: Request, relay: Relay | None) -> ModelResponse:
        parameters = ModelRequestParameters(
            function_tools=[_definition(tool) for tool in request.tools],
            instruction_parts=[InstructionPart(content=request.instructions)],
        )
        # `instrument=False`: a host app's own tracing of pydantic-ai would record the prompt.
        if relay is None:
            return await model_request(
                model,
                request.messages,
                model_settings=self._settings,
                model_request_parameters=parameters,
                instrument=False,
            )
        async with model_request_stream(
            model,
            request.messages,
            model_settings=self._settings,
            model_request_parameters=parameters,
            instrument=False,
        ) as stream:
            async for event in stream:
                match event:
                    case (
                        PartStartEvent(part=TextPart(content=piece))
                        | PartDeltaEvent(delta=TextPartDelta(content_delta=piece))
                    ):
                        await relay.feed(piece)
            return stream.get()

    def _read(self, model: Model, response: ModelResponse) -> Said:
        text = storable(response.text or "").strip()
        # A Groq stream that ends in `tool_use_failed` has no finish reason.
        rejected = response.finish_reason == "error" or (model.system == "groq" and response.finish_reason is None)
        if rejected or self._prose.found_in(text):
            text = ""
        # Only the calls are sent back: Groq refuses an echo of its reasoning.
        return Said(
            shorten(text, self._longest_text), response.tool_calls, replace(response, parts=response.tool_calls)
        )


def _definition(tool: Tool) -> ToolDefinition:
    return ToolDefinition(
        name=tool.name, description=tool.description, parameters_json_schema=_untitled(tool), strict=False
    )


def _untitled(tool: Tool) -> dict[str, object]:
    """pydantic's titles repeat the names, and cost tokens in every request."""
    properties = {
        name: {key: value for key, value in one.items() if key != "title"} if isinstance(one, dict) else one
        for name, one in tool.schema.get("properties", {}).items()
    }
    return {key: value for key, value in tool.schema.items() if key != "title"} | {"properties": properties}


def _wait_after(error: Exception) -> float | None:
    """Seconds until another try has a chance, or None where it has none."""
    if isinstance(error, exceptions.ModelHTTPError):
        if error.status_code == 429:
            return 1.0 if error.retry_after is None else error.retry_after
        return _SHORT_WAIT if error.status_code >= 500 else None
    dropped = isinstance(error, exceptions.ModelConnectionError) and not isinstance(error, exceptions.ModelTimeoutError)
    return _SHORT_WAIT if dropped else None


def _account(turn: Turn, request: Request, response: ModelResponse) -> None:
    # A server that reports no usage must not make the daily limit endless.
    usage = response.usage
    turn.usage.input_tokens += usage.input_tokens or count_tokens(request.instructions + turn.text)
    turn.usage.output_tokens += usage.output_tokens or count_tokens(response.text or "")
    if response.model_name:
        try:
            turn.cost_usd = (turn.cost_usd or 0) + float(response.cost().total_price)
        except (LookupError, ValueError):
            return  # the model's price or the request's usage is unknown, so the log shows no cost
