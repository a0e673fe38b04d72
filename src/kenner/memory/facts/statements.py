"""A lasting statement, taken apart into what it is about and its literals."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from typing import Literal

from kenner.memory.facts.vocabulary import TOKEN, all_attributes, attributes, empty_words, number_words, tokens, words
from kenner.privacy.lexicon import is_ordinary
from kenner.privacy.lists import fold
from kenner.text.language import detect
from kenner.text.terms import stem

Role = Literal["subject", "context", "value", "number"]
Terms = frozenset[str]

_SHORTEST_PREFIX, _SHORTEST_STEM = 5, 7


@dataclass(frozen=True)
class Word:
    term: str
    role: Role
    named: bool
    start: int
    end: int


@dataclass(frozen=True)
class Parts:
    """In "our billing service uses Go 1.22" the subject is billing and service, the value Go, the number 1.22."""

    text: str
    words: tuple[Word, ...]
    frame: Terms
    """Its verbs."""
    negated: bool

    def having(self, *roles: Role) -> Terms:
        return frozenset(word.term for word in self.words if word.role in roles)

    @property
    def terms(self) -> Terms:
        return frozenset(word.term for word in self.words)

    @property
    def about(self) -> Terms:
        return self.having("subject", "context")

    @property
    def values(self) -> Terms:
        return self.having("value")

    @property
    def numbers(self) -> Terms:
        return self.having("number")

    @property
    def gist(self) -> Terms:
        """The terms by which it is recognised in other words."""
        return self.values or self.about or self.numbers


def take_apart(text: str, skipping: Terms = frozenset()) -> Parts:
    found = list(TOKEN.finditer(text))
    said = [match[0].lower() for match in found]
    content = [n for n, word in enumerate(said) if word not in skipping and _is_content(found[n][0], n)]
    cased = detect(text) == "en" and not text.isupper()
    terms = {n: "@place" if _is_residence(said, n) else term_of(said[n]) for n in content}
    numbers = {n for n in content if terms[n][0].isdigit()}
    names = {n for n in content if n not in numbers and _is_name(found[n][0], cased and n > 0, n + 1 in numbers)}
    subjects = _subjects(said, content, names, numbers)
    rest = [n for n in content if n not in subjects | numbers and not _is_attribute(terms[n], said[n], n in names)]
    values = names.intersection(rest) or {n for n in rest if n - 1 not in numbers}
    if not values and not numbers and len(unplaced := [n for n in content if n not in subjects]) > 1:
        values = {unplaced[-1]}  # "contact me by phone"

    def role(n: int) -> Role:
        return "number" if n in numbers else "value" if n in values else "subject" if n in subjects else "context"

    parts = tuple(Word(terms[n], role(n), n in names, *found[n].span()) for n in content)
    return Parts(text, parts, words("be", "verbs").intersection(said), not words("negations").isdisjoint(said))


def term_of(word: str) -> str:
    """One spelling for "NodeJS" and "node.js", "v20" and "20", "db" and "Datenbank"."""
    if known := all_attributes().get(word) or number_words().get(word):
        return known
    word = re.sub(r"^v(?=\d)|(?<=\w{3})\.?js$|'s$", "", word)
    return stem(word) if word.isalpha() else word


def terms_in(text: str) -> Terms:
    return frozenset(term_of(word) for word in tokens(text) if word not in empty_words())


def missing(terms: Iterable[str], among: Terms) -> Terms:
    """Those of `terms` that are not there, counting "postgres" and "postgresql" as one."""
    return frozenset(term for term in terms if term not in among and not any(_alike(term, one) for one in among))


def shared(terms: Terms, among: Terms) -> Terms:
    return terms - missing(terms, among)


@cache
def attribute_terms(group: str) -> Terms:
    return frozenset(attributes(group).values())


def _alike(first: str, second: str) -> bool:
    short, long = sorted((first, second), key=len)
    if short[0].isdigit():
        return long.startswith(f"{short}.")
    if not long.startswith(short) or len(short) < _SHORTEST_PREFIX:
        return False
    return len(long) - len(short) <= 4 or len(short) >= _SHORTEST_STEM  # Hausrat, Hausratversicherung


def _is_residence(said: list[str], n: int) -> bool:
    """As in "home is Leeds", and not in "my home office"."""
    return said[n] in ("home", "zuhause") and not words("be").isdisjoint(said[n + 1 : n + 2])


def _is_content(word: str, place: int) -> bool:
    """A capital in mid-sentence makes a name of a small word: Go, size M."""
    lower = word.lower()
    if lower in attributes("single") or lower not in empty_words():
        return not (place == 0 and lower.endswith("ly") and is_ordinary(lower))  # "Sadly"
    return place > 0 and (word.istitle() or len(word) == 1) and word != lower and lower in ("go", "m", "s", "plus")


def _is_name(word: str, capitals_tell: bool, before_number: bool) -> bool:
    lower = word.lower()
    if capitals_tell and word.istitle():
        return True
    if lower in all_attributes():
        return False
    return before_number or not is_ordinary(fold(lower)) or (capitals_tell and word != lower)


def _is_attribute(term: str, word: str, named: bool) -> bool:
    return word in words("many") or (term.startswith("@") and not named)


def _subjects(said: list[str], content: list[int], names: set[int], numbers: set[int]) -> set[int]:
    """The noun phrases that open the statement, or follow "our" or "for"."""

    def phrase(start: int) -> list[int]:
        while start < len(said) and said[start] in words("articles", "possessives"):
            start += 1
        inside = takewhile(lambda n: n in content and n not in numbers, range(start, len(said)))
        return [n for n in inside if n + 1 not in numbers or n == start]

    starts = [n + 1 for n, word in enumerate(said) if word in words("possessives", "purposes")]
    starts += [1] if said and said[0] in words("settings") else []
    found = {n for start in starts for n in phrase(start)}
    opening = (
        []
        if said[:1] and said[0].endswith("ed") and words("articles", "possessives").intersection(said[1:2])
        else phrase(0)
    )
    verb = next((n for n, word in enumerate(said) if word in words("be", "verbs")), None)
    if opening and opening[-1] + 1 < len(said) and said[opening[-1] + 1] in words("pronouns"):
        opening = []
    if verb is None and (lead := list(takewhile(names.__contains__, opening))) and lead != opening != content:
        opening = lead  # "Ada lives in Leeds"
    elif verb is None:
        opening = list(takewhile(lambda n: n not in names, opening[:-1] if opening[-1:] == content[-1:] else opening))
    # A name at the start is the subject of "Ada is vegan", but the value of "Okta is our login" or "Go 1.22 runs".
    owned = not words("first_persons", "possessives").isdisjoint(said)
    if not names.issuperset(opening) or not (owned or numbers.intersection(n + 1 for n in opening)):
        found.update(opening)
    if found.issuperset(content):
        return set()
    return found
