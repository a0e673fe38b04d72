"""Finds given values in any case, spelling or inflection, also inside identifiers."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import chain

from kenner.privacy import lexicon
from kenner.privacy.lists import fold, word_list
from kenner.privacy.spans import Kind, Span

_IDENTIFIER = re.compile(rf"{lexicon.WORD.pattern}(?:(?:[_-]++|\.(?=[a-z])){lexicon.WORD.pattern})*+")
_INFLECTION = re.compile(r"(?:s|es|n|en|e|er|sche[nrms]?)?\d*")
_DETERMINER = re.compile(
    r"\b(?:the|an?|your|my|our|this|that|each|every|next|der|die|das|den|dem|eine?[nmr]?) \Z", re.I
)
_MOST_WORDS = 12
_KEY = 4  # letters by which values are indexed, so that a long ticket is not compared word by word with every value


class Values:
    """Values to be found whole, however their words are joined, and by each word that gives them away."""

    def __init__(self, values: Iterable[tuple[str, Kind]] = (), exact: bool = False) -> None:
        """With `exact`, a value counts even if it is made of public terms."""
        self._whole: dict[str, Kind] = {}
        self._openings: set[str] = set()
        self._words: dict[str, Kind] = {}
        self._by_start: dict[str, list[str]] = {}
        self._common: dict[str, Kind] = {}
        for value, kind in dict.fromkeys(values):
            self._add(value, kind, exact)

    def find(self, text: str) -> Iterator[Span]:
        if self._whole or self._words or self._common:
            yield from self._find_whole(text)
            for token in _IDENTIFIER.finditer(text):
                yield from self._find_in(token)

    def _add(self, value: str, kind: Kind, exact: bool) -> None:
        typed = lexicon.WORD.findall(value)
        words = [fold(word) for word in typed]
        if exact or _counts_whole(words, kind):
            whole = "".join(map(_plainest, words))
            self._whole.setdefault(whole, kind)
            self._openings.add(whole[:_KEY].removesuffix("s"))
        in_address = kind in ("email", "host", "url")
        humps = [hump for word in typed if kind != "secret" and word.isalpha() for hump in lexicon.humps(word)]
        for word in dict.fromkeys([*words, *humps]):
            if _gives_away(word, kind):
                self._add_word(_plainest(word), "company" if in_address else kind)
            elif _can_give_away(word, kind):
                self._common.setdefault(word, "private" if in_address else kind)
                if _plainest(word) != word:  # Müller is a common word, but Muller is not
                    self._add_word(_plainest(word), kind)

    def _add_word(self, word: str, kind: Kind) -> None:
        if word not in self._words:
            self._words[word] = kind
            alike = self._by_start.setdefault(word[:_KEY], [])
            alike += [word] if len(alike) < 20 else []

    def _find_whole(self, text: str) -> Iterator[Span]:
        found = list(lexicon.WORD.finditer(text))
        words = [spelling(word[0]) for word in found]
        for first in range(len(words)):
            joined = ""
            for last in range(first, min(first + _MOST_WORDS, len(words))):
                joined += words[last]
                if joined[:_KEY].removesuffix("s") not in self._openings and len(joined) > _KEY:
                    break
                inflected = len(joined) > 4 and words[last] != "s"
                if kind := self._whole.get(joined) or (inflected and self._whole.get(joined.removesuffix("s"))):
                    yield Span(found[first].start(), found[last].end(), kind)

    def _find_in(self, token: re.Match[str]) -> Iterator[Span]:
        words = list(lexicon.WORD.finditer(token.string, *token.span()))
        prose = len(words) == 1 or (not re.search(r"[_.]", token[0]) and all(word[0][0].isupper() for word in words))
        # What is left of acme_rw or acme-prod-2 would still be the customer's.
        if not prose and any(self._kind_of(word) or self._is_part(fold(word[0])) for word in words):
            yield Span(*token.span(), "id")
        elif prose:
            yield from (Span(*word.span(), kind) for word in words if (kind := self._kind_of(word)))

    def _is_part(self, word: str) -> bool:
        return word in self._common and not (lexicon.is_generic(word) or lexicon.is_everywhere(word))

    def _kind_of(self, word: re.Match[str]) -> Kind | None:
        folded, humps = fold(word[0]), lexicon.humps(word[0])
        name = folded if folded in self._common else folded.removesuffix("s")
        if name in self._common and _used_as_name(word, name, self._common[name]):
            return self._common[name]
        if lexicon.is_listed(folded):
            return None
        if len(humps) > 1 and any(map(self._is_part, humps)):
            return "id"
        plainest = _plainest(folded)
        starts = (plainest[n : n + _KEY] for n in range(min(len(plainest), 100)))
        alike = (value for start in starts for value in self._by_start.get(start, ()) if _resembles(plainest, value))
        forms = chain((plainest, plainest.removesuffix("s"), *map(_plainest, humps)), alike)
        return next((self._words[form] for form in forms if form in self._words), None)


def known_values(known: Sequence[str]) -> Values:
    mailboxes = " ".join(spelling(value.partition("@")[0]) for value in known if "@" in value)
    kinds = [(value.strip(), _guess_kind(value, mailboxes)) for value in known]
    kinds += [(initials, "company") for value, kind in kinds if kind == "company" and (initials := _initials(value))]
    return Values(sorted(kinds, key=lambda pair: pair[1] != "name"))


def _initials(company: str) -> str:
    """Blue Harbor Foods Ltd is also BHF."""
    letters = "".join(word[0] for word in company.split() if word.istitle() and not _is_boilerplate(fold(word)))
    return letters if 3 <= len(letters) <= 6 else ""


def spelling(word: str) -> str:
    return _plainest(fold(word))


def _plainest(folded: str) -> str:
    """Müller, Mueller and Muller are one name, and 02 and 2 one day."""
    if len(folded) == 2 and folded.isdigit():
        return folded.removeprefix("0")
    return folded.replace("ae", "a").replace("oe", "o").replace("ue", "u") if len(folded) > 3 else folded


def _guess_kind(value: str, mailboxes: str) -> Kind:
    words = [fold(word) for word in lexicon.WORD.findall(value)]
    if "@" in value:
        return "email"
    if any(map(str.isdigit, value)) or "_" in value:
        return "id"
    personal = (lexicon.is_name(word) or (len(word) > 2 and _plainest(word) in mailboxes) for word in words)
    is_person = any(personal) and not set(words) & word_list("company_forms")
    return "name" if is_person and len(words) <= 5 else "company"


def _counts_whole(words: list[str], kind: Kind) -> bool:
    """A profile's "PostgreSQL 15" or "Pro" is true of many customers, and a fix may turn on it."""
    if kind in ("email", "phone", "address", "ip", "amount", "host", "url", "date"):
        return len("".join(words)) > 2
    if all(lexicon.is_generic(word) or (word.isdigit() and len(word) < 3) for word in words):
        return len(words) > 1 and kind != "id" and not any(word in word_list("technical") for word in words)
    return len(words) > 1 or (len(words[0]) > 2 and (kind in ("secret", "id") or not lexicon.is_plain(words[0])))


