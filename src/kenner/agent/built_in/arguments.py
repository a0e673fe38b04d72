"""Fills those of a tool's arguments that a message states beyond doubt. A form asks for the rest."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

from kenner.agent.tools.tool import Arguments
from kenner.text.dates import mentions, written_date
from kenner.text.language import Language
from kenner.text.literals import in_digits
from kenner.text.terms import terms

Schema = Mapping[str, Any]

_FREE_TEXT = {"query", "q", "search", "question", "text", "message", "topic", "keywords"}
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")
_TOKEN = re.compile(r"\w+(?:[-_./]\w+)*")
_NUMBER = re.compile(r"(?<![\w.,:/-])\d{1,9}(?:[.,]\d{1,2})?(?![\w:/-]|[.,]\d)")


@dataclass(frozen=True)
class _Message:
    text: str
    days: list[str]
    rest: str
    """With its numbers in digits, and without the days."""


def fill(schema: Schema, text: str, language: Language, today: date, unlike: Mapping[str, Any] = {}) -> Arguments:
    """A value counts only where it is the one candidate for its argument, and a candidate for no other.

    A correction may repeat the wrong value beside the right one, so the values in `unlike` are no candidates.
    """
    fields = {name: _resolved(field, schema) for name, field in schema.get("properties", {}).items()}
    message = _read(text, language, today)
    candidates = {
        name: [one for one in _candidates(name, field, message) if one != unlike.get(name)]
        for name, field in fields.items()
        if name not in _FREE_TEXT or name not in unlike
    }
    return {
        name: found[0]
        for name, found in candidates.items()
        if len(found) == 1 and not any(found[0] in other for key, other in candidates.items() if key != name)
    }


def named_values(schema: Schema, text: str) -> tuple[int, int]:
    """For how many arguments the message holds a value in their pattern, and for how many one of their choices."""
    fields = [_resolved(field, schema) for field in schema.get("properties", {}).values()]
    message = _Message(text, [], written_date().sub(" ", text))
    named = [field for field in fields if ("enum" in field or _is_coded(field)) and _candidates("", field, message)]
    choices = sum("enum" in field for field in named)
    return len(named) - choices, choices


def takes_an_id(schema: Schema) -> bool:
    """Whether it cannot do without a value in a pattern."""
    return any(
        _is_coded(_resolved(schema.get("properties", {}).get(name), schema)) for name in schema.get("required", ())
    )


def _is_coded(field: Schema) -> bool:
    return "pattern" in field and "format" not in field and not re.search(field["pattern"], "word")


def _resolved(field: Any, schema: Schema) -> Schema:
    """The field itself, behind `$ref` and `X | None`."""
    if not isinstance(field, dict):
        return {}
    kinds = [one for one in field.get("anyOf", ()) if one != {"type": "null"}]
    field = kinds[0] if len(kinds) == 1 else field
    return dict(schema.get("$defs", {}).get(field.get("$ref", "").removeprefix("#/$defs/"), field))


def _read(text: str, language: Language, today: date) -> _Message:
    rest = in_digits(text, language)
    found = list(mentions(rest, today, language))
    for one in reversed(found):
        rest = f"{rest[: one.start]} {rest[one.end :]}"
    return _Message(text, [str(day) for one in found for day in one.days], rest)


def _candidates(name: str, field: Schema, message: _Message) -> list[Any]:
    found: list[Any] = []
    if "enum" in field:
        words = set(terms(message.text, "en"))  # a choice is too short to tell its language
        found = [one for one in field["enum"] if (own := set(terms(str(one).replace("_", " "), "en"))) and own <= words]
    elif field.get("type") in ("integer", "number"):
        found = _numbers(message.rest, whole=field["type"] == "integer")
    elif field.get("type") == "string":
        found = _strings(name, field, message)
    return [one for n, one in enumerate(found) if one not in found[:n]]


def _strings(name: str, field: Schema, message: _Message) -> list[str]:
    if field.get("format") == "date":
        return message.days
    if field.get("format") == "email" or name.endswith("email"):
        return _EMAIL.findall(message.text)
    tokens: list[str] = _TOKEN.findall(_EMAIL.sub(" ", message.rest))
    if pattern := field.get("pattern"):
        spellings = (
            [one for one in (token, token.upper(), token.lower()) if re.search(pattern, one)] for token in tokens
        )
        return [fitting[0] for fitting in spellings if fitting]
    if re.search(r"(?:^|_)(?:id|number|code|ref|reference)$|[a-z]Id$", name):
        return [token for token in tokens if len(token) >= 3 and any(map(str.isdigit, token))]
    return [message.text] if name in _FREE_TEXT else []


def _numbers(text: str, whole: bool) -> list[float]:
    written = [float(one.replace(",", ".")) for one in _NUMBER.findall(text)]
    return [int(one) if one == int(one) else one for one in written if not whole or one == int(one)]
