"""The files and symbols of a repository that a note speaks of."""

import re
from dataclasses import dataclass

from kenner.notes.cues import cue
from kenner.text.packaged import packaged

_CODE = re.compile(r"`([^`\n]{1,300})`")
_FENCE = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_PATH = re.compile(r"(?:\./)?((?:[\w.()\[\]-]+/)*)([\w.\[\]-]*)(?::[\d:-]+|::\w+|#L[\dL-]+)?")
_HOST = re.compile(r"[\w.-]+\.(?:com|org|net|io|dev|de)/|\.\.|.*\b(?:path/to|foo|example|YYYY|NNN|XXX)")
_SYMBOL = re.compile(r"(?:\w+(?:\.|::|#))*([A-Za-z_]\w{3,})(\(.*\))?")
_CODE_SHAPED = re.compile(r"[a-z\d]_[a-z]|[a-z][A-Z]")


@dataclass(frozen=True)
class References:
    """With `in_code`, the note itself presents its symbols as part of the code."""

    paths: tuple[str, ...] = ()
    symbols: tuple[str, ...] = ()
    in_code: bool = False


def references(text: str) -> References:
    paths, symbols = [], []
    for clause in re.split(r"[.;] |\n", _FENCE.sub(" ", text)):
        if _before("gone", clause) == clause:
            paths += _paths(clause := _before("makes", clause))
            symbols += _symbols(_before("warns", clause))
    in_code = bool(paths or "()" in text or _before("code", text) != text)
    return References(tuple(dict.fromkeys(paths)), tuple(dict.fromkeys(symbols)), in_code)


def _before(name: str, text: str) -> str:
    """`text` up to the first of those cues that is outside code."""
    found = cue("note", name).search(_CODE.sub(lambda code: " " * len(code[0]), text))
    return text[: found.start()] if found else text


def _paths(clause: str) -> list[str]:
    quoted = [_path(word, quoted=word == code) for code in _CODE.findall(clause) for word in code.split()]
    bare = [_path(word.rstrip(".").strip("*,:\"'()"), quoted=False) for word in _CODE.sub(" ", clause).split()]
    return list(filter(None, quoted + bare))


def _symbols(clause: str) -> list[str]:
    named = (_SYMBOL.fullmatch(code) for code in _CODE.findall(clause) if not _path(code, quoted=True))
    quoted = [symbol[1] for symbol in named if symbol and (symbol[2] or _CODE_SHAPED.search(symbol[1]))]
    return quoted + re.findall(r"\b(\w{4,})\(\)", _CODE.sub(" ", clause))


def _path(word: str, quoted: bool) -> str | None:
    """Unless it is quoted alone, it needs a folder and an ending: "Node.js" and "and/or" are no paths."""
    if len(word) > 300 or not (path := _PATH.fullmatch(word)) or _HOST.match(word):
        return None
    folder, name = path.groups()
    stem, _, ending = name.rpartition(".")
    is_file = bool(stem) and ending in packaged(__package__, "references")["endings"].split()
    if (is_file and (folder or quoted)) or (quoted and folder and not name):
        return folder + name
    return None
