"""The files and symbols of a repository that a note speaks of."""

import re
from dataclasses import dataclass

from kenner.notes.cues import cue, data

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
        prose = _CODE.sub(" ", clause)
        if cue("text", "absence").search(prose):
            continue
        codes = _CODE.findall(clause)
        for code in codes:
            if found := list(filter(None, (_path(word, quoted=word == code) for word in code.split()))):
                paths += found
            elif (symbol := _SYMBOL.fullmatch(code)) and (symbol[2] or _CODE_SHAPED.search(symbol[1])):
                symbols.append(symbol[1])
        paths += filter(None, (_path(word.strip("*,:\"'()").rstrip("."), quoted=False) for word in prose.split()))
        symbols += re.findall(r"\b(\w{4,})\(\)", prose)
    in_code = bool(paths or "()" in text or cue("text", "code").search(_CODE.sub(" ", text)))
    return References(tuple(dict.fromkeys(paths)), tuple(dict.fromkeys(symbols)), in_code)


def _path(word: str, quoted: bool) -> str | None:
    """Unless it is quoted alone, it needs a folder and an ending: "Node.js" and "and/or" are no paths."""
    if len(word) > 300 or not (path := _PATH.fullmatch(word)) or _HOST.match(word):
        return None
    folder, name = path.groups()
    stem, _, ending = name.rpartition(".")
    is_file = bool(stem) and ending in data("cues")["files"]["endings"].split()
    if (is_file and (folder or quoted)) or (quoted and folder and not name):
        return folder + name
    return None
