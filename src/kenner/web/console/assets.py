"""The console's style sheet, scripts and icon."""

import hashlib
from functools import cache
from importlib.resources import files

TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}

_SHEETS = ("base", "controls", "shell", "inbox", "thread", "pages", "charts")


@cache
def assets() -> dict[str, bytes]:
    found = {file.name: file.read_bytes() for file in files(__package__).joinpath("static").iterdir()}
    sheet = b"".join(found.pop(f"{name}.css") for name in _SHEETS)
    return found | {"console.css": sheet}


@cache
def version() -> str:
    """Part of each asset's address, so that browsers may keep it for good."""
    return hashlib.sha256(b"".join(content for _, content in sorted(assets().items()))).hexdigest()[:12]
