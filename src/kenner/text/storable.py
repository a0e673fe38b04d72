"""Text that every database and encoder accepts."""

import json
import re
from typing import Annotated, Any

from pydantic import BeforeValidator, JsonValue, StringConstraints

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_DEPTH, _OBJECT_CHARS = 10, 20_000


def storable(value: Any) -> Any:
    """Replaces NUL and lone surrogates, which JSON can carry and UTF-8 or PostgreSQL cannot, at any depth."""
    if isinstance(value, str):
        return _UNSTORABLE.sub("\ufffd", value)
    if isinstance(value, dict):
        return {storable(key): storable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [storable(item) for item in value]
    return value


Line = Annotated[str, StringConstraints(strip_whitespace=True, max_length=500), BeforeValidator(storable)]
Key = Annotated[str, StringConstraints(min_length=1, max_length=255), BeforeValidator(storable)]
Prose = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=50_000), BeforeValidator(storable)
]


def json_object(value: Any) -> dict[str, Any]:
    """`value` made storable, or a ValueError if it is no JSON object of a modest size."""
    if not isinstance(value, dict):
        raise ValueError("must be a JSON object")
    level, depth = [value], 0
    while level := [
        item
        for node in level
        if isinstance(node, dict | list)
        for item in (node.values() if isinstance(node, dict) else node)
    ]:
        if (depth := depth + 1) > _DEPTH:
            raise ValueError(f"nested more than {_DEPTH} levels deep")
    if len(json.dumps(value, allow_nan=False, default=str)) > _OBJECT_CHARS:
        raise ValueError(f"longer than {_OBJECT_CHARS} characters as JSON")
    return dict(storable(value))


JsonObject = Annotated[dict[str, JsonValue], BeforeValidator(json_object)]
