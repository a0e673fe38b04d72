"""Reads files in Kenner's own ticket format: one JSON object to a line."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from kenner.desk.imports import ImportedTicket
from kenner.errors import InvalidInput, describe


@dataclass(frozen=True)
class Row:
    """`ticket` is a reason where the row is bad."""

    place: str
    ticket: ImportedTicket | str


def read_tickets(file: Path) -> Iterator[Row]:
    try:
        with file.open(encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    yield Row(f"{file}:{number}", _parse(line))
    except (OSError, UnicodeError) as error:
        raise InvalidInput(f"{file} cannot be read as UTF-8 text: {error}") from None


def _parse(line: str) -> ImportedTicket | str:
    try:
        return ImportedTicket.model_validate(json.loads(line))
    except ValidationError as error:
        return describe(error.errors())
    except (ValueError, RecursionError) as error:
        return f"not JSON: {error}"
