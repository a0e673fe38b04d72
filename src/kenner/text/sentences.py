"""Splits chat text into sentences without cutting code, versions or abbreviations."""

import re

from kenner.text.language import cues

_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]{1,500}`", re.DOTALL)
_END = re.compile(r"\n|(?<=[.!?])[ \t]|(?<=[.!?][\"')”“])[ \t]|(?<=[。！？])")
_SHORTENED = "|".join(one.replace(".", r"\. ?") for one in cues("abbreviations"))
_ABBREVIATION = re.compile(rf"(?:\b(?:{_SHORTENED})|^\s*\d{{1,2}})\.\Z", re.IGNORECASE)


def sentences(text: str) -> list[str]:
    """Each sentence or line, stripped. A fenced block stays in one piece."""
    outline = _CODE.sub(lambda code: "x" * len(code[0]), text)
    found, start = [], 0
    for end in _END.finditer(outline):
        if end[0] == "\n" or not _ABBREVIATION.search(outline[max(start, end.start() - 12) : end.start()]):
            found.append(text[start : end.start()])
            start = end.end()
    return [sentence for part in (*found, text[start:]) if (sentence := part.strip())]
