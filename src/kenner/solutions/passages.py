"""Cuts a solution's text into passages to search, and quotes the part around one of them.

A block is what must be quoted whole: a paragraph, or a table, list or command with the words that lead in to it.
A passage is about a hundred words under one heading: a few short blocks, or a piece of a long one.
"""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from markdown_it import MarkdownIt

from kenner.text.sentences import sentences

# With its title, a passage then fits in what the encoders read.
_PASSAGE_CHARS = 560
_LONGEST_BLOCK = 2400

_MARKDOWN = MarkdownIt().enable("table").disable(["inline", "reference"])
_BOLD_LINE = re.compile(r"\*\*([^*\n]{1,200})\*\*")
_LINK_TARGET = re.compile(r"(?<=\])\([^()\s]{1,1000}\)")
_LED_IN_TO = ("table_open", "fence", "code_block", "bullet_list_open", "ordered_list_open")


@dataclass(frozen=True)
class Passage:
    heading: str
    text: str
    blocks: range
    """The places of the blocks that it was taken from."""


@dataclass(frozen=True)
class _Block:
    heading: str
    lead_in: str
    kind: str
    body: str

    @property
    def text(self) -> str:
        return f"{self.lead_in}\n\n{self.body}".strip("\n")


def passages(text: str) -> list[Passage]:
    return list(_passages(_blocks(text)))


def quote(text: str, passage: int, room: int, own_heading: bool = False) -> str:
    """The blocks of this passage, whole, and their neighbours as far as `room` characters go."""
    if len(text) <= room and not own_heading:
        return text
    blocks = _blocks(text)
    if not (found := list(_passages(blocks))):
        return text
    chosen = found[min(passage, len(found) - 1)]
    start, stop = chosen.blocks.start, chosen.blocks.stop

    def fits(first: int, end: int, headings: int) -> bool:
        within = blocks[first:end]
        return sum(len(one.text) for one in within) <= room and len({one.heading for one in within}) <= headings

    for headings in (1,) if own_heading else (1, len(blocks)):
        while stop < len(blocks) and fits(start, stop + 1, headings):
            stop += 1
        while start > 0 and fits(start - 1, stop, headings):
            start -= 1
    return "\n\n".join(one.text for one in blocks[start:stop])


def _blocks(text: str) -> list[_Block]:
    found: list[_Block] = []
    heading, lead_in = "", list[str]()
    parts = list(_parts(text))
    for (kind, part), (following, _) in zip(parts, [*parts[1:], ("", "")], strict=False):
        if kind == "heading_open":
            heading = part.splitlines()[0].strip("#* ")
        leads_in = kind == "paragraph_open" and (following in _LED_IN_TO or part.endswith(":"))
        if following and (kind == "heading_open" or leads_in) and sum(map(len, [*lead_in, part])) <= _LONGEST_BLOCK:
            lead_in.append(part)
        else:
            found += _within_bounds(_Block(heading, "\n\n".join(lead_in), kind, part))
            lead_in = []
    return found


def _parts(text: str) -> Iterator[tuple[str, str]]:
    """Markdown's top-level blocks, each with its kind. A line that is all bold counts as a heading."""
    lines = re.split(r"\r\n?|\n", text)
    for token in _MARKDOWN.parse(text):
        if not token.level and token.map and (part := "\n".join(lines[slice(*token.map)]).rstrip()):
            yield "heading_open" if _BOLD_LINE.fullmatch(part) else token.type, part


def _within_bounds(block: _Block) -> list[_Block]:
    """A block that is too long to quote becomes several, and each of a table's or listing's keeps the lead-in."""
    if len(block.body) <= _LONGEST_BLOCK:
        return [block]
    prose = block.kind not in _LED_IN_TO
    bodies = _pieces(block, _PASSAGE_CHARS if prose else _LONGEST_BLOCK // 2)
    return [_Block(block.heading, "" if n and prose else block.lead_in, block.kind, it) for n, it in enumerate(bodies)]


def _pieces(block: _Block, size: int) -> list[str]:
    """A table's rows keep their header, and a listing's lines their fence."""
    lines = block.body.splitlines()
    if block.kind == "table_open":
        return ["\n".join([*lines[:2], *rows]) for rows in _packed(lines[2:], size)] or [block.body]
    if block.kind == "fence":
        fence = lines[0].strip()[:3]
        code = _wrapped(lines[1:-1] if lines[-1].strip().startswith(fence) else lines[1:], size)
        return ["\n".join([lines[0], *some, fence]) for some in _packed(code, size)] or [block.body]
    said = (part for line in lines for part in ([line] if len(line) <= size else _wrapped(sentences(line), size)))
    return ["\n".join(some) for some in _packed(list(said), size)]


def _wrapped(lines: Iterable[str], size: int) -> list[str]:
    return [part for line in lines for part in ([line] if len(line) <= size else textwrap.wrap(line, size))]


def _packed(parts: Sequence[str], size: int) -> Iterator[Sequence[str]]:
    return (parts[run.start : run.stop] for run in _runs([len(part) + 1 for part in parts], size))


def _runs(lengths: Sequence[int], size: int) -> Iterator[range]:
    """Runs of about `size` in all. A short rest joins the last, since a few words alone would match anything."""
    start, filled, left = 0, 0, sum(lengths)
    for place, length in enumerate(lengths):
        if filled > size // 4 and filled + length > size and left > size // 4:
            yield range(start, place)
            start, filled = place, 0
        filled, left = filled + length, left - length
    if lengths:
        yield range(start, len(lengths))


def _passages(blocks: Sequence[_Block]) -> Iterator[Passage]:
    for heading, under in groupby(enumerate(blocks), key=lambda item: item[1].heading):
        pieces = [(place, piece) for place, block in under for piece in _searched(block)]
        for run in _runs([len(piece) for _, piece in pieces], _PASSAGE_CHARS):
            some = pieces[run.start : run.stop]
            yield Passage(heading, "\n".join(piece for _, piece in some), range(some[0][0], some[-1][0] + 1))


def _searched(block: _Block) -> list[str]:
    """The block in pieces that fit a passage, without its heading and the addresses of its links."""
    lead_in = [line for line in block.lead_in.splitlines() if line and line.strip("#* ") != block.heading]
    before, body = (_LINK_TARGET.sub("", text) for text in ("\n".join(lead_in), block.body))
    plain = [_Block("", "", "paragraph_open", before), _Block("", "", block.kind, body)]
    return [piece for one in plain if one.body for piece in _pieces(one, _PASSAGE_CHARS // 2)]
