"""Cuts a Markdown file into notes, each of which can be understood alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from kenner.notes.blocks import Block, blocks
from kenner.notes.cues import DATE, cue, is_generic, opens_log_entry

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
    """`context` is the headings and labels that it stands under, the nearest last.

    `when` is those of them that forbid or restrict it, once a classifier has told.
    """

    body: str
    context: Context = ()
    line: int = 1
    end_line: int = 1
    when: str = ""
    logged: bool = False
    """It stands in an entry of a log that lists its lessons apart."""
    parts: tuple["Note", ...] = ()
    """The notes of its file that it was made of."""

    @property
    def text(self) -> str:
        """The body, after the headings that it needs to be understood."""
        subject = self._subject()
        lead = ": ".join(filter(None, ["" if subject in self.when else subject, self.when]))
        return _joined(f"{lead}:", self.body) if lead else self.body

    def _subject(self) -> str:
        start = self.body.lstrip("*_")
        leans = start.startswith(("```", "~~~", "1. ")) or cue("label", "leans").match(start) or _goes_on(start)
        if leans or len(self.body.split()) < _STANDS_ALONE:
            for heading in reversed(self.context):
                subject = without_asides(heading)
                if names_a_subject(subject) and heading not in self.when and (leans or not opens_log_entry(heading)):
                    return subject
        return ""


def without_asides(heading: str) -> str:
    return _ASIDE.sub("", heading).strip()


def names_a_subject(heading: str) -> bool:
    return not is_generic(heading) and not _is_title(heading)


def parse(source: str, title: Context = ()) -> list[Note]:
    """`title` is what the file's front matter says it is about."""
    notes: list[Note] = []
    for context, section in _sections(blocks(source)):
        notes += _notes(section, (*title, *context))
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
        if block.kind == "heading" and cue("label", "goes_on").fullmatch(label := _bare(block.text).rstrip("?")):
            block = replace(block, kind="paragraph", text=f"{label}:")
        elif block.kind == "heading" and _is_statement(block, following):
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
    under, open_ended, announced = context, False, False
    for block, following in pairwise([*_split(siblings), Block("end")]):
        text = block.text if block.kind in ("paragraph", "fence") else ""
        if (announced and block.kind != "table") or _goes_on(text):  # a rule's "Why", and what stands under that
            more = Note(text or _flat(block), context, block.line, _last_line(block))
            notes[-1:] = _together(notes[-1], more) if notes else [more]
            open_ended, announced = True, text.rstrip("*_").endswith(":")
        elif block.kind == "paragraph" and _introduces(block, following):
            under, open_ended = (*context, _bare(text)), False
            if _says_more(text):
                notes.append(Note(text, context, block.line, block.end_line))
        elif text:
            note = Note(text, under, block.line, block.end_line)
            leans = block.kind == "fence" or _tells_on(note, notes[-1:])
            notes[len(notes) - (open_ended and leans) :] = (
                _together(notes[-1], note) if open_ended and leans else [note]
            )
            open_ended = True
        else:
            for note in (found := _contained(block, under)):
                joins = bool(notes) and _goes_on(note.body)
                notes[len(notes) - joins :] = _together(notes[-1], note) if joins else [note]
            under, open_ended = context, bool(found) and block.kind in _LISTS
    return notes


def _together(note: Note, more: Note) -> list[Note]:
    return [note, more] if len(note.body) >= LONGEST_NOTE else [joined(note, more)]


def joined(note: Note, more: Note) -> Note:
    return replace(note, body=_joined(note.body, more.body), end_line=more.end_line)


def label_of(text: str) -> str:
    """The few words before a colon with which it opens."""
    return label[1] if (label := _LABEL.match(f"{text[:60]} .")) else ""


def _tells_on(note: Note, before: Sequence[Note]) -> bool:
    """Lines of prose that follow one another under a date are one story."""
    follows = bool(before) and before[0].end_line + 1 == note.line and before[0].body.endswith(".")
    return follows and bool(DATE.search(" ".join([*note.context[-1:], before[0].body[:40]])))


def _contained(block: Block, context: Context) -> list[Note]:
    if block.kind == "table":
        return list(_rows(block, context))
    if block.kind == "ordered_list" and context and cue("heading", "steps").search(context[-1]):
        steps = [f"{n}. {_flat(item)}" for n, item in enumerate(block.children, 1)]
        if len(body := " ".join(steps)) <= _LONGEST_GROUP:
            return [Note(body, context, block.line, _last_line(block))]
    return [note for item in block.children for note in _item(item, context)]


def _item(item: Block, context: Context) -> list[Note]:
    """A bullet whose sub-bullets are mere fragments stays one note with them. Others have it as their heading."""
    parts = item.children
    if len(parts) == 2 and parts[0].kind == "paragraph" and parts[1].kind in _LISTS and not is_generic(parts[0].text):
        details = [_flat(detail) for detail in parts[1].children]
        brief = all(len(one.split()) < 7 or cue("label", "leans").match(one.lstrip("*_")) for one in details)
        if brief and len(body := _flat(item)) <= _LONGEST_GROUP and "\n" not in body:
            return [Note(body, context, item.line, _last_line(item))]
        if not _introduces(*parts) and not _says_more(parts[0].text) and not any(map(_goes_on, details)):
            return [*_notes(parts[:1], context), *_notes(parts[1:], (*context, _bare(parts[0].text)))]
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


def _goes_on(text: str) -> bool:
    return bool(cue("label", "goes_on").fullmatch(label_of(text)))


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
