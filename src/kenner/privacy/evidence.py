"""What a ticket shows to be private, gathered once so that it is found in any text made from the ticket."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from kenner.encoders.local import Encoders
from kenner.privacy import lexicon
from kenner.privacy.cues import find_cued
from kenner.privacy.detectors import complete_names, find_patterns
from kenner.privacy.known import Values, known_values, spelling
from kenner.privacy.lists import fold, word_list
from kenner.privacy.network import split_url
from kenner.privacy.spans import Kind, Span, merge
from kenner.privacy.tagger import find_tagged
from kenner.privacy.vetting import TERM, Suspect, is_introduced, is_staged, suspects


@dataclass(frozen=True)
class Origin:
    known: Sequence[str]
    """All that is known of this customer: id, name, email, company, profile values."""
    customer_texts: Sequence[str]
    """The subject and everything the customer typed."""
    staff_texts: Sequence[str]


@dataclass(frozen=True)
class Evidence:
    known: Values
    theirs: Values
    """What the detectors found in the customer's messages."""
    others: Values
    """Names and ids that they found in the staff's."""
    detected: dict[str, list[Span]]
    guesses: frozenset[str]
    """Words that only the tagger takes for a company or a place. Products look the same to it."""
    typed: frozenset[str]
    """The spellings of all the customer's words, and of the suspect ones:"""
    typed_suspects: Values
    introduced: frozenset[str]
    staff_only: frozenset[str]
    public: frozenset[str]

    def private(self, text: str) -> list[Span]:
        found = [*self.detected[text], *self.theirs.find(text), *self.others.find(text)]
        return [*self.known.find(text), *(span for span in found if not _is_public(text, span, self.public))]

    def guessed(self, text: str) -> Iterator[Span]:
        return (Span(*word.span(), "company") for word in lexicon.WORD.finditer(text) if fold(word[0]) in self.guesses)

    def unvetted(self, text: str) -> Iterator[Suspect]:
        """What is not known to be public, unless staff alone wrote it. A word that nobody wrote is a model's."""
        for suspect in suspects(text):
            invented = suspect.reason != "used as a name" and _key(suspect.word) not in self.staff_only
            if (invented or _names_a_deployment(suspect.word)) and suspect.word not in self.public:
                yield suspect
        for span in self.typed_suspects.find(text):
            word = text[span.start : span.end].casefold()
            if word not in self.public:
                yield Suspect(
                    span.start,
                    span.end,
                    word,
                    "number" if span.kind == "number" else "identifier" if span.kind == "id" else "unknown",
                )

    def is_theirs(self, value: str) -> bool:
        return _key(value) in self.typed or any(self.known.find(value)) or any(self.theirs.find(value))

    def is_introduced(self, word: str) -> bool:
        return _key(word) in self.introduced


def gather(
    texts: Sequence[str], origin: Origin, public: Callable[[set[str]], set[str]], encoders: Encoders
) -> Evidence:
    """`texts` are those to be published."""
    everything = list(dict.fromkeys([*texts, *origin.customer_texts, *origin.staff_texts]))
    typed = [(text, suspect) for text in origin.customer_texts for suspect in suspects(text)]
    asked = {suspect.word for text in everything for suspect in suspects(text)}
    known = known_values(origin.known)
    allowed = frozenset(public(asked) & asked) if asked else frozenset[str]()
    detected, guesses = _detect(everything, _open_questions(texts, known), allowed, encoders)
    typed_keys = _keys(origin.customer_texts)
    private = [(text, suspect) for text, suspect in typed if suspect.word not in allowed]
    return Evidence(
        known=known,
        theirs=Values(_values(origin.customer_texts, detected, allowed)),
        others=Values(
            v
            for v in _values([*texts, *origin.staff_texts], detected, allowed)
            if v[1] not in ("url", "host", "ip", "amount")
        ),
        detected=detected,
        guesses=guesses,
        typed=typed_keys,
        typed_suspects=Values(_phrases(private), exact=True),
        introduced=frozenset(_key(s.word) for text, s in private if is_introduced(text, s.start)),
        staff_only=_keys(origin.staff_texts) - {_key(suspect.word) for _, suspect in private},
        public=allowed,
    )


def _names_a_deployment(word: str) -> bool:
    return (
        is_staged(word)
        and not all(map(lexicon.is_generic, lexicon.humps(word)))
        and not word.startswith("lib")
        and not word.endswith("-dev")
    )


def _key(word: str) -> str:
    return "".join(map(spelling, lexicon.WORD.findall(word)))


def _keys(texts: Sequence[str]) -> frozenset[str]:
    patterns = (TERM, lexicon.WORD)
    return frozenset(_key(word) for text in texts for pattern in patterns for word in pattern.findall(text))


def _open_questions(texts: Sequence[str], known: Values) -> set[str]:
    """The words on which the tagger's view could change what is published."""
    words = {fold(word) for text in texts for word in lexicon.WORD.findall(text)}
    words |= {word.removesuffix("s") for word in words}
    return {word for word in words if lexicon.is_plain(word) or not any(known.find(word))}


def _detect(
    texts: list[str], about: set[str], public: frozenset[str], encoders: Encoders
) -> tuple[dict[str, list[Span]], frozenset[str]]:
    detected, guesses = {}, set[str]()
    for text, tagged in zip(texts, find_tagged(texts, encoders, about), strict=True):
        tagged = [span for span in tagged if not _is_public(text, span, public)]
        guesses |= {fold(text[span.start : span.end]) for span in tagged if span.kind != "name"}
        names = complete_names(text, [*find_cued(text), *(span for span in tagged if span.kind == "name")])
        detected[text] = [*find_patterns(text), *merge(text, names)]
    return detected, frozenset(guesses)


def _values(
    texts: Sequence[str], detected: dict[str, list[Span]], public: frozenset[str]
) -> Iterator[tuple[str, Kind]]:
    for text in texts:
        yield from ((text[s.start : s.end], s.kind) for s in detected[text] if not _is_public(text, s, public))


def _phrases(typed: list[tuple[str, Suspect]]) -> Iterator[tuple[str, Kind]]:
    kinds: dict[str, Kind] = {"number": "number", "identifier": "id"}
    return ((text[s.start : s.end], kinds.get(s.reason, "private")) for text, s in typed)


def _is_public(text: str, span: Span, public: frozenset[str]) -> bool:
    """The caller's word outweighs a guess at a name or a host, but never a secret, a number or a name that people bear."""
    value = text[span.start : span.end]
    if span.kind in ("url", "host"):
        host = split_url(value)[0]
        owner = host.split(".")[-2:][0]
        rest = (
            value.casefold().replace(host, "")
            if host in public
            else value.casefold().replace(owner, "").replace(".", " ")
        )
        words = [word for word in lexicon.WORD.findall(rest) if word not in word_list("domain_endings")]
        plain = all(lexicon.is_generic(word) or word in public or re.fullmatch(r"v\d", word) for word in words)
        return (host in public or owner in public) and "@" not in value and plain
    if span.kind in ("name", "company", "place", "id"):
        word = value.casefold()
        return word in public and any(map(str.isalpha, word)) and not lexicon.is_name(fold(word))
    return False
