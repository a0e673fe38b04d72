"""Cuts a message down to what its author wrote: no signature, no quoted mail, and if wanted no salutation."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import dropwhile

from kenner.text.language import cues
from kenner.text.terms import terms

_LONGEST_MARK, _SIGNATURE_LINES, _SHORT_LINE = 200, 25, 6


def own_words(body: str) -> str:
    """A message that is nothing but a quotation, as a forwarded one is, stays whole."""
    lines = [line.rstrip() for line in body.strip().splitlines()]
    return "\n".join(_unsigned(_unquoted(lines))).strip() or "\n".join(lines)


def without_opening(sentence: str) -> str:
    """Without "Hi Ada," and "OK, so". What is left gets a capital, unless it must be typed as it is."""
    start = 0
    while opening := _opening().match(sentence, start):
        start = opening.end()
    rest = sentence[start:]
    first = rest.partition(" ")[0].rstrip(",:").replace("'", "")
    return rest[0].upper() + rest[1:] if start and first.isalpha() and first.islower() else rest


@cache
def _opening() -> re.Pattern[str]:
    name = r"(?:(?-i:[A-ZÀ-Þ])[^\s,.!?:;]{0,30}(?:(?<=\b\w\w)\.|(?<=\b\w{3})\.(?= \w+,))?|\w+(?= ?,))"
    greeting = rf"{_mark('greeting').pattern}\b(?:(?: {name}){{0,4}} ?(?:[,!:]++|\.$|[-–—] |$))?\s*"
    return re.compile(rf"{greeting}|{_mark('filler').pattern}(?: ?[,:]| [-–—])\s+", re.IGNORECASE)


@cache
def _mark(name: str) -> re.Pattern[str]:
    return re.compile(f"(?:{'|'.join(cues(name, 'mail'))})", re.IGNORECASE)


def _is(mark: str, line: str) -> bool:
    return len(line) <= _LONGEST_MARK and _mark(mark).fullmatch(line.strip()) is not None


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
    wrapped = lines[0].startswith(cues("attribution_starts", "mail")) and not _is(
        "attribution", lines[-1].replace("@", "")
    )
    return 2 if wrapped and _is("attribution", " ".join(lines)) else 0


def _starts_headers(lines: Sequence[str]) -> bool:
    return _is("sender", lines[0]) and sum(_is("header", line) for line in lines[1:]) >= 2


def _without_last_quotation(lines: Sequence[str]) -> Sequence[str]:
    """After "Run this:", a line that starts with ">" is a prompt."""
    end = len(lines)
    while end and (not lines[end - 1] or lines[end - 1].startswith(">")):
        end -= 1
    apart = 0 < end < len(lines) and not lines[end] and not lines[end - 1].endswith(":")
    return lines[:end] if apart and not all(map(_is_command, filter(None, lines[end:]))) else lines


def _is_command(line: str) -> bool:
    """Prose has a capital, a full stop or small words."""
    words = line.lstrip("> ").split()
    small = sum(word.isalpha() and not terms(word) for word in words)
    return len(words) > 1 and not words[0].istitle() and not words[-1].endswith(tuple("?!,")) and small < 2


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
