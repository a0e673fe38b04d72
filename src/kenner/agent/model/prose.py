"""Weak models write tool calls into their text. Such a call is never run, and never shown, not even while streaming."""

import re
from collections.abc import Callable, Collection

from anyio import to_thread

from kenner.text.sentences import sentences

_MORE = "X"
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
    """Passes on streamed text by whole sentences, as long as each `passes`.

    It is one piece late: Groq sends a failed call as the last piece of a stream.
    """

    def __init__(self, prose: ProseCalls, passes: Callable[[str], bool], emit: Callable[[str], None]) -> None:
        self._prose, self._passes, self._emit = prose, passes, emit
        self._text, self._safe, self._sent, self._stopped = "", 0, 0, False

    async def feed(self, piece: str) -> None:
        self._safe = self._prose.safe_length(self._text, self._safe)
        if not self._stopped and (whole := _whole_sentences(self._text[self._sent : self._safe])):
            self._stopped = not await to_thread.run_sync(self._passes, whole)
            if not self._stopped:
                self._emit(whole)
                self._sent += len(whole)
        self._text += piece


def _whole_sentences(text: str) -> str:
    """All but the last, which may go on. A lead-in waits for what it leads in to."""
    *ended, last = sentences(text + _MORE)
    return text[: len(text) + len(_MORE) - len(last)] if ended and not ended[-1].endswith(":") else ""
