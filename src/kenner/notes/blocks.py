"""The block structure of a Markdown file, with each block's own words and lines."""

import re
from dataclasses import dataclass, field

from markdown_it import MarkdownIt
from markdown_it.token import Token

from kenner.errors import TooLarge

_DEEPEST = 40  # a list takes two levels
_FRONT_MATTER = re.compile(r"\A\s{0,20}---[ \t]*\n(?=[\w-]+:)(?:.*\n){1,60}?---[ \t]*$", re.MULTILINE)
_COMMENT = re.compile(r"^ {0,3}<!--(?:(?!<!--|-->).)*+-->", re.MULTILINE | re.DOTALL)
_TAG_LINE = re.compile(r"^ {0,3}</?(?:details|div|p|br|hr)\b[^<>\n]*>[ \t]*(?=$|<summary>)", re.MULTILINE)
_SUMMARY = re.compile(r"^ {0,3}<summary>([^\n]{0,200})</summary>", re.MULTILINE)
_TYPED_BULLET = re.compile(r"^([ \t\xa0]*+)(?:[•◦▪‣·●][ \t\xa0]?|[-*+–—][\xa0]|[–—] )", re.MULTILINE)

# Notes keep their inline marks as written. An indented line is far more often a note than code, and so is "[x]: y".
_PARSER = (
    MarkdownIt("commonmark", {"html": False, "maxNesting": _DEEPEST + 4})
    .enable("table")
    .disable(["inline", "text_join", "code", "reference"])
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
            raise TooLarge(f"line {stack[-1].line}: lists or quotes are nested more than {_DEEPEST // 2} deep")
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
        block.text = f"{token.markup}{token.info}\n{token.content.rstrip()}\n{token.markup}"
    elif block.kind == "heading":
        block.level = int(token.tag[1])
    return block


def _tidied(source: str) -> str:
    """Without what is no note, and with every line where it was."""
    source = re.sub(r"\r\n?", "\n", source.removeprefix("\ufeff"))
    for pattern in (_FRONT_MATTER, _COMMENT, _TAG_LINE):
        source = pattern.sub(lambda found: "\n" * found[0].count("\n"), source)
    source = _SUMMARY.sub(r"###### \1", source)
    return _TYPED_BULLET.sub(lambda found: found[1].replace("\xa0", " ") + "- ", source)
