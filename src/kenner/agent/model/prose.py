"""Weak models write tool calls into their text. Such a call is never run, and never shown, not even while streaming."""

import re
from collections.abc import Callable, Collection

_MARKUP = (
    r"<\s?/?(?:tool_calls?|tool_use|function(?:_calls?)?|invoke)\b|<\|[a-z_]{1,30}\|>|\[TOOL_CALLS\]|\bto=functions\."
    r"""|["'](?:name|tool|function)["']\s{0,9}:\s{0,9}["'][\w.-]{1,64}["']\s{0,9},\s{0,9}["'](?:arguments|parameters|args)["']"""
)


class ProseCalls:
    def __init__(self, tool_names: Collection[str]) -> None:
        names = "|".join(map(re.escape, sorted(tool_names)))
        self._call = re.compile(
            rf"""{_MARKUP}|\b(?:{names})(?:\(|\s{{0,9}}\{{)|["'](?:name|tool|function)["']\s{{0,9}}:\s{{0,9}}["'](?:{names})["']"""
        )
        self._doubt = re.compile(rf"[<{{]|\[(?:\W|TOOL)|```|\bto=|\b(?:{names})(?:\(|\s{{0,9}}(?:\{{|\Z))")

    def found_in(self, text: str) -> bool:
        return bool(self._call.search(text))

    def safe_length(self, text: str, start: int) -> int:
        """How much of an unfinished text cannot be the beginning of a call. All before `start` is known not to be."""
        if doubt := self._doubt.search(text, start):
            text = text[: doubt.start()]
        return max(text.rfind(" ", start) + 1, text.rfind("\n", start) + 1, start)


class Relay:
    """Passes on streamed text, one piece late: Groq sends a failed call as the last piece of a stream."""

    def __init__(self, prose: ProseCalls, emit: Callable[[str], None]) -> None:
        self._prose, self._emit = prose, emit
        self._text = ""
        self.sent = 0

    def feed(self, piece: str) -> None:
        if (safe := self._prose.safe_length(self._text, self.sent)) > self.sent:
            self._emit(self._text[self.sent : safe])
            self.sent = safe
        self._text += piece
