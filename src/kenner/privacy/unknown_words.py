"""Finds the words that are not on a public word list."""

import re
from collections.abc import Iterable, Iterator

from kenner.privacy import lexicon
from kenner.privacy.codes import DATE, is_error_code, is_measure, is_round
from kenner.privacy.lists import fold, word_list
from kenner.privacy.naming import continues_name, is_introduced, is_used_as_name
from kenner.privacy.network import find_urls, page_of
from kenner.privacy.spans import Kind, Span, without_placeholders
from kenner.text.language import Language, identify

TERM = re.compile(rf"{lexicon.WORD.pattern}(?:(?:[_.-]++|(?<=\d)[,:](?=\d)){lexicon.WORD.pattern})*+")
_STAGES = frozenset(["prod", "production", "staging", "stg", "dev", "qa", "uat"])
_PUBLIC_NUMBER = re.compile(
    r"\d{1,2}|(?:19[7-9]|20[0-4])\d|\d{1,2}[.,]\d|\d\d?:\d\d(?::\d\d(?:[.,]\d{1,6})?)?(?:[ap]m)?|\d\d?-\d\d?x?|1:\d{1,3}0"
    r"|v?\d{1,3}(?:\.(?:\d{1,4}|x)){1,3}(?:-?(?:alpha|beta|rc|slim|alpine)[.\d]{0,4})?"
)
_COUNTED = re.compile(
    r" ?(?:%|(?:[kmgt]i?b|ms|sec|seconds|sekunden|min|minutes|minuten|bytes|rows|zeilen|px|mbit|mbps)\b)", re.I
)
_PRICE = re.compile(r"\d{1,9}[.,]\d\d|\d\d?\.\d\d?\.(?:19|20)?\d\d")
_MOST_FURTHER_WORDS = 2


def suspects(text: str) -> Iterator[Span]:
    """Unknown words, odd numbers, home-made identifiers, and common words that are used as names."""
    language = found if (found := identify(text)) in ("en", "de") else None
    masked = without_placeholders(text)
    yield from (Span(*date.span(), "date") for date in DATE.finditer(masked))
    last, words_left = Span(0, 0, "id"), 0
    for term in TERM.finditer(DATE.sub(lambda date: "#" * len(date[0]), masked)):
        goes_on = words_left > 0 and _continues(last, term, language)
        if kind := _kind(term, language) or (last.kind if goes_on else None):
            last, words_left = Span(*term.span(), kind), words_left - 1 if goes_on else _MOST_FURTHER_WORDS
            yield last


def uncommon_words(text: str) -> set[str]:
    """The casefolded words of `text` that the gate would ask `public` about."""
    return words_to_ask(span.of(text) for span in suspects(text)) | {page_of(span.of(text)) for span in find_urls(text)}


def words_to_ask(suspected: Iterable[str]) -> set[str]:
    whole = {word.casefold() for word in suspected}
    parts = (part for word in whole for part in lexicon.WORD.findall(word))
    return whole | {part for part in parts if part.isalpha() and not lexicon.is_public(fold(part))}


def is_staged(typed: str) -> bool:
    """orders-prod and shop_staging name somebody's deployment."""
    pieces = re.split(r"[_-]+", typed)
    return len(pieces) > 1 and typed.islower() and "." not in typed and not _STAGES.isdisjoint(pieces)


def _continues(suspect: Span, term: re.Match[str], language: Language | None) -> bool:
    """The next word of a name, or the next group of a number."""
    text = term.string
    if term.start() - suspect.end > 3 or text[suspect.end : term.start()] not in (" ", " & "):
        return False
    if suspect.kind == "number":
        return term[0].isdigit()
    is_name = suspect.of(text).istitle() or lexicon.is_public(fold(suspect.of(text)))
    return suspect.kind == "private" and is_name and continues_name(suspect.of(text), term, language)


def _kind(term: re.Match[str], language: Language | None) -> Kind | None:
    typed, word = term[0], fold(term[0])
    if word in lexicon.FUNCTIONAL or is_error_code(term):
        return None
    if not any(map(str.isalpha, typed)) or _PUBLIC_NUMBER.fullmatch(word):
        return None if _is_public_number(term) else "number"
    if is_measure(typed) and lexicon.is_plain(word.strip("0123456789.,x") or "x"):
        return None
    one_word = lexicon.is_generic(word) or (word.isalpha() and lexicon.is_listed(word) and len(word) < 6)
    if not one_word and len(lexicon.humps(typed)) > 1:
        return None if _is_public_compound(term) else "id"
    common = lexicon.is_public(word) and (language != "en" or not lexicon.is_only_german(word))
    return "private" if not common or is_used_as_name(term, language) else None


def _is_public_number(term: re.Match[str]) -> bool:
    number = term[0].lower()
    if _COUNTED.match(term.string, term.end()) and len(number) <= 7:
        return True
    if _PRICE.fullmatch(number) and not re.fullmatch(r"[12]?\d\.[0-3]\d", number):
        return False
    if re.fullmatch(r"1\d\d", number) and lexicon.is_technical(fold(_previous_word(term))):  # Firefox 128
        return True
    plain = re.sub(r"[.,](?=\d{3}\b)", "", number)
    return bool(_PUBLIC_NUMBER.fullmatch(number)) or is_round(plain) or number in word_list("numbers")


def _previous_word(term: re.Match[str]) -> str:
    word = term.string[max(term.start() - 20, 0) : term.start()].removesuffix(" ").rpartition(" ")[2]
    return "" if word.lower() in word_list("generic") else word


def _is_public_compound(term: re.Match[str]) -> bool:
    """max_connections, sign-in and SAML-Anmeldung are; blue-harbor, orders-prod and web01 are someone's own."""
    pieces = re.split(r"[_.-]+", term[0])
    parts = [part for piece in pieces for part in _parts(piece)]
    anyones = "_" in term[0] and all(part.isalpha() and lexicon.is_generic(part) for part in parts)
    if is_staged(term[0]) or (is_introduced(term.string, term.start()) and not anyones):
        return False
    words = [part for part in parts if not part.isdigit()]
    numbered = any(part.isdigit() and not (is_round(part) and len(part) < 4) for part in parts)
    named = any(map(lexicon.is_wordy_name, set(words) - word_list("generic", "technical")))
    if numbered or named or not all(map(lexicon.is_public, words)):
        return False
    if all(lexicon.is_generic(word) or word in word_list("routine", "not_secrets") for word in words):
        return len(words) == len(parts) or all(piece.isalpha() or piece.isdigit() for piece in pieces)
    is_setting = term.string.startswith(("=", "()"), term.end()) and not term[0].isupper()
    return is_setting or words[-1] in ("error", "exception", "warning") or _is_hyphenated(term[0])


def _parts(piece: str) -> list[str]:
    """PPPoE and sha256 are one word each."""
    return [fold(piece)] if lexicon.is_generic(fold(piece)) else lexicon.humps(piece)


def _is_hyphenated(typed: str) -> bool:
    """As prose joins words, and not as people name things."""
    if not re.fullmatch(r"[^\W_]++(?:-[^\W_]++)++", typed):
        return False
    pieces = fold(typed).split("-")
    german = typed.rpartition("-")[2][0].isupper() and lexicon.is_routine(*pieces)
    english = any(piece in lexicon.FUNCTIONAL or piece in word_list("joiners") or piece.isdigit() for piece in pieces)
    return german or english or pieces[-1].endswith(("ed", "ing"))
