"""The Markdown that Kenner writes, and how to tell its lines from those that an agent has added."""

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from kenner.errors import InvalidInput
from kenner.memory.entries import Entry
from kenner.notes.files import INDEX
from kenner.notes.lessons import rank
from kenner.notes.recorder import AgentStatus
from kenner.text.packaged import packaged
from kenner.text.tokens import shorten

_NUMBER = re.compile(r"^- \[(\d{1,15})\] ", re.MULTILINE)
_MOST_STATUSES, _STATUS_TOKENS, _STATUS_SHARE = 40, 30, 0.15


@dataclass(frozen=True)
class Export:
    """`files` is each file's text, by its name."""

    files: Mapping[str, str]
    exported: int
    left_out: int

    @property
    def size(self) -> int:
        return sum(_size(text) for text in self.files.values())


def line(name: str, **values: object) -> str:
    return str(packaged(__package__, "pages")["lines"][name].format(**values))


def compose(entries: Sequence[Entry], statuses: Sequence[AgentStatus], budget: int) -> Export:
    """The best lessons that fit in `budget` bytes together with the index."""
    counts = Counter(entry.ref or "" for entry in entries)
    agents = _status_lines(statuses, int(budget * _STATUS_SHARE))
    # The index is at its longest with every topic linked and the largest figures.
    room = budget - _size(_index(counts, counts, entries, agents))
    if room < 0:
        raise InvalidInput(f"The index alone takes {budget - room} bytes. Raise --budget.")
    pages: dict[str, list[str]] = defaultdict(list)
    rest = []
    for entry in sorted(entries, key=lambda entry: (-rank(entry), entry.id)):
        topic, item = entry.ref or "", _item(entry)
        cost = _size(item) + (0 if topic in pages else _size(_head(topic)))
        if cost <= room:
            pages[topic].append(item)
            room -= cost
        else:
            rest.append(entry)
    files = {f"{topic}.md": _head(topic) + "".join(items) for topic, items in pages.items()}
    index = _index(counts, {topic: len(items) for topic, items in pages.items()}, rest, agents)
    return Export({**files, INDEX: index}, len(entries) - len(rest), len(rest))


def pointer(agent: str, folder: str) -> str:
    advice = [line("moved", folder=folder), line("search"), line("record_as", agent=shlex.quote(agent))]
    return "\n".join([line("pointer"), line("title"), "", *advice, ""])


def instructions(folder: str) -> str:
    return str(packaged(__package__, "pages")["instructions"].format(folder=folder))


def is_ours(text: str, *kinds: str) -> bool:
    return text.lstrip().startswith(tuple(line(kind) for kind in kinds or ("export", "pointer")))


def is_topic(text: str, topic: str) -> bool:
    return text.startswith(_head(topic).rstrip())


def numbers(text: str) -> set[int]:
    return {int(number) for number in _NUMBER.findall(text)}


def added(text: str, entries: Collection[Entry]) -> str:
    """A file of Kenner's with its own lines blank. `entries` are those whose `numbers` it has."""
    known = {one.strip() for entry in entries for one in _item(entry).split("\n")}
    lines = ["" if one.strip() in known or _fixed_lines().fullmatch(one.strip()) else one for one in text.split("\n")]
    return _NUMBER.sub("- ", "\n".join(lines))


def without_added(pointer_text: str) -> str:
    own = [one for one in pointer_text.split("\n") if _fixed_lines().fullmatch(one.strip())]
    return "\n".join([*own[:2], "", *own[2:], ""])


def _index(counts: Mapping[str, int], shown: Mapping[str, int], rest: Sequence[Entry], agents: Sequence[str]) -> str:
    links = [
        line("link" if topic in shown else "unlinked", topic=topic, shown=shown.get(topic), count=count)
        for topic, count in sorted(counts.items())
    ]
    size = -(-sum(_size(entry.text) for entry in rest) // 1000)
    beyond = line("rest", count=len(rest), size=size) if rest else line("complete")
    parts = [[line("export"), line("title")], [line("read")], links, [beyond, line("record")], agents]
    return "\n\n".join("\n".join(part) for part in parts if part) + "\n"


def _status_lines(statuses: Sequence[AgentStatus], room: int) -> list[str]:
    lines = []
    for status in statuses[:_MOST_STATUSES]:
        text = line("status", agent=status.agent, text=shorten(status.text, _STATUS_TOKENS))
        if (room := room - _size(text) - 1) >= 0:
            lines.append(text)
    return sorted(lines)


def _head(topic: str) -> str:
    return f"{line('export')}\n{line('topic', topic=topic)}\n\n"


def _item(entry: Entry) -> str:
    """Later lines are indented, so that nothing in a note ends its list item."""
    return f"- [{entry.id}] " + "\n  ".join(entry.text.splitlines()) + "\n"


def _size(text: str) -> int:
    return len(text.encode())


@cache
def _fixed_lines() -> re.Pattern[str]:
    templates = [re.escape(text) for text in packaged(__package__, "pages")["lines"].values()]
    return re.compile("|".join(re.sub(r"\\\{\w+\\\}", ".{1,255}?", template) for template in templates))
