"""The block structure of a Markdown file, with each block's own words and lines."""

import re
from dataclasses import dataclass, field

from markdown_it import MarkdownIt
from markdown_it.token import Token

from kenner.errors import TooLarge

_DEEPEST = 40  # a list takes two levels
FRONT_MATTER = re.compile(r"\A\s{0,20}---[ \t]*\n(?=[\w-]+:)((?:.*\n){1,60}?)---[ \t]*$", re.MULTILINE)
_COMMENT = re.compile(r"^ {0,3}<!--(?:(?!<!--|-->).)*+-->", re.MULTILINE | re.DOTALL)
_TAG_LINE = re.compile(r"^ {0,3}</?(?:details|div|p|br|hr)\b[^<>\n]*>[ \t]*(?=$|<summary>)", re.MULTILINE)
_SUMMARY = re.compile(r"^ {0,3}<summary>([^\n]{0,200})</summary>", re.MULTILINE)
_TYPED_BULLET = re.compile(r"^([ \t]*+)(?:[•◦▪‣·●][ \t]?|[–—] )", re.MULTILINE)
_QUOTE = re.compile(r"^([ \t]*+)(?:>(?: |$|(?=[>A-Za-z*])))++", re.MULTILINE)
_FENCE = re.compile(r"(^[ \t]*+(`{3,}+|~{3,}+)[^`\n]*+\n.*?(?:^[ \t]*+\2|\Z))", re.MULTILINE | re.DOTALL)
_CONFLICT = re.compile(r"^(?:[<>|]{7}(?: .*)?|={7})$", re.MULTILINE)
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")

# Notes keep their inline marks as written. An indented line is far more often a note than code, and so is "[x]: y".
# The rule for quotes can take quadratic time, so their marks are taken off beforehand.
_PARSER = (
    MarkdownIt("commonmark", {"html": False, "maxNesting": _DEEPEST + 4})
    .enable("table")
    .disable(["inline", "text_join", "code", "reference", "blockquote"])
)


@dataclass
class Block:
    """`kind` is markdown-it's name for it. Lines count from 1."""

    kind: str
    line: int = 0
    end_line: int = 0
    text: str = ""
    markup: str = ""
    level: int = 0
    children: list["Block"] = field(default_factory=list)


def blocks(source: str) -> list[Block]:
    stack = [Block("root")]
    for token in _PARSER.parse(_tidied(source)):
        if token.level > _DEEPEST:
            raise TooLarge(f"line {stack[-1].line}: lists are nested more than {_DEEPEST // 2} deep")
        if token.nesting < 0:
            stack.pop()
        elif token.type == "inline":
            stack[-1].text = token.content
        else:
            stack[-1].children.append(block := _block(token, stack[-1]))
            if token.nesting:
                stack.append(block)
    return stack[0].children


def _block(token: Token, parent: Block) -> Block:
    line, end_line = (token.map[0] + 1, token.map[1]) if token.map else (parent.line, parent.end_line)
    block = Block(token.type.removesuffix("_open"), line, end_line, markup=token.markup)
    if block.kind == "fence":
        lines = f"{token.markup}{token.info}\n{token.content.rstrip()}\n{token.markup}".split("\n")
        block.text = "\n".join(line.rstrip() for line in lines)
    elif block.kind == "heading":
        block.level = int(token.tag[1])
    return block


def _tidied(source: str) -> str:
    """Without what is no note, and with every line where it was."""
    source = _COLOUR.sub("", re.sub(r"\r\n?", "\n", source.removeprefix("\ufeff")))
    source = FRONT_MATTER.sub(_blank, re.sub("[\xa0\u202f]", " ", source))
    if "<<<<<<< " in source:  # both sides of a merge that git could not finish are notes, and its marks are not
        source = _CONFLICT.sub("", source)
    parts = _FENCE.split(source)  # prose, a fenced block, its mark, prose, …
    return "".join(_tidied_prose(part) if n % 3 == 0 else part for n, part in enumerate(parts) if n % 3 < 2)


def _tidied_prose(text: str) -> str:
    text = _TAG_LINE.sub("", _COMMENT.sub(_blank, _QUOTE.sub(r"\1", text)))
    return _TYPED_BULLET.sub(r"\1- ", _SUMMARY.sub(r"###### \1", text))


def _blank(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")
