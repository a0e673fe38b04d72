"""Marks text as data in a prompt, in a way that the text itself cannot end or imitate."""

import re
from collections.abc import Iterable

_TAG = re.compile(r"<(?=[\s/]{0,8}data\b)", re.IGNORECASE)


def inert(text: str) -> str:
    return _TAG.sub("‹", text)


def block(about: str, items: Iterable[str]) -> str:
    """Nothing where there are no items. An item's later lines are indented, so it cannot pass for several."""
    lines = ["- " + "\n  ".join(inert(item).splitlines()) for item in items]
    return "\n".join([f'<data about="{about}">', *lines, "</data>"]) if lines else ""


def joined(*parts: str | None) -> str:
    return "\n\n".join(part for part in parts if part)
