"""The data files beside this package: example sentences, and the closed classes of words."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from kenner.text.language import FUNCTION_WORDS

TOKEN = re.compile(r"\d+(?:[.,]\d+)*(?![^\W_])|[^\W_]+(?:['.][^\W_]+)*[+#]{0,2}")


@cache
def data(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(f"data/{name}.toml").read_text(encoding="utf-8"))


def examples(*names: str) -> tuple[list[str], list[str]]:
    """The example sentences of these files, and the label of each."""
    pairs = [(text, label) for name in names for label, lines in data(name).items() for text in lines.splitlines()]
    return [text for text, _ in pairs], [label for _, label in pairs]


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
