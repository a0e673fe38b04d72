"""Cuts a message down to what its author wrote: no markup, no signature, no quoted mail."""

import re
from collections.abc import Sequence
from itertools import dropwhile

from kenner.connectors.files.html import Attributes, Verdict, to_markdown
from kenner.text.packaged import packaged

_MARKS = packaged(__package__, "mail")
_PATTERNS = {name: re.compile(mark, re.IGNORECASE) for name, mark in _MARKS.items() if isinstance(mark, str)}
# A tag that is merely mentioned, as developers do, does not make a message HTML.
_HTML = re.compile(r"\A\s*<(?:!doctype|html|body|div|p|span|table|ul|ol|h\d)\b|<br ?/?>|</(?:p|li|a)>", re.IGNORECASE)
_LONGEST_MARK, _SIGNATURE_LINES, _SHORT_LINE = 200, 25, 6


def looks_like_html(text: str) -> bool:
    return _HTML.search(text) is not None


def own_words(body: str, html: bool | None = None) -> str:
    """A message that is nothing but a quotation, as a forwarded one is, stays whole."""
    if looks_like_html(body) if html is None else html:
        body = to_markdown(body, _judge) or to_markdown(body)
    lines = [line.rstrip() for line in body.strip().splitlines()]
    return "\n".join(_unsigned(_unquoted(lines))).strip() or "\n".join(lines)


def _judge(tag: str, attributes: Attributes) -> Verdict:
    names = set(f"{attributes.get('class', '')} {attributes.get('id', '')}".lower().split())
    if not names.isdisjoint(_MARKS["rest_dropped"]):
        return "drop the rest"
    cited = tag == "blockquote" and attributes.get("type") == "cite"
    return "drop" if cited or "data-signature" in attributes or not names.isdisjoint(_MARKS["dropped"]) else "keep"


def _is(mark: str, line: str) -> bool:
    return len(line) <= _LONGEST_MARK and _PATTERNS[mark].fullmatch(line.strip()) is not None


def _unquoted(lines: Sequence[str]) -> Sequence[str]:
    for at, line in enumerate(lines):
        if length := _attribution(lines[at : at + 2]):
            rest = list(dropwhile(lambda one: not one, lines[at + length :]))
            # Answers may stand between or below the quoted lines, where these are marked.
            answers = [one for one in rest if not one.startswith(">")] if rest and rest[0].startswith(">") else []
            return [*lines[:at], *answers]
        if _is("separator", line) or (at and _starts_headers(lines[at : at + 5])):
            return lines[:at]
    return _without_last_quotation(lines)


def _attribution(lines: Sequence[str]) -> int:
    """The number of lines that "On Monday, Ada wrote:" takes up here."""
    if _is("attribution", lines[0]):
        return 1
    wrapped = lines[0].startswith(("On ", "Am ")) and not _is("attribution", lines[-1].replace("@", ""))
    return 2 if wrapped and _is("attribution", " ".join(lines)) else 0


def _starts_headers(lines: Sequence[str]) -> bool:
    return _is("sender", lines[0]) and sum(_is("header", line) for line in lines[1:]) >= 2


def _without_last_quotation(lines: Sequence[str]) -> Sequence[str]:
    """After "Run this:", a line that starts with ">" is a prompt."""
    end = len(lines)
    while end and (not lines[end - 1] or lines[end - 1].startswith(">")):
        end -= 1
    return lines[:end] if 0 < end < len(lines) and not lines[end] and not lines[end - 1].endswith(":") else lines


def _unsigned(lines: Sequence[str]) -> Sequence[str]:
    lines = [line for line in lines if not _is("device", line) and not re.fullmatch(r"_{8,}", line)]
    written = [at for at, line in enumerate(lines) if line]
    for at in written[1:][-_SIGNATURE_LINES:]:
        postscript = list(dropwhile(lambda line: not _is("postscript", line), lines[at:]))
        if _starts_signature(lines[at], lines[at + 1 : len(lines) - len(postscript)]):
            return [*lines[:at], *postscript]
    return lines


def _starts_signature(line: str, rest: Sequence[str]) -> bool:
    if any(one.startswith("```") for one in rest):
        return False
    greeting, _, name = line.strip().partition(",")
    greeting = greeting.rstrip(".!")
    if line == "--" or (_is("closing", greeting) and _is_name(name)):
        return True
    return _is("thanks", greeting) and not name.strip() and _is_name(next(filter(None, rest), "")) and _are_short(rest)


def _is_name(text: str) -> bool:
    words = text.split()
    return (
        len(words) <= 4 and all(word[0].isupper() for word in words[:1] + words[-1:]) and not text.endswith(("?", ":"))
    )


def _are_short(lines: Sequence[str]) -> bool:
    return all(len(line.split()) <= _SHORT_LINE or "|" in line for line in lines)
