"""The keywords of a text, as the keyword index stores and looks them up."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import partial

import Stemmer

from kenner.text.language import FUNCTION_WORDS

UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # Japanese, Chinese and Korean scripts
_LETTERS = rf"[^\W_{UNSPACED}]+"
_TOKEN = re.compile(rf"(?P<unspaced>[{UNSPACED}]+)|{_LETTERS}(?:[_.:/-]+{_LETTERS})*")
_stemmers = threading.local()  # a stemmer keeps state between calls
_normalise = partial(unicodedata.normalize, "NFKC")


def terms(text: str) -> list[str]:
    """Stems of the words, identifiers both whole and in parts, and character pairs where a script has no spaces."""
    return [term for match in _TOKEN.finditer(_normalise(text).casefold()) for term in _terms_of(match)]


def stem(word: str) -> str:
    """One stem whatever the language: a query is too short to tell which stemmer it needs, so both are applied."""
    if not hasattr(_stemmers, "english"):
        # Their caches are off, since they would keep customers' words in memory.
        _stemmers.english, _stemmers.german = Stemmer.Stemmer("english", 0), Stemmer.Stemmer("german", 0)
    return str(_stemmers.german.stemWord(_stemmers.english.stemWord(word.casefold())))


def _terms_of(match: re.Match[str]) -> Iterator[str]:
    token = match[0]
    if match["unspaced"]:
        yield from token
        yield from (token[i : i + 2] for i in range(len(token) - 1))
        return
    parts = re.split(r"[_.:/-]+", token)
    if len(parts) > 1:
        yield token
    yield from (stem(part) if part.isalpha() else part for part in parts if part not in FUNCTION_WORDS)
