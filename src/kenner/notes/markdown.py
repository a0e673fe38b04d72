"""Cuts a Markdown file into notes, each of which can be understood alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from kenner.notes.blocks import Block, blocks
from kenner.notes.cues import cue, is_generic, opens_log_entry

LONGEST_NOTE = 4000
_LONGEST_GROUP = 700  # of a bullet with its details, or of a procedure, that stays one note
_LONGEST_HEADING = 120
_STANDS_ALONE = 12  # words
_LISTS = ("bullet_list", "ordered_list")
_LABEL = re.compile(r"[*_]{0,2}([^\W\d][\w '/-]{0,40}?)[*_]{0,2}:[*_]{0,2}\s+(?=\S)")
_BOLD_LINE = re.compile(r"\*\*[^*\n]{1,80}(?<![.!])\*\*(?: \([^()\n]{1,60}\))?")
_PIECE = re.compile(r"\S.{1000,2000}[.!?](?=\s)|\S.{0,2000}(?=\s|\Z)|\S{2000}", re.DOTALL)
_ASIDE = re.compile(r" ?[(\[][^()\[\]]*[)\]]")

Context = tuple[str, ...]


@dataclass(frozen=True)
class Note:
    """`context` is the headings and labels that it stands under, the nearest last."""

    body: str
    context: Context = ()
    line: int = 1
    end_line: int = 1

    @property
    def text(self) -> str:
        """The body, after its heading where it needs that to be understood."""
        start = self.body.lstrip("*_")
        leans = start.startswith(("```", "~~~", "1. ")) or cue("label", "leans").match(start)
        if leans or len(self.body.split()) < _STANDS_ALONE:
            for heading in reversed(self.context):
                subject = _ASIDE.sub("", heading).strip()
                if not is_generic(subject) and not _is_title(subject) and (leans or not opens_log_entry(heading)):
                    return _joined(f"{subject}:", self.body)
        return self.body


def parse(source: str) -> list[Note]:
    notes: list[Note] = []
    for context, section in _sections(blocks(source)):
        notes += _notes(section, context)
    return [unlabelled(piece) for note in notes for piece in _within_limit(note) if re.search(r"[^\W_]", piece.body)]


def unlabelled(note: Note) -> Note:
    """Moves an opening label that only says what kind of note this is, such as "Gotcha:", to its context."""
    if (label := _LABEL.match(note.body)) and cue("heading", "lasting").search(label[1]) and is_generic(label[1]):
        body = note.body[label.end() :]
        if label[0].count("**") == 1:
            body = body.replace("**", "", 1)
        return replace(note, body=body, context=(*note.context, label[1]))
    return note


def _sections(top: Sequence[Block]) -> Iterator[tuple[Context, list[Block]]]:
    headings: list[Block] = []
    section: list[Block] = []
    for block, following in pairwise([*top, Block("heading")]):
        if block.kind == "heading" and _is_statement(block, following):
            block = replace(block, kind="paragraph")
        if block.kind != "heading":
            section.append(block)
            continue
        yield tuple(_bare(one.text) for one in headings), section
        headings, section = [*(one for one in headings if one.level < block.level), block], []
    yield tuple(_bare(one.text) for one in headings), section


def _is_statement(heading: Block, following: Block) -> bool:
    """A line above a rule is a heading to Markdown, and a heading with nothing under it may be all of a note."""
    if heading.markup in "-=" and ("\n" in heading.text or heading.text.endswith(".") or len(heading.text) > 60):
        return True
    empty = following.kind == "heading" and following.level <= heading.level
    return len(heading.text) > _LONGEST_HEADING or (empty and len(heading.text.split()) > 5)


def _notes(siblings: Sequence[Block], context: Context) -> list[Note]:
    notes: list[Note] = []
    under, open_ended = context, False
    for block, following in pairwise([*_split(siblings), Block("end")]):
        if block.kind == "paragraph" and _introduces(block, following):
            under, open_ended = (*context, _bare(block.text)), False
            if _says_more(block.text):
                notes.append(Note(block.text, context, block.line, block.end_line))
        elif block.kind in ("paragraph", "fence"):
            goes_on = block.kind == "fence" or ((label := _LABEL.match(block.text)) and _goes_on(label[1]))
            if open_ended and goes_on and len(notes[-1].body) < LONGEST_NOTE:
                notes[-1] = replace(notes[-1], body=_joined(notes[-1].body, block.text), end_line=block.end_line)
            else:
                notes.append(Note(block.text, under, block.line, block.end_line))
            open_ended = True
        else:
            notes += (found := _contained(block, under))
            under, open_ended = context, bool(found) and block.kind in _LISTS
    return notes


def _contained(block: Block, context: Context) -> list[Note]:
    if block.kind == "table":
        return list(_rows(block, context))
    if block.kind == "ordered_list" and context and cue("heading", "steps").search(context[-1]):
        steps = [f"{n}. {_flat(item)}" for n, item in enumerate(block.children, 1)]
        if len(body := " ".join(steps)) <= _LONGEST_GROUP:
            return [Note(body, context, block.line, _last_line(block))]
    return [note for item in block.children for note in _item(item, context)]


def _item(item: Block, context: Context) -> list[Note]:
    """A bullet whose sub-bullets are mere fragments stays one note with them."""
    parts = item.children
    if len(parts) == 2 and parts[0].kind == "paragraph" and parts[1].kind in _LISTS and not is_generic(parts[0].text):
        details = [_flat(detail) for detail in parts[1].children]
        brief = all(len(one.split()) < 7 or cue("label", "leans").match(one.lstrip("*_")) for one in details)
        if brief and len(body := _flat(item)) <= _LONGEST_GROUP and "\n" not in body:
            return [Note(body, context, item.line, _last_line(item))]
    return _notes(parts, context)


def _rows(table: Block, context: Context) -> Iterator[Note]:
    header, *rows = (row for part in table.children for row in part.children)
    for row in rows:
        cells = [(_bare(name.text), cell.text) for name, cell in zip(header.children, row.children, strict=False)]
        body = "; ".join(f"{name}: {text}" if name.strip("#") else text for name, text in cells if text)
        yield Note(body, context, row.line, row.end_line)


def _split(siblings: Sequence[Block]) -> Iterator[Block]:
    """Unwraps paragraphs, and parts one whose lines are each a note, as in a file without bullets."""
    for block in siblings:
        if block.kind != "paragraph":
            yield block
            continue
        lines = [line.strip() for line in block.text.split("\n")]
        apart = [_starts_anew(before, line) for before, line in pairwise(lines)]
        each_alone = all(apart)
        starts = [0, *(n for n, anew in enumerate(apart, 1) if anew and (each_alone or _is_labelled(lines[n])))]
        for start, end in pairwise([*starts, len(lines)]):
            yield Block("paragraph", block.line + start, block.line + end - 1, " ".join(lines[start:end]))


def _starts_anew(before: str, line: str) -> bool:
    if before.endswith((":", ":**", ",")):
        return False
    ended = before.endswith((".", "!", "?")) or len(before) < 60
    return _is_labelled(line) or (ended and not line[:1].islower())


def _is_labelled(line: str) -> bool:
    return not line[:1].islower() and (bool(_LABEL.match(line)) or (len(line) < 60 and line.endswith((":", ":**"))))


def _introduces(paragraph: Block, following: Block) -> bool:
    text = paragraph.text
    if following.kind in (*_LISTS, "table"):
        is_title = len(text.split()) < 4 and ":" not in text and not text.endswith(".")
        return text.rstrip("*_").endswith(":") or bool(_BOLD_LINE.fullmatch(text)) or is_title
    short = len(text) < 60 and (text.rstrip("*_").endswith(":") or bool(_BOLD_LINE.fullmatch(text)))
    return following.kind == "paragraph" and short


def _says_more(introduction: str) -> bool:
    return len(introduction.split()) >= _STANDS_ALONE or len(introduction) > _LONGEST_HEADING


def _goes_on(label: str) -> bool:
    return bool(cue("label", "goes_on").fullmatch(label))


def _is_title(heading: str) -> bool:
    return bool(re.search(r"\b(?:memory|notes|progress log)\b(?! leak| usage| limit)", heading, re.IGNORECASE))


def _flat(block: Block) -> str:
    if block.kind in _LISTS:
        return "; ".join(_flat(item).rstrip(".") for item in block.children)
    text = block.text if block.kind == "fence" else " ".join(block.text.split("\n"))
    for child in block.children:
        lead = f"{text}:" if child.kind in _LISTS and text and text.rstrip("*_")[-1:] not in ":." else text
        text = _joined(lead, _flat(child))
    return text


def _joined(start: str, more: str) -> str:
    fenced = more.startswith(("```", "~~~")) or start.endswith(("```", "~~~"))
    return f"{start}{chr(10) if fenced else ' '}{more}".strip()


def _last_line(block: Block) -> int:
    return _last_line(block.children[-1]) if block.children else block.end_line


def _bare(heading: str) -> str:
    return heading.replace("**", "").strip(" :")[:_LONGEST_HEADING]


def _within_limit(note: Note) -> list[Note]:
    if len(note.body) <= LONGEST_NOTE:
        return [note]
    return [replace(note, body=piece) for piece in _PIECE.findall(note.body)]
