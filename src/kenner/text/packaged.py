"""The TOML files that ship beside the code: prompts, phrases, example sentences and word lists."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def packaged(package: str | None, name: str) -> dict[str, Any]:
    """`name`.toml in the folder of `package`."""
    return tomllib.loads(files(package or "kenner").joinpath(f"{name}.toml").read_text(encoding="utf-8"))


def labelled_lines(*tables: dict[str, str]) -> tuple[list[str], list[str]]:
    """Example sentences, one to a line under their label: the sentences, and the label of each."""
    pairs = [(text, label) for table in tables for label, lines in table.items() for text in lines.splitlines()]
    return [text for text, _ in pairs], [label for _, label in pairs]
