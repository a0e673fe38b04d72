"""The demo's agent with a model that answers at once, so that all that is timed is Kenner's own work."""

from pydantic_ai.messages import ModelResponse, TextPart
from pydantic_ai.models.function import FunctionModel
from pydantic_ai.usage import RequestUsage

from kenner.demo.company import build_app


async def _answer(messages: object, info: object) -> ModelResponse:
    return ModelResponse([TextPart("Here is what to do.")], usage=RequestUsage(input_tokens=1, output_tokens=1))


app = build_app(model=FunctionModel(_answer))
