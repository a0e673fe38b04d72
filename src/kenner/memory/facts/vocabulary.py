"""The data files beside this package, and the closed classes of words in them."""

import re
from functools import cache
from typing import Any

from kenner.text.language import FUNCTION_WORDS
from kenner.text.packaged import packaged

TOKEN = re.compile(r"\d+(?:[.,]\d+)*(?![^\W_])|[^\W_]+(?:['.][^\W_]+)*[+#]{0,2}")


def data(name: str) -> dict[str, Any]:
    return packaged(__package__, f"data/{name}")


@cache
def words(*classes: str) -> frozenset[str]:
    return frozenset(word for name in classes for word in data("words")[name].split())


@cache
def empty_words() -> frozenset[str]:
    """The words that are neither what a statement is about nor its value."""
    grammar = words("pronouns", "possessives", "articles", "purposes", "be", "verbs", "negations")
    return FUNCTION_WORDS | grammar | words("light", "additions", "changes")


@cache
def attributes(*groups: str) -> dict[str, str]:
    """Each word's attribute, marked so that it equals no stem."""
    named = data("words")["attributes"]
    return {word: f"@{name}" for group in groups for name, same in named[group].items() for word in same.split()}


def all_attributes() -> dict[str, str]:
    return attributes("single", "other", "environments")


@cache
def number_words() -> dict[str, str]:
    return {word: number for number, spelled in data("words")["numbers"].items() for word in spelled.split()}


def tokens(text: str) -> list[str]:
    return TOKEN.findall(text.lower())
