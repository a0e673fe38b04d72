"""What a ticket shows to be private, gathered once so that it is found in any text made from the ticket."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from kenner.encoders.local import Encoders
from kenner.privacy import lexicon
from kenner.privacy.codes import is_error_code
from kenner.privacy.cues import find_cued
from kenner.privacy.detectors import complete_names, find_patterns
from kenner.privacy.known import Values, known_values, spelling
from kenner.privacy.lists import fold, word_list
from kenner.privacy.naming import is_introduced
from kenner.privacy.network import split_url
from kenner.privacy.spans import Kind, Span, merge
from kenner.privacy.tagger import find_tagged
from kenner.privacy.vetting import TERM, is_staged, suspects, uncommon_words

# Where staff give one of these it is judged where it stands: a piece of it elsewhere gives nobody away.
_MAY_BE_THE_OPERATORS = ("url", "host", "ip", "amount")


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
class Evidence:
    known: Values
    detected: dict[str, list[Span]]
    from_customer: Values
    """What the detectors found in the customer's messages."""
    from_others: Values
    """The names, ids and secrets that they found anywhere else."""
    guesses: frozenset[str]
    """Words that the tagger takes for a company or a place. Products look the same to it."""
    unvouched: Values
    """What the customer typed that is not known to be public."""
    introduced: frozenset[str]
    """Those of them that the customer gave as the name of a host, a project or the like."""
    cleared: frozenset[str]
    """Words that staff alone wrote, or explained as a code."""
    public: frozenset[str]

    def private(self, text: str) -> list[Span]:
        found = [*self.detected[text], *self.from_customer.find(text), *self.from_others.find(text)]
        return [*self.known.find(text), *(span for span in found if not _is_public(text, span, self.public))]

    def guessed(self, text: str) -> Iterator[Span]:
        return (Span(*word.span(), "private") for word in lexicon.WORD.finditer(text) if fold(word[0]) in self.guesses)

    def unvetted(self, text: str) -> Iterator[Span]:
        """What is not known to be public, unless staff alone wrote it. A word that nobody wrote is a model's."""
        found = [span for span in suspects(text) if self._needs_vetting(text[span.start : span.end])]
        found += self.unvouched.find(text)
        return (span for span in found if text[span.start : span.end].casefold() not in self.public)

    def is_theirs(self, value: str) -> bool:
        return any(any(values.find(value)) for values in (self.known, self.from_customer))

    def is_introduced(self, word: str) -> bool:
        return _key(word) in self.introduced

    def _needs_vetting(self, word: str) -> bool:
        if is_staged(word) and not word.endswith("-dev") and not all(map(lexicon.is_generic, lexicon.humps(word))):
            return True
        # A model may capitalise a common word as it likes.
        common = word.isalpha() and len(lexicon.humps(word)) == 1 and lexicon.is_public(fold(word))
        return not common and _key(word) not in self.cleared


def gather(
    texts: Sequence[str], origin: Origin, public: Callable[[set[str]], set[str]], encoders: Encoders
) -> Evidence:
    """`texts` are those to be published."""
    everything = list(dict.fromkeys([*texts, *origin.customer_texts, *origin.staff_texts]))
    known, allowed = known_values(origin.known), _ask(public, everything)
    detected, guesses = _detect(everything, _open_questions(texts, known), allowed, encoders)
    typed = [(text, span) for text in origin.customer_texts for span in suspects(text)]
    harmless = allowed | _codes(origin.staff_texts)
    typed = [(text, span) for text, span in typed if text[span.start : span.end].casefold() not in harmless]
    elsewhere = _values([*texts, *origin.staff_texts], detected, allowed)
    return Evidence(
        known=known,
        detected=detected,
        from_customer=Values(_values(origin.customer_texts, detected, allowed)),
        from_others=Values((value, kind) for value, kind in elsewhere if kind not in _MAY_BE_THE_OPERATORS),
        guesses=guesses,
        unvouched=Values(((text[span.start : span.end], span.kind) for text, span in typed), exact=True),
        introduced=frozenset(_introduced(typed)),
        cleared=_keys(origin.staff_texts) - {_key(text[span.start : span.end]) for text, span in typed},
        public=allowed,
    )


def _ask(public: Callable[[set[str]], set[str]], texts: Sequence[str]) -> frozenset[str]:
    """The words that the caller vouches for, and those that only join them to generic ones, as in `acme-cli`."""
    asked = set[str]().union(*map(uncommon_words, texts))
    vouched = public(set(asked)) & asked if asked else set()
    parts = {word: set(lexicon.WORD.findall(word)) for word in asked}
    joined = {word for word in asked if parts[word] & vouched and all(map(lexicon.is_generic, parts[word] - vouched))}
    return frozenset(vouched | joined)


def _codes(texts: Sequence[str]) -> set[str]:
    return {term[0].casefold() for text in texts for term in TERM.finditer(text) if is_error_code(term)}


def _key(word: str) -> str:
    return "".join(map(spelling, lexicon.WORD.findall(word)))


def _keys(texts: Sequence[str]) -> frozenset[str]:
    words = [word for text in texts for pattern in (TERM, lexicon.WORD) for word in pattern.findall(text)]
    dates = [text[span.start : span.end] for text in texts for span in suspects(text)]
    return frozenset(map(_key, {*words, *dates}))


def _open_questions(texts: Sequence[str], known: Values) -> set[str]:
    """The words on which the tagger's view could change what is published."""
    words = {fold(word) for text in texts for word in lexicon.WORD.findall(text)}
    words |= {word.removesuffix("s") for word in words}
    return {word for word in words if lexicon.is_plain(word) or not any(known.find(word))}


def _detect(
    texts: list[str], about: set[str], public: frozenset[str], encoders: Encoders
) -> tuple[dict[str, list[Span]], frozenset[str]]:
    detected, guesses = {}, set[str]()
    for text, found in zip(texts, find_tagged(texts, encoders, about), strict=True):
        tagged = [span for span in found if not _is_public(text, span, public)]
        guesses |= {fold(text[span.start : span.end]) for span in tagged if span.kind != "name"}
        names = complete_names(text, [*find_cued(text), *(span for span in tagged if span.kind == "name")])
        detected[text] = [*find_patterns(text), *merge(text, names)]
    return detected, frozenset(guesses)


def _values(
    texts: Sequence[str], detected: dict[str, list[Span]], public: frozenset[str]
) -> Iterator[tuple[str, Kind]]:
    for text in texts:
        private = (span for span in detected[text] if not _is_public(text, span, public))
        yield from ((text[span.start : span.end], span.kind) for span in private)


def _introduced(typed: list[tuple[str, Span]]) -> Iterator[str]:
    end = None
    for text, span in typed:
        end = span.end if is_introduced(text, span.start) or end == span.start - 1 else None
        if end:
            yield _key(text[span.start : span.end])


def _is_public(text: str, span: Span, public: frozenset[str]) -> bool:
    """The caller's word outweighs a guess, but never a secret, a number or a name that people bear."""
    value = text[span.start : span.end].casefold()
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
