"""Answers a question from a bank: in the model's words if there is one, and otherwise by quoting."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from jsonschema import Draft202012Validator, SchemaError
from pydantic import BaseModel, Field
from referencing import Registry
from referencing.exceptions import Unresolvable

from kenner.connectors.hindsight.banks import HindsightBank
from kenner.connectors.hindsight.requests import ReflectRequest
from kenner.errors import InvalidInput
from kenner.llm.analyst import Analyst
from kenner.memory.entries import Entry
from kenner.privacy.secrets import mask_secrets
from kenner.text.language import detect, table
from kenner.text.packaged import packaged
from kenner.text.storable import storable
from kenner.text.tokens import shorten

_WORDS = packaged(__package__, "prompts")
_TOKENS_READ = {"low": 1500, "mid": 3000, "high": 4500}
_QUOTED, _MOST_WORDS = 5, 800


@dataclass(frozen=True)
class Reflection:
    text: str
    memories: Sequence[Entry]
    structured: dict[str, Any] | None = None


class _Answer(BaseModel):
    text: str


class _StructuredAnswer(_Answer):
    encoded: str = Field(alias="json")


def reflect(bank: HindsightBank, request: ReflectRequest, analyst: Analyst | None) -> Reflection:
    if request.response_schema is not None and analyst is None:
        raise InvalidInput("Kenner does not support `response_schema` without a model. See KENNER_MODEL.")
    words = table(detect(request.query), "phrases")["reflect"]
    if analyst is None:
        query = " ".join(filter(None, (request.query, request.context)))
        found = bank.recall(request.model_copy(update={"query": query}), request.max_tokens)[:_QUOTED]
        quotations = (f"> {entry.text}".replace("\n", "\n> ") for entry in found)
        return Reflection("\n\n".join([words["quoted"], *quotations]) if found else words["nothing"], found)
    found = bank.recall(request, _TOKENS_READ[request.budget])
    if not found and request.response_schema is None:
        return Reflection(words["nothing"], [])
    return _by_model(bank, request, analyst, found)


def _by_model(bank: HindsightBank, request: ReflectRequest, analyst: Analyst, found: Sequence[Entry]) -> Reflection:
    instructions = _WORDS["instructions"].format(
        words=min(request.max_tokens // 2, _MOST_WORDS), **dict(bank.profile())
    )
    memories = [
        {"on": f"{one.said_at:%Y-%m-%d}", "context": one.attrs.get("context"), "text": one.text} for one in found
    ]
    asked = {"question": mask_secrets(request.query), "context": mask_secrets(request.context or "")}
    prompt = json.dumps({"memories": memories, **asked}, ensure_ascii=False)
    if (schema := request.response_schema) is None:
        return Reflection(shorten(storable(analyst.ask(instructions, prompt, _Answer).text), request.max_tokens), found)
    instructions += "\n" + _WORDS["structured"].format(schema=json.dumps(schema))
    answer = analyst.ask(instructions, prompt, _StructuredAnswer, partial(_fault, _validator(schema)))
    return Reflection(shorten(storable(answer.text), request.max_tokens), found, storable(json.loads(answer.encoded)))


def _validator(schema: dict[str, Any]) -> Draft202012Validator:
    # A caller's regular expression could keep the server busy for hours.
    if any(keyword in json.dumps(schema) for keyword in ('"pattern": "', '"patternProperties": {')):
        raise InvalidInput("Kenner does not support `pattern` or `patternProperties` in `response_schema`.")
    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        raise InvalidInput(f"`response_schema` is not a JSON Schema: {error.message[:200]}.") from None
    return Draft202012Validator(schema, registry=Registry())  # an empty registry fetches no `$ref`


def _fault(validator: Draft202012Validator, answer: _StructuredAnswer) -> str | None:
    try:
        value = json.loads(answer.encoded)
        fault = next(validator.iter_errors(value), None)
    except ValueError:
        return "`json` is not valid JSON."
    except (Unresolvable, RecursionError):
        raise InvalidInput("A `$ref` in `response_schema` leads nowhere within it.") from None
    return fault.message if fault else None if isinstance(value, dict) else "`json` must hold an object."
