"""The word lists that ship in `words/`."""

from functools import cache
from importlib.resources import files


@cache
def word_list(name: str) -> frozenset[str]:
    """The casefolded words of one file. They are separated by white space, and a line that starts with # is a note."""
    lines = (files("kenner.privacy") / "words" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.casefold().split())
