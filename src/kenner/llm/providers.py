"""Builds a pydantic-ai model from a setting, and words what a provider's errors mean."""

import os

import pydantic_ai
from pydantic_ai import exceptions
from pydantic_ai.models import Model, infer_model

from kenner.errors import Misconfigured

pydantic_ai.BANNER_ENABLED = False  # it asks the network for new versions


def build_model(name: str, base_url: str | None) -> Model:
    try:
        model = _build(name, base_url)
    except (exceptions.UserError, ImportError, ValueError) as error:
        raise Misconfigured(f"The model {name} cannot be used: {error}") from None
    # Kenner decides what is worth a wait: an SDK's own retries would sit out a 429 past the request's deadline.
    if hasattr(client := getattr(model, "client", None), "max_retries"):
        setattr(client, "max_retries", 0)  # noqa: B010
    return model


def _build(name: str, base_url: str | None) -> Model:
    provider, _, model = name.partition(":")
    if provider == "ollama":
        from pydantic_ai.providers.ollama import OllamaProvider

        url = base_url or os.environ.get("OLLAMA_BASE_URL", "http://localhost:11434/v1")
        return infer_model(name, lambda _: OllamaProvider(base_url=url))
    if base_url is None:
        return infer_model(name)
    if provider == "groq":
        from pydantic_ai.providers.groq import GroqProvider

        return infer_model(name, lambda _: GroqProvider(base_url=base_url))
    if provider == "openai":
        from pydantic_ai.models.openai import OpenAIChatModel
        from pydantic_ai.providers.openai import OpenAIProvider

        return OpenAIChatModel(model, provider=OpenAIProvider(base_url=base_url))
    raise ValueError("a base URL goes with openai:NAME, groq:NAME or ollama:NAME")


def explain(model: Model, error: BaseException) -> str:
    """What went wrong, without the error's body, which may echo the prompt."""
    name = model.model_name
    if isinstance(error, exceptions.ModelTimeoutError | TimeoutError):
        return f"{name} did not answer in time (KENNER_MODEL_TIMEOUT)."
    if isinstance(error, exceptions.ModelConnectionError):
        return f"The server of {name} cannot be reached. Check the network and KENNER_MODEL_BASE_URL."
    if not isinstance(error, exceptions.ModelHTTPError):
        return f"{name} gave no usable answer ({type(error).__name__})."
    meanings = {
        401: "the API key was refused. Check the provider's variable, such as GROQ_API_KEY.",
        403: "the API key may not use this model.",
        404: "the provider has retired this model or never had it. Set KENNER_MODEL to one that it lists today.",
        429: "the provider's rate limit is reached.",
    }
    return f"{name} answered {error.status_code}: {meanings.get(error.status_code, 'the request failed.')}"
