"""The Markdown that Kenner writes, and how to tell its lines from those that an agent has added."""

import re
import shlex
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from kenner.errors import InvalidInput
from kenner.memory.entries import Entry
from kenner.notes.events import number_of
from kenner.notes.files import INDEX
from kenner.notes.lessons import Lesson, rank
from kenner.notes.recorder import AgentStatus
from kenner.text.packaged import packaged
from kenner.text.tokens import shorten

_NUMBER = re.compile(r"^- \[(\d{1,15})\] ", re.MULTILINE)
_ITEM = re.compile(r"^- \[(\d{1,15})\] (.*+\n?(?:  .*+\n?)*+)", re.MULTILINE)
_MOST_STATUSES, _STATUS_TOKENS, _STATUS_SHARE, _NEWEST_SHARE = 40, 30, 0.15, 0.25

Kept = tuple[Entry, Lesson]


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


def compose(kept: Sequence[Kept], statuses: Sequence[AgentStatus], budget: int) -> Export:
    """The pinned lessons, and then the best and the newest that fit in `budget` bytes together with the index."""
    lessons = {lesson.id: lesson for _, lesson in kept}
    counts = Counter(lesson.topic for lesson in lessons.values())
    agents = _status_lines(statuses, int(budget * _STATUS_SHARE))
    # The index is at its longest with every topic linked and the largest figures.
    room = budget - _size(_index(counts, counts, [*lessons.values()], agents))
    if room < 0:
        raise InvalidInput(f"The index alone takes {budget - room} bytes. Raise --budget.")
    best = [lesson for entry, lesson in sorted(kept, key=lambda one: (not one[1].pinned, -rank(one[0]), one[1].id))]
    # What was recorded once would never get past what recurs, so a share of the room is for the newest of those.
    once = sorted((pair for pair in kept if pair[1].evidence == 1), key=lambda one: (-_newness(*one), one[1].id))
    chosen: dict[int, Lesson] = {}
    topics: set[str] = set()
    for candidates, spared in ((best, room * _NEWEST_SHARE), ([lesson for _, lesson in once], 0), (best, 0)):
        for lesson in candidates:
            both = [lessons[n] for n in (lesson.id, *lesson.conflicts) if n not in chosen]
            heads = {one.topic for one in both} - topics
            cost = sum(_size(_item(one)) for one in both) + sum(_size(_head(topic)) for topic in heads)
            if lesson.pinned or cost <= room - spared:
                chosen, topics, room = chosen | {one.id: one for one in both}, topics | heads, room - cost
    pages = {topic: [one for one in chosen.values() if one.topic == topic] for topic in sorted(topics)}
    files = {f"{topic}.md": _head(topic) + "".join(map(_item, some)) for topic, some in pages.items()}
    rest = [one for one in best if one.id not in chosen]
    index = _index(counts, {topic: len(some) for topic, some in pages.items()}, rest, agents)
    return Export({**files, INDEX: index}, len(chosen), len(rest))


def _newness(entry: Entry, lesson: Lesson) -> float:
    """In days. Of one import, those that read most like advice come first."""
    return lesson.said_at.toordinal() + rank(entry)


def pointer(agent: str, folder: str) -> str:
    advice = [
        line("moved", folder=folder),
        line("missing", folder=shlex.quote(folder)),
        line("search"),
        line("record_as", agent=shlex.quote(agent)),
    ]
    return "\n".join([line("pointer"), line("title"), "", *advice, ""])


def instructions(folder: str) -> str:
    return str(packaged(__package__, "pages")["instructions"].format(folder=folder))


def is_ours(text: str, *kinds: str) -> bool:
    return text.lstrip().startswith(tuple(line(kind) for kind in kinds or ("export", "pointer")))


def is_topic(text: str, topic: str) -> bool:
    return text.startswith(_head(topic).rstrip())


def numbers(text: str) -> set[int]:
    return {int(item[1]) for item in _ITEM.finditer(text)}


def added(text: str, known: Mapping[int, str]) -> str:
    """A file of Kenner's with its own lines blank. `known` has the texts of its `numbers`, as far as they are kept.

    A shared note's number shows that its text is Kenner's, even once a revert has taken the note away.
    """
    lines = "\n".join("" if _fixed_lines().fullmatch(one.strip()) else one for one in text.split("\n"))
    texts = [item[2] for item in _ITEM.finditer(lines) if number_of(item[2]) == int(item[1])]
    own = {one.strip() for each in (*texts, *known.values()) for one in each.splitlines()}
    unnumbered = _NUMBER.sub("- ", lines).split("\n")
    return "\n".join("" if one.strip().removeprefix("- ") in own or one.strip() in own else one for one in unnumbered)


def without(text: str, gone: Collection[int]) -> str:
    return _ITEM.sub(lambda item: "" if int(item[1]) in gone else item[0], text)


def without_added(pointer_text: str) -> str:
    own = [one for one in pointer_text.split("\n") if _fixed_lines().fullmatch(one.strip())]
    return "\n".join([*own[:2], "", *own[2:], ""])


def _index(counts: Mapping[str, int], shown: Mapping[str, int], rest: Sequence[Lesson], agents: Sequence[str]) -> str:
    links = [
        line("link" if topic in shown else "unlinked", topic=topic, shown=shown.get(topic), count=count)
        for topic, count in sorted(counts.items())
    ]
    size = -(-sum(_size(lesson.text) for lesson in rest) // 1000)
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


def _item(lesson: Lesson) -> str:
    """Later lines are indented, so that nothing in a note ends its list item."""
    remarks = [line("remarks", remarks=lesson.remarks[:250])] if lesson.remarks else []
    return f"- [{lesson.id}] " + "\n  ".join([*lesson.text.splitlines(), *remarks]) + "\n"


def _size(text: str) -> int:
    return len(text.encode())


@cache
def _fixed_lines() -> re.Pattern[str]:
    templates = [re.escape(text) for text in packaged(__package__, "pages")["lines"].values()]
    return re.compile("|".join(re.sub(r"\\\{\w+\\\}", ".{1,255}?", template) for template in templates))
