"""Turns a tool's result into what the customer sees and what the model reads."""

import dataclasses
import json
import re
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from kenner.agent.replies import Action, Card
from kenner.agent.tools.tool import Arguments, Tool
from kenner.privacy.secrets import mask_secrets
from kenner.text.language import Language
from kenner.text.storable import storable

_CARDS, _CARD_CHARS = 10, 20_000
_TITLES = ("title", "name", "subject", "id")


def cards_of(tool: Tool, result: Any) -> list[Card]:
    """A card for each record in the result, typed by the record's class, or else by the tool."""
    items = result if isinstance(result, list | tuple) else [result]
    cards = [card for item in items[:_CARDS] if (card := _card(tool, item))]
    return [card for card in cards if len(card.model_dump_json()) <= max(_CARD_CHARS, tool.max_result_chars)]


def text_of(tool: Tool, result: Any) -> str:
    """The result within the tool's size limit, with secrets masked."""
    plain = _plain(result)
    whole = plain if isinstance(plain, str) else json.dumps(plain, ensure_ascii=False)
    # Masked with a margin before the cut, so that a cut cannot leave half of a secret unrecognised.
    masked = mask_secrets(whole[: tool.max_result_chars + 4000])
    cut = len(masked) > tool.max_result_chars or len(whole) > tool.max_result_chars + 4000
    return masked[: tool.max_result_chars] + ("… (cut off)" if cut else "")


def form_for(tool: Tool, filled: Arguments, language: Language) -> Card:
    action = Action(tool=tool.name, arguments=filled)
    return Card(type="form", title=tool.title_in(language), data=tool.schema_in(language), action=action)


def _card(tool: Tool, item: Any) -> Card | None:
    data = _plain(item)
    if isinstance(item, Card):
        return Card.model_validate(data)
    if not isinstance(data, dict) or not data:
        return None
    typed = isinstance(item, BaseModel) or dataclasses.is_dataclass(item)
    kind = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", type(item).__name__).lower() if typed else tool.name
    title = next((str(data[key]) for key in _TITLES if data.get(key)), None)
    return Card(type="result" if kind in ("form", "offer") else kind, title=title, data=data)


def _plain(value: Any) -> Any:
    return storable(to_jsonable_python(value, exclude_none=True, inf_nan_mode="strings", fallback=str))