def _gives_away(word: str, kind: Kind) -> bool:
    if word.isdigit():
        return len(word) >= 4 and not re.fullmatch(r"(?:19|20)\d\d|\d0+", word)
    common = lexicon.is_plain(word) and (lexicon.is_listed(word) or kind not in ("name", "company"))
    return len(word) >= (2 if kind == "name" else 3) and not common and not _is_boilerplate(word)


def _can_give_away(word: str, kind: Kind) -> bool:
    """A common word does so only where it is used as a name."""
    return (
        len(word) > 2
        and word.isalpha()
        and not _is_boilerplate(word)
        and (kind == "name" or not lexicon.is_generic(word))
    )


def _is_boilerplate(word: str) -> bool:
    return word in word_list("company_forms", "domain_endings", "titles")


def _used_as_name(word: re.Match[str], name: str, kind: Kind) -> bool:
    """For a customer called Will or Page: "will" and "the page" stay, and any other use goes."""
    capital = word[0][0].isupper()
    if _DETERMINER.search(word.string[max(word.start() - 12, 0) : word.start()]):
        return capital and lexicon.is_english(name) and name not in lexicon.FUNCTIONAL
    if kind != "name":
        return not lexicon.is_everywhere(name) and (kind == "company" or (capital and lexicon.is_english(name)))
    if name in lexicon.FUNCTIONAL or name == "may":
        return capital
    return capital or fold(word[0]) == name


def _resembles(word: str, value: str) -> bool:
    """Inflected, run together with other words, or off by a slip of the keyboard."""
    if word.startswith(value) and _INFLECTION.fullmatch(word, len(value)):
        return not value.isdigit()
    if len(value) >= 5 and value in word:
        return True
    close = len(value) >= 6 and abs(len(word) - len(value)) <= 1 and word[0] == value[0] and len(word) < 40
    return close and value.isalpha() and SequenceMatcher(None, word, value).ratio() >= 0.83
