"""Text that every database and encoder accepts."""

import re
from typing import Annotated, Any

from pydantic import BeforeValidator, StringConstraints

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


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
