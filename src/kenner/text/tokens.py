"""Token budgets. Providers' tokenizers differ, so a count here is an estimate."""

import math
import re

from kenner.text.terms import UNSPACED

_UNSPACED = re.compile(f"[{UNSPACED}]")
_CHARACTERS_PER_TOKEN = 4


def count_tokens(text: str) -> int:
    unspaced = len(_UNSPACED.findall(text))
    return unspaced + math.ceil((len(text) - unspaced) / _CHARACTERS_PER_TOKEN)


def shorten(text: str, tokens: int) -> str:
    """`text`, or as much of its start as fits, with an ellipsis."""
    count = count_tokens(text)
    if count <= tokens:
        return text
    return text[: len(text) * max(tokens - 1, 0) // count].rstrip() + "…"
