"""Which words of a text are not known to be public by themselves."""

import re
from collections.abc import Iterator
from typing import Literal

from kenner.privacy import lexicon
from kenner.privacy.identifiers import DATE, is_error_code, is_measure, is_round
from kenner.privacy.lists import fold, word_list
from kenner.privacy.spans import PLACEHOLDER, Kind, Span
from kenner.privacy.tagger import has_german_capital, starts_sentence
from kenner.text.language import detect

_Reason = Literal["unknown", "number", "identifier", "used as a name"]
_KINDS: dict[_Reason, Kind] = {
    "unknown": "private",
    "number": "number",
    "identifier": "id",
    "used as a name": "private",
}

TERM = re.compile(rf"{lexicon.WORD.pattern}(?:(?:[_.-]++|(?<=\d)[,:](?=\d)){lexicon.WORD.pattern})*+")
_THING = (
    r"host|hostname|server|box|machine|node|project|workspace|tenant|cluster|bucket|database|db|schema|repo|repository"
    r"|namespace|org|organi[sz]ation|team|user|username|login|alias|instance|channel|ssid|pod|queue|company|client|customer"
    r"|projekt|mandant|mandanten|rechner|datenbank|benutzer|nutzer|firma|praxis|kanzlei|hotel|filiale|verein|kunde|kunden"
)
_NAMED = re.compile(
    r"\b(?:called|named|nicknamed?|codenamed?|namens|hei(?:ß|ss)t|hei(?:ß|ss)en|name is|name:) [\"'„“`]?\Z", re.I
)
_AFTER_THING = re.compile(rf"\b(?:{_THING})(?:(?P<marked>[:=] ?[\"'„“`]?| [\"'„“`(])| |, (?=\w+,))\Z", re.I)
_BEFORE_THING = re.compile(rf"[\"'“”`]? (?:{_THING})\b", re.I)
_OURS_IS = re.compile(rf"\b(?:our|my) (?:{_THING}) is \Z", re.I)
_BEFORE_PLACE = re.compile(
    r"(?: \w{2,20})? (?:surgery|clinic|hospital|practice|pharmacy|hotel|school|branch|store|office)\b"
)
_OWNED = re.compile(r"\b(?:our|my|the|your|on|in) [\"'„“`]?\Z", re.I)
_EMPLOYED = re.compile(r"\b(?:work(?:s|ing)? (?:at|for)|we at|here at|wir von|wir bei|arbeite (?:bei|für)) \Z", re.I)
_GERMAN_THING = re.compile(rf"\b(?:{_THING}|apotheke|schule|klinik|gasthof|netzwerk|wlan)(?: am| zu[mr])? \Z", re.I)
_WITH_SOMEONE = re.compile(r"\b(?:for|with|from|by|mit|von|für) \Z", re.I)
_NO_NOUN_FOLLOWS = re.compile(r"\s?(?:$|[^\w\s])| (?:if|and|but|or|to|at|in|on|who|when|about|und|aber)\b")
_STAGES = frozenset(["prod", "production", "staging", "stg", "dev", "qa", "uat"])
_PUBLIC_NUMBER = re.compile(
    r"\d{1,2}|[1-5][0-5]\d|(?:19[7-9]|20[0-4])\d|\d{1,2}[.,]\d|\d\d?:\d\d(?::\d\d(?:[.,]\d{1,6})?)?(?:[ap]m)?"
    r"|v?\d{1,3}(?:\.(?:\d{1,4}|x)){1,3}(?:-?(?:alpha|beta|rc|slim|alpine)[.\d]{0,4})?|\d\d?-\d\d?"
)
_COUNTED = re.compile(
    r" ?(?:%|(?:[kmgt]i?b|ms|sec|seconds|sekunden|min|minutes|minuten|bytes|rows|zeilen|px|mbit|mbps)\b)", re.I
)
_PRICE = re.compile(r"\d{1,9}[.,]\d\d|\d\d?\.\d\d?\.(?:19|20)?\d\d")


def suspects(text: str) -> Iterator[Span]:
    """Unknown words, odd numbers, home-made identifiers, and common words that are used as names."""
    german = detect(text) == "de"
    masked = PLACEHOLDER.sub(lambda mark: "#" * len(mark[0]), text)
    yield from (Span(*date.span(), "date") for date in DATE.finditer(masked))
    name_end, name_words = -2, 0
    for term in TERM.finditer(DATE.sub(lambda date: "#" * len(date[0]), masked)):
        goes_on = text[name_end : name_end + 1] == " " and term.start() == name_end + 1 and name_words < 3
        reason = _reason(term, german) or ("used as a name" if goes_on and _continues_name(term, german) else None)
        if reason:
            yield Span(*term.span(), _KINDS[reason])
        if reason == "used as a name":
            name_end, name_words = term.end(), name_words + 1 if goes_on else 1


def uncommon_words(text: str) -> set[str]:
    """The casefolded words of `text` that the gate would ask `public` about."""
    whole = {text[span.start : span.end].casefold() for span in suspects(text)}
    parts = (part for word in whole for part in lexicon.WORD.findall(word))
    return whole | {part for part in parts if part.isalpha() and not lexicon.is_plain(fold(part))}


def is_introduced(text: str, start: int) -> bool:
    """Does the word at `start` follow "called", "project", "host" or the like?"""
    before = text[max(start - 24, 0) : start]
    return any(pattern.search(before) for pattern in (_NAMED, _AFTER_THING, _EMPLOYED, _OURS_IS))


