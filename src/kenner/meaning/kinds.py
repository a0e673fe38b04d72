"""Which things are of one kind, as two browsers are. The encoders know too few names to tell."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from kenner.meaning.words import bare
from kenner.text.language import having, table
from kenner.text.packaged import packaged
from kenner.text.terms import stem

_LONGEST_NAME = 3
_PLACES = ("city", "country", "state_live", "airport", "timezone", "region")


def of_name(written: Sequence[str]) -> set[str]:
    """The kinds of the longest known names among these words."""
    words = [part for word in written for part in map(bare, word.split("-")) if part]
    for size in range(_LONGEST_NAME, 0, -1):
        joined = ("".join(words[start : start + size]) for start in range(len(words) - size + 1))
        if found := {kind for name in joined for kind in _by_name().get(name, ())}:
            return found
    return set()


def is_a_product(name: str) -> bool:
    return bool(found := _by_name().get(bare(name), set())) and found.isdisjoint(_PLACES)


def of_topic(written: Sequence[str]) -> set[str]:
    """The kinds that these words speak of: "browser", "versenden"."""
    parts = [part for word in written for part in map(bare, word.replace("'", "-").split("-"))]
    return {kind for part in parts for kind in _by_word().get(stem(part), ())}


@cache
def _by_name() -> dict[str, set[str]]:
    found = defaultdict(set)
    for kind, names in packaged(__package__, "kinds").items():
        for name in names.split(","):
            found[bare(name)].add(kind)
    return dict(found)


@cache
def _by_word() -> dict[str, set[str]]:
    found = defaultdict(set)
    for kind, words in (pair for language in having("kinds.toml") for pair in table(language, "kinds").items()):
        for word in words.split():
            found[stem(bare(word))].add(kind)
    return dict(found)
