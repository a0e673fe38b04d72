"""Splits chat text into sentences without cutting code, versions or abbreviations."""

import re

_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]{1,500}`", re.DOTALL)
_END = re.compile(r"\n|(?<=[.!?])[ \t]|(?<=[.!?][\"')”“])[ \t]|(?<=[。！？])")
_ABBREVIATION = re.compile(
    r"(?:\b(?:e\.g|i\.e|vs|approx|incl|mr|mrs|ms|dr|bzw|ca|ggf|evtl|inkl|nr|bspw|z|z\. ?b|d\. ?h|u\. ?a)"
    r"|^\s*\d{1,2})\.\Z",
    re.IGNORECASE,
)


def sentences(text: str) -> list[str]:
    """Each sentence or line, stripped. A fenced block stays in one piece."""
    outline = _CODE.sub(lambda code: "x" * len(code[0]), text)
    found, start = [], 0
    for end in _END.finditer(outline):
        if end[0] == "\n" or not _ABBREVIATION.search(outline[max(start, end.start() - 12) : end.start()]):
            found.append(text[start : end.start()])
            start = end.end()
    return [sentence for part in (*found, text[start:]) if (sentence := part.strip())]
