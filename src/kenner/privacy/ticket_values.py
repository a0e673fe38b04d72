"""Gathers the values that a ticket shows to be private, so that they are found in any text made from it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from kenner.encoders.local import Encoders
from kenner.meaning import kinds
from kenner.privacy import lexicon
from kenner.privacy.codes import is_error_code
from kenner.privacy.detectors import find_patterns
from kenner.privacy.known import Values, known_values, spelling
from kenner.privacy.lists import fold, word_list
from kenner.privacy.names import find_names
from kenner.privacy.naming import is_introduced
from kenner.privacy.network import find_urls, page_of, split_url
from kenner.privacy.spans import Kind, Span, merge
from kenner.privacy.unknown_words import TERM, is_staged, suspects, words_to_ask

# Where staff give one of these it is judged where it stands: a piece of it elsewhere gives nobody away.
_MAY_BE_THE_OPERATORS = ("url", "host", "ip", "amount")
_LOOKED_UP = re.compile(r"\b(?:your|ihr|dein|eu[er]{1,2})\w{0,2} \w{2,20} \Z", re.I)
_SUM = re.compile(r"(?:[3-9]\d|\d{3,9}|\d{1,3}(?:[.,]\d{3}){1,3})[.,]\d\d")
_Found = dict[str, list[Span]]


@dataclass(frozen=True)
class Origin:
    """The ticket that a text was made from."""

    known: Sequence[str]
    """All that is known of this customer: id, name, email, company, profile values."""
    customer_texts: Sequence[str]
    """The subject and everything the customer typed."""
    staff_texts: Sequence[str]
    """What staff wrote."""


@dataclass(frozen=True)
class TicketValues:
    known: Values
    detected: _Found
    suspected: _Found
    from_customer: Values
    """What the detectors found in the customer's messages."""
    from_others: Values
    """The names, ids and secrets that they found anywhere else."""
    guesses: frozenset[str]
    """Words that the tagger takes for a company, a place or perhaps a person. Products look the same to it."""
    unvouched: Values
    """What the customer typed that is not known to be public."""
    proper_names: frozenset[str]
    """Those of them that are the name of a host, a project, a place or the like."""
    cleared: frozenset[str]
    """Words that staff alone wrote, or explained as a code."""
    public: frozenset[str]

    def private(self, text: str) -> list[Span]:
        found = [*self.detected[text], *self.from_customer.find(text), *self.from_others.find(text)]
        unvouched = (span for span in found if not _is_public(text, span, self.public))
        return [*self.known.find(text), *self._outside_public_pages(text, unvouched)]

    def doubtful(self, text: str) -> list[Span]:
        """What is not known to be public, unless staff alone wrote it. A word that nobody wrote is a model's."""
        found = [span for span in self.suspected[text] if self._needs_vetting(text, span)]
        found += self.unvouched.find(text)
        found += (
            Span(*word.span(), "private") for word in lexicon.WORD.finditer(text) if fold(word[0]) in self.guesses
        )
        return self._outside_public_pages(text, (one for one in found if one.of(text).casefold() not in self.public))

    def is_theirs(self, value: str) -> bool:
        return any(any(values.find(value)) for values in (self.known, self.from_customer))

    def is_typed_by_them(self, value: str) -> bool:
        return self.is_theirs(value) or any(self.unvouched.find(value))

    def is_their_name_for_something(self, word: str) -> bool:
        return _key(word) in self.proper_names

    def _outside_public_pages(self, text: str, spans: Iterable[Span]) -> list[Span]:
        pages = (url for url in find_urls(text) if page_of(url.of(text)) in self.public)
        within = {at for url in pages for at in range(url.start, url.start + len(page_of(url.of(text))))}
        return [span for span in spans if span.start not in within]

    def _needs_vetting(self, text: str, span: Span) -> bool:
        word = span.of(text)
        if _is_looked_up(text, span):
            return True
        # A model may capitalise a common word as it likes.
        common = word.isalpha() and len(lexicon.humps(word)) == 1 and lexicon.is_public(fold(word))
        return not common and _key(word) not in self.cleared


def gather(
    texts: Sequence[str], origin: Origin, public: Callable[[set[str]], set[str]], encoders: Encoders
) -> TicketValues:
    """`texts` are those to be published."""
    everything = list(dict.fromkeys([*texts, *origin.customer_texts, *origin.staff_texts]))
    suspected = {text: list(suspects(text)) for text in everything}
    known = known_values(origin.known)
    tagged = dict(zip(everything, find_names(everything, encoders, _open_questions(texts, known)), strict=True))
    allowed = _ask(public, suspected, _products(origin, tagged))
    detected = {text: _detect(text, tagged[text], allowed) for text in everything}
    guesses = frozenset(fold(span.of(text)) for text, span in _each(tagged, tagged) if span.kind != "name")
    harmless = allowed | _codes(origin.staff_texts)
    typed = [
        (text, span)
        for text, span in _each(origin.customer_texts, suspected)
        if span.of(text).casefold() not in harmless
    ]
    elsewhere = _values([*texts, *origin.staff_texts], detected, allowed)
    return TicketValues(
        known=known,
        detected=detected,
        suspected=suspected,
        from_customer=Values(_values(origin.customer_texts, detected, allowed)),
        from_others=Values((value, kind) for value, kind in elsewhere if kind not in _MAY_BE_THE_OPERATORS),
        guesses=guesses,
        unvouched=Values(((span.of(text), span.kind) for text, span in typed), exact=True),
        proper_names=frozenset(_proper_names(typed, guesses)),
        cleared=_keys(origin.staff_texts, suspected) - {_key(span.of(text)) for text, span in typed},
        public=allowed,
    )