def is_staged(typed: str) -> bool:
    """orders-prod and shop_staging name somebody's deployment."""
    pieces = re.split(r"[_-]+", typed)
    return len(pieces) > 1 and typed.islower() and "." not in typed and not _STAGES.isdisjoint(pieces)


def _reason(term: re.Match[str], german: bool) -> _Reason | None:
    typed = term[0]
    word = fold(typed)
    if is_error_code(term):
        return None
    if lexicon.is_generic(word):
        return (
            "used as a name"
            if len(word) > 3 and _NAMED.search(_before(term)) and word not in lexicon.FUNCTIONAL
            else None
        )
    if not any(map(str.isalpha, typed)) or _PUBLIC_NUMBER.fullmatch(word):
        return None if _is_public_number(term) else "number"
    if is_measure(typed) and lexicon.is_plain(word.strip("0123456789.,x") or "x"):
        return None
    parts = lexicon.humps(typed)
    if len(parts) > 1 and not (word.isalpha() and lexicon.is_listed(word) and len(word) < 6):
        return None if _is_public_compound(term, parts) else "identifier"
    if not lexicon.is_plain(word):
        return "unknown"
    return "used as a name" if _is_used_as_name(term, german) else None


def _is_public_number(term: re.Match[str]) -> bool:
    number = term[0].lower()
    if _COUNTED.match(term.string, term.end()) and len(number) <= 7:
        return True
    if _PRICE.fullmatch(number) and not re.fullmatch(r"[12]?\d\.[0-3]\d", number):
        return False
    plain = re.sub(r"[.,](?=\d{3}\b)", "", number)
    return bool(_PUBLIC_NUMBER.fullmatch(number)) or is_round(plain) or number in word_list("ports")


def _is_public_compound(term: re.Match[str], parts: list[str]) -> bool:
    """max_connections, sign-in and SAML-Anmeldung are; blue-harbor, orders-prod and web01 are someone's own."""
    words = [part for part in parts if not part.isdigit()]
    pieces = [fold(piece) for piece in re.split(r"[_.-]+", term[0])]
    if is_introduced(term.string, term.start()) or is_staged(term[0]):
        return False
    if all(lexicon.is_generic(piece) or (piece.isdigit() and len(piece) < 3 and piece[0] != "0") for piece in pieces):
        return True
    if any(part.isdigit() and not (is_round(part) and len(part) < 4) for part in parts):
        return False
    if not all(map(lexicon.is_plain, words)) or any(map(lexicon.is_wordy_name, set(words) - word_list("generic"))):
        return False
    if all(map(lexicon.is_generic, words)):
        return len(words) == len(parts)
    return words[-1] in ("error", "exception", "warning") or _is_hyphenated(term[0], pieces)


def _is_hyphenated(typed: str, pieces: list[str]) -> bool:
    """As prose joins words, and not as people name things."""
    if not re.fullmatch(r"[^\W_]+(?:-[^\W_]+)+", typed):
        return False
    german = typed.rpartition("-")[2].istitle() and lexicon.is_german_noun(pieces[-1])
    english = any(piece in lexicon.FUNCTIONAL or piece in word_list("joiners") or piece.isdigit() for piece in pieces)
    return german or english or pieces[-1].endswith(("ed", "ing"))


def _before(term: re.Match[str]) -> str:
    return term.string[max(term.start() - 24, 0) : term.start()]


def _is_used_as_name(term: re.Match[str], german: bool) -> bool:
    """An ordinary word that here names something: "we at Blue Harbor", "the host called lantern"."""
    word, before = fold(term[0]), _before(term)
    if word in lexicon.FUNCTIONAL or word in word_list("everyday", "titles", "not_secrets") or len(word) < 3:
        return False
    after_thing = _AFTER_THING.search(before)
    if _NAMED.search(before) or _EMPLOYED.search(before) or (after_thing and after_thing["marked"]):
        return True
    if term[0].istitle() and not starts_sentence(term) and not _may_be_capitalised(word, german):
        return True
    if _in_path(term):
        return True
    if lexicon.is_wordy_name(word) and _WITH_SOMEONE.search(before) and _NO_NOUN_FOLLOWS.match(term.string, term.end()):
        return True
    if german:
        return bool(_GERMAN_THING.search(before)) and (term[0].istitle() or word not in word_list("derived/german"))
    if _OURS_IS.search(before):
        return lexicon.is_english_noun(word) and not word.endswith(("ed", "ing"))
    if before.endswith(" at ") and _BEFORE_PLACE.match(term.string, term.end()):
        return True
    if word.endswith(("ed", "ing", "ly", "s")) or lexicon.is_everywhere(word):
        return False
    return bool(after_thing or (_OWNED.search(before) and _BEFORE_THING.match(term.string, term.end())))


def _continues_name(term: re.Match[str], german: bool) -> bool:
    word = fold(term[0])
    if word in lexicon.FUNCTIONAL or word in word_list("generic") or not word.isalpha():
        return False
    noun = not german and lexicon.is_english_noun(word) and not lexicon.is_everywhere(word)
    return term[0].istitle() or noun


def _in_path(term: re.Match[str]) -> bool:
    """/srv/lantern/app, but not and/or."""
    return bool(re.search(r"(?:^|[\s\"'(:~=])[/\\](?:[^\s/\\]*[/\\])*\Z|\S{24}(?<=[/\\])\Z|(?:#|\\)\Z", _before(term)))


def _may_be_capitalised(word: str, german: bool) -> bool:
    """A product, a German noun, or a German verb made a noun."""
    nominal = german and (word.endswith(("en", "ern", "eln", "es")) or not lexicon.is_listed(word))
    return lexicon.is_technical(word) or has_german_capital(word, german) or nominal
