"""`kenner scrub`: the detectors alone, on a file or standard input."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer

from kenner.batches import batched
from kenner.errors import InvalidInput

_BATCH_LINES = 256


def scrub(
    file: Annotated[
        Path | None,
        typer.Argument(exists=True, dir_okay=False, allow_dash=True, help="UTF-8 text; standard input if none."),
    ] = None,
    jsonl: Annotated[bool, typer.Option("--jsonl", help='Read one JSON object a line and scrub its "text".')] = False,
) -> None:
    """Replace names, contact details, ids and secrets with placeholders."""
    from kenner.encoders.local import open_encoders
    from kenner.privacy import detectors
    from kenner.settings import load_settings
    from kenner.text.storable import storable

    encoders = open_encoders(load_settings())
    with file.open("rb") if file and str(file) != "-" else nullcontext(sys.stdin.buffer) as source:
        lines = _lines(source)
        if not jsonl:
            for passage in _passages(line for _, line in lines):
                _write(detectors.scrub([passage], encoders)[0])
            return
        records = (storable(_record(number, line)) for number, line in lines if line.strip())
        for batch in batched(records, _BATCH_LINES):
            scrubbed = detectors.scrub([record["text"] for record in batch], encoders)
            for record, text in zip(batch, scrubbed, strict=True):
                _write(json.dumps(record | {"text": text}, ensure_ascii=False) + "\n")


def _lines(source: Iterable[bytes]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(source, 1):
        try:
            yield number, line.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise InvalidInput(f"Line {number} is not UTF-8 text. Save the file as UTF-8.") from None


def _passages(lines: Iterable[str]) -> Iterator[str]:
    """Runs of lines, cut at an empty one where possible and never inside a private key."""
    passage: list[str] = []
    in_key = False
    for line in lines:
        passage.append(line)
        in_key = (in_key or "-----BEGIN" in line) and "-----END" not in line
        if not in_key and len(passage) >= _BATCH_LINES * (4 if line.strip() else 1):
            yield "".join(passage)
            passage = []
    if passage:
        yield "".join(passage)


def _record(number: int, line: str) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        raise InvalidInput(f"Line {number} is not valid JSON.") from None
    if not isinstance(record, dict) or not isinstance(record.get("text"), str):
        raise InvalidInput(f'Line {number} is not an object with a string under "text".')
    return record


def _write(text: str) -> None:
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()