def _each(texts: Iterable[str], found: _Found) -> Iterator[tuple[str, Span]]:
    return ((text, span) for text in dict.fromkeys(texts) for span in found[text])


def _ask(public: Callable[[set[str]], set[str]], suspected: _Found, products: set[str]) -> frozenset[str]:
    """The words that the caller vouches for, products, and what joins these to generic words, as `acme-cli` does."""
    asked = words_to_ask(span.of(text) for text, span in _each(suspected, suspected))
    asked |= {page_of(url.of(text)) for text in suspected for url in find_urls(text)}
    vouched = public(set(asked)) & asked if asked else set()
    vouched |= asked & products
    parts = {word: set(lexicon.WORD.findall(word)) for word in asked}
    joined = {word for word in asked if parts[word] & vouched and all(map(lexicon.is_generic, parts[word] - vouched))}
    return frozenset(vouched | joined)


def _products(origin: Origin, tagged: _Found) -> set[str]:
    """Well-known ones that staff name. One that only the customer names may be their employer, or their child."""
    named = {term.casefold() for text in origin.staff_texts for term in TERM.findall(text)}
    theirs = _each(origin.customer_texts, tagged)
    people = {span.of(text).casefold() for text, span in theirs if span.kind in ("name", "private")}
    return {word for word in named - people if kinds.is_a_product(word) and not lexicon.is_borne(fold(word))}


def _codes(texts: Sequence[str]) -> set[str]:
    return {term[0].casefold() for text in texts for term in TERM.finditer(text) if is_error_code(term)}


def _key(word: str) -> str:
    return "".join(map(spelling, lexicon.WORD.findall(word)))


def _keys(texts: Sequence[str], suspected: _Found) -> frozenset[str]:
    words = {word for text in texts for pattern in (TERM, lexicon.WORD) for word in pattern.findall(text)}
    return frozenset(map(_key, words | {span.of(text) for text, span in _each(texts, suspected)}))


def _open_questions(texts: Sequence[str], known: Values) -> set[str]:
    """The words on which the tagger's view could change what is published."""
    words = {fold(word) for text in texts for word in lexicon.WORD.findall(text)}
    words |= {word.removesuffix("s") for word in words}
    return {word for word in words if lexicon.is_plain(word) or not any(known.find(word))}


def _detect(text: str, tagged: list[Span], public: frozenset[str]) -> list[Span]:
    people = (span for span in tagged if span.kind == "name" and not _is_public(text, span, public))
    return [*find_patterns(text), *merge(text, people)]


def _values(texts: Sequence[str], detected: _Found, public: frozenset[str]) -> Iterator[tuple[str, Kind]]:
    return ((span.of(text), span.kind) for text, span in _each(texts, detected) if not _is_public(text, span, public))


def _proper_names(typed: list[tuple[str, Span]], guesses: frozenset[str]) -> Iterator[str]:
    """Each word of them, and the whole."""
    end = None
    for text, span in typed:
        word = fold(span.of(text))
        borne = lexicon.is_given_name(word) or lexicon.is_wordy_name(word) or word in guesses
        end = span.end if borne or is_introduced(text, span.start) or end == span.start - 1 else None
        if end:
            yield from map(_key, [word, *lexicon.WORD.findall(word)])


def _is_looked_up(text: str, span: Span) -> bool:
    """Something of the customer's that staff may have seen in their account: a sum, a deployment, "your user x"."""
    word = span.of(text)
    if is_staged(word):
        return not word.endswith("-dev") and not all(map(lexicon.is_generic, lexicon.humps(word)))
    yours = _LOOKED_UP.search(text[max(span.start - 30, 0) : span.start]) and is_introduced(text, span.start)
    return bool(yours or _SUM.fullmatch(word))


def _is_public(text: str, span: Span, public: frozenset[str]) -> bool:
    """The caller's word outweighs a guess, but never a secret, a number or a name that people bear."""
    value = span.of(text).casefold()
    if span.kind in ("url", "host"):
        return _is_public_address(value, public)
    if span.kind in ("name", "company", "place", "id"):
        return value in public and any(map(str.isalpha, value)) and not lexicon.is_name(fold(value))
    return False


def _is_public_address(address: str, public: frozenset[str]) -> bool:
    """The operator's own, with nothing in it that could be a customer's: docs.acme.io/api, not zorvex.acme.io."""
    host, path = split_url(address)
    *subdomains, owner, _ = ["", *host.split(".")]
    words = lexicon.WORD.findall(path if host in public else " ".join([*subdomains, path]))
    short = word_list("everyday")
    plain = all(lexicon.is_generic(w) or w in short or w in public or re.fullmatch(r"v\d", w) for w in words)
    return (host in public or owner in public) and "@" not in address and plain
