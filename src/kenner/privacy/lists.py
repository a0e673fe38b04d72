"""The word lists that ship in `words/`, and the spelling in which words are compared."""

import unicodedata
from functools import cache
from importlib.resources import files

_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "æ": "ae", "ł": "l", "đ": "d", "ı": "i"})


def fold(text: str) -> str:
    """Without case, accents or invisible characters, so that Jürgen, JUERGEN and juergen are one word."""
    if text.isascii():
        return text.lower()
    spelled = unicodedata.normalize("NFKC", text).casefold().translate(_SPELLED_OUT)
    return "".join(c for c in unicodedata.normalize("NFD", spelled) if unicodedata.category(c) not in ("Mn", "Cf"))


@cache
def word_list(*names: str) -> frozenset[str]:
    """The folded words of these files. White space separates them, and a line that starts with # is a note."""
    if len(names) > 1:
        return frozenset().union(*map(word_list, names))
    text = files("kenner.privacy").joinpath(f"words/{names[0]}.txt").read_text(encoding="utf-8")
    return frozenset(word for line in text.splitlines() if not line.startswith("#") for word in fold(line).split())
