"""Stretches of text to be replaced, and their placeholders."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, get_args

# Where spans overlap, the kind that stands first here names the whole.
Kind = Literal[
    "url", "email", "iban", "card", "secret", "tax id", "host", "ip", "address", "phone", "amount", "date", "name",
    "company", "id", "place", "number", "private",
]  # fmt: skip
KINDS: tuple[Kind, ...] = get_args(Kind)
PLACEHOLDER = re.compile(rf"\[(?:{'|'.join(KINDS)})\]")


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    kind: Kind

    def of(self, text: str) -> str:
        return text[self.start : self.end]


def matches(pattern: re.Pattern[str], text: str, kind: Kind) -> Iterator[Span]:
    """A span for each match: its group `value` where the pattern has one, else the whole."""
    group = "value" if "value" in pattern.groupindex else 0
    return (Span(*match.span(group), kind) for match in pattern.finditer(text))


def without_placeholders(text: str) -> str:
    """Of the same length, so that the word inside a placeholder is not judged again."""
    return PLACEHOLDER.sub(lambda mark: "#" * len(mark[0]), text)


def merge(text: str, spans: Iterable[Span]) -> list[Span]:
    """In order and apart. The words of one name or address, which only a space divides, become one span."""
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if not merged or not _touch(text, merged[-1], span):
            merged.append(span)
            continue
        last = merged[-1]
        kind = last.kind if span.end < last.end else min(last.kind, span.kind, key=KINDS.index)
        merged[-1] = Span(last.start, max(last.end, span.end), kind)
    return merged


def replace(text: str, spans: Iterable[Span]) -> str:
    parts, done = [], 0
    for span in merge(text, spans):
        parts += [text[done : span.start], f"[{span.kind}]"]
        done = span.end
    return "".join([*parts, text[done:]])


def _touch(text: str, first: Span, second: Span) -> bool:
    if second.start < first.end:
        return True
    wordy = {first.kind, second.kind} <= {"name", "company", "place", "address", "private"}
    return wordy and text[first.end : second.start] in ("", " ", "-")
