"""The keywords of a text, as the keyword index stores and looks them up."""

import re
import threading
import unicodedata
from collections.abc import Collection, Iterator
from functools import cache

import Stemmer

from kenner.text.language import LANGUAGES, Language, function_words, table

UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # Japanese, Chinese and Korean scripts
_LETTERS = rf"[^\W_{UNSPACED}]+"
_TOKEN = re.compile(rf"(?P<unspaced>[{UNSPACED}]+)|{_LETTERS}(?:[_.:/-]+{_LETTERS})*")
_stemmers = threading.local()  # a stemmer keeps state between calls
_LEAD = 2


def terms(text: str, language: Language | None = None) -> list[str]:
    """Stems of the words, identifiers both whole and in parts, and character pairs where a script has no spaces."""
    found = list(_TOKEN.finditer(unicodedata.normalize("NFKC", text).casefold()))
    language = language or _stemmed_as([match[0] for match in found])
    return [term for match in found for term in _terms_of(match, language)]


def stem(word: str, language: Language = "en") -> str:
    """By each of the language's `stemmers` in turn."""
    word = word.casefold()
    for name in _stemmer_names(language):
        if not hasattr(_stemmers, name):
            setattr(_stemmers, name, Stemmer.Stemmer(name, 0))  # with no cache, which would keep customers' words
        word = getattr(_stemmers, name).stemWord(word)
    return word


@cache
def stop_words(language: Language = "en") -> frozenset[str]:
    """Languages with the same stemmers share one list, so a short query need not show which of them it is in."""
    alike = (one for one in LANGUAGES if _stemmer_names(one) == _stemmer_names(language))
    return frozenset().union(*map(function_words, alike))


@cache
def _stemmer_names(language: Language) -> tuple[str, ...]:
    return tuple(table(language, "cues")["stemmers"])


def _stemmed_as(words: Collection[str]) -> Language:
    """By its stop words, and not by the detector: a stored index must not change with a library's version."""
    stopped = {one: sum(map(stop_words(one).__contains__, words)) for one in LANGUAGES}
    best = max(LANGUAGES, key=stopped.__getitem__)
    return best if stopped[best] >= min(stopped["en"] + _LEAD, 2 * stopped["en"] + 1) else "en"


def _terms_of(match: re.Match[str], language: Language) -> Iterator[str]:
    token = match[0]
    if match["unspaced"]:
        yield from token
        yield from (token[i : i + 2] for i in range(len(token) - 1))
        return
    parts = re.split(r"[_.:/-]+", token)
    if len(parts) > 1:
        yield token
    stopped = stop_words(language)
    yield from (stem(part, language) if part.isalpha() else part for part in parts if part not in stopped)
