"""The languages that Kenner speaks, the data in their folders, and which language a text is in."""

import re
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any

from kenner.text.packaged import packaged

Language = str
"""The name of a folder in `languages/`, which is an ISO 639-1 code."""

_FOLDERS = files(__package__) / "languages"
LANGUAGES: tuple[Language, ...] = ("en", *sorted({one.name for one in _FOLDERS.iterdir() if one.is_dir()} - {"en"}))

_SURE, _READ_CHARS = 0.8, 600
# Code, addresses and full names are spelled the same in every language.
_NEUTRAL = re.compile(r"(?<!\S)[^\s\d_/@]*+[\d_/@]\S*|(?<=[a-z,] )[A-ZÀ-Þ]\w++(?: [A-ZÀ-Þ]\w++)+")
_WORD = re.compile(r"[^\W\d_]+")


def having(file: str) -> list[Language]:
    return [language for language in LANGUAGES if (_FOLDERS / language / file).is_file()]


def table(language: Language, name: str) -> dict[str, Any]:
    """`name`.toml in this language's folder."""
    return packaged(__package__, f"languages/{language}/{name}")


def tables(name: str) -> list[dict[str, Any]]:
    return [table(language, name) for language in having(f"{name}.toml")]


def text_of(language: Language, file: str) -> str:
    return (_FOLDERS / language / file).read_text(encoding="utf-8")


@cache
def cues(kind: str, section: str | None = None) -> tuple[Any, ...]:
    """What all languages list under `kind` in their cues. A string is a list of words."""
    listed = ((one.get(section, {}) if section else one).get(kind, ()) for one in tables("cues"))
    return tuple(cue for each in listed for cue in (each.split() if isinstance(each, str) else each))


@cache
def function_words(language: Language) -> frozenset[str]:
    return frozenset(table(language, "cues")["function_words"].split())


def phrase(language: Language, key: str, /, **values: str) -> str:
    """A fixed sentence that is shown to people. `key` is a name in phrases.toml, or `section.name`."""
    section, _, name = key.rpartition(".")
    phrases = table(language if language in LANGUAGES else "en", "phrases")
    return str((phrases[section] if section else phrases)[name]).format(**values)


def code_of(locale: str | None) -> str | None:
    """The language of a tag such as fr-CA or pt_BR, whether or not Kenner speaks it."""
    found = re.match(r"[a-z]{2,3}(?![a-z])", (locale or "").lower())
    return found[0] if found else None


def detect(text: str, default: Language = "en") -> Language:
    """Which of Kenner's languages `text` is in, or `default` where it is in another or gives no sign."""
    return code if (code := identify(text)) in LANGUAGES else default


def identify(text: str) -> str | None:
    """The code of any language, or None if that is in doubt."""
    prose = _NEUTRAL.sub(" ", text[:_READ_CHARS])
    chances = dict(_ranker()(prose))
    best, ours = max(chances, key=chances.__getitem__), max(LANGUAGES, key=chances.__getitem__)
    if best not in LANGUAGES and chances[best] >= _SURE:
        return best
    if chances[ours] >= _SURE * sum(chances[language] for language in LANGUAGES):
        return ours
    # A word or two has too few letters for the detector.
    words = _WORD.findall(prose.casefold())
    hints = {one: sum(word in _short_words(one) for word in words) for one in LANGUAGES}
    leaders = [one for one in LANGUAGES if hints[one] == max(hints.values())]
    return leaders[0] if len(leaders) == 1 else None


@cache
def _short_words(language: Language) -> frozenset[str]:
    return function_words(language) | set(table(language, "cues")["short_messages"].split())


@cache
def _ranker() -> Callable[[str], list[tuple[str, float]]]:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # half a second, which most commands are spared

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True).rank  # type: ignore[no-any-return]
