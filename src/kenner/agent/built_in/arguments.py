"""Fills those of a tool's arguments that a message states beyond doubt. A form asks for the rest."""

import re
from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any

from kenner.agent.tools.tool import Arguments
from kenner.text.terms import terms

Schema = Mapping[str, Any]

_FREE_TEXT = {"query", "q", "search", "question", "text", "message", "topic", "keywords"}
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")
_TOKEN = re.compile(r"\w+(?:[-_./]\w+)*")
_NUMBER = re.compile(r"(?<![\w.,:/-])\d{1,9}(?:[.,]\d{1,2})?(?![\w:/-]|[.,]\d)")
_DATE = re.compile(r"\b(?:(\d{4})-(\d\d)-(\d\d)|(\d{1,2})\.(\d{1,2})\.(\d{4}))\b")
_RELATIVE_DAYS = {"yesterday": -1, "gestern": -1, "today": 0, "tonight": 0, "heute": 0, "tomorrow": 1, "übermorgen": 2}
_TOMORROW = re.compile(r"(?<!guten )(?<!heute )\bmorgen\b", re.IGNORECASE)
_NUMBER_WORDS = {
    word: number
    for words in ("two three four five six seven eight nine ten", "zwei drei vier fünf sechs sieben acht neun zehn")
    for number, word in enumerate(words.split(), 2)
}


def fill(schema: Schema, text: str, today: date, unlike: Mapping[str, Any] = {}) -> Arguments:
    """A value counts only where it is the one candidate for its argument, and a candidate for no other.

    A correction may repeat the wrong value beside the right one, so the values in `unlike` are no candidates.
    """
    fields = {name: _resolved(field, schema) for name, field in schema.get("properties", {}).items()}
    candidates = {
        name: [one for one in _candidates(name, field, text, today) if one != unlike.get(name)]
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
    named = [
        field for field in fields if ("enum" in field or _is_coded(field)) and _candidates("", field, text, date.min)
    ]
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


def _candidates(name: str, field: Schema, text: str, today: date) -> list[Any]:
    found: list[Any] = []
    if "enum" in field:
        words = set(terms(text))
        found = [one for one in field["enum"] if (own := set(terms(str(one).replace("_", " ")))) and own <= words]
    elif field.get("type") in ("integer", "number"):
        found = _numbers(text, whole=field["type"] == "integer")
    elif field.get("type") == "string":
        found = _strings(name, field, text, today)
    return [one for n, one in enumerate(found) if one not in found[:n]]


def _strings(name: str, field: Schema, text: str, today: date) -> list[str]:
    if field.get("format") == "date":
        return _dates(text, today)
    if field.get("format") == "email" or name.endswith("email"):
        return _EMAIL.findall(text)
    tokens: list[str] = _TOKEN.findall(_DATE.sub(" ", _EMAIL.sub(" ", text)))
    if pattern := field.get("pattern"):
        spellings = (
            [one for one in (token, token.upper(), token.lower()) if re.search(pattern, one)] for token in tokens
        )
        return [fitting[0] for fitting in spellings if fitting]
    if re.search(r"(?:^|_)(?:id|number|code|ref|reference)$|[a-z]Id$", name):
        return [token for token in tokens if len(token) >= 3 and any(map(str.isdigit, token))]
    return [text] if name in _FREE_TEXT else []


def _numbers(text: str, whole: bool) -> list[float]:
    written = [float(one.replace(",", ".")) for one in _NUMBER.findall(text)]
    spelled = [_NUMBER_WORDS[word] for word in _TOKEN.findall(text.lower()) if word in _NUMBER_WORDS]
    return [int(one) if one == int(one) else one for one in (*written, *spelled) if not whole or one == int(one)]


def _dates(text: str, today: date) -> list[str]:
    """01/02/2026 is two different days to different people, so the form asks."""
    written = [f"{y or year}-{m or month:0>2}-{d or day:0>2}" for y, m, d, day, month, year in _DATE.findall(text)]
    offsets = [_RELATIVE_DAYS[word] for word in _TOKEN.findall(text.lower()) if word in _RELATIVE_DAYS]
    offsets += [1] * bool(_TOMORROW.search(text))
    return written + [str(today + timedelta(days=offset)) for offset in offsets]
