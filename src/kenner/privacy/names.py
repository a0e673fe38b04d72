"""Finds the names of people, companies and places. A classifier weighs the tagger, the dictionaries and the context."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from kenner.encoders.floats import Floats, unit
from kenner.encoders.local import Encoders
from kenner.meaning import kinds
from kenner.meaning.classifier import Chances, Sample
from kenner.meaning.weights import stored, threshold
from kenner.privacy import lexicon
from kenner.privacy.lists import fold, word_list
from kenner.privacy.prose import in_code, is_bare, starts_sentence
from kenner.privacy.spans import Kind, Span, without_placeholders
from kenner.text.language import detect

_TOKEN = re.compile(rf"{lexicon.WORD.pattern}(?:_++{lexicon.WORD.pattern})*+|[^\w\s]")
_LEGAL_FORM = r",? (?:Inc|LLC|LLP|Ltd|Limited|PLC|plc|Corp|Corporation|(?i:gmbh)|AG|KG|UG|OHG|GbR|e\.V|B\.V|S\.A|Pty)\b"
_COMPANY = re.compile(
    rf"(?<![\w-])(?:[A-ZÄÖÜ][\w'’-]{{0,40}}+(?: &| und)? ){{0,3}}[A-ZÄÖÜ][\w'’-]{{0,40}}+{_LEGAL_FORM}"
)
_JOINED = re.compile(r"[-.][a-z\d]")
_LISTS = ("derived/given_names", "derived/family_names", "wordy_names", "titles", "people", "everyday", "software")
_TAGS = ("PER", "ORG", "LOC", "MISC")
_SURELY, _LIKELY, _PERHAPS = 0.85, 0.5, 0.25
_AROUND, _LONGEST_SENTENCE = 8, 70


@dataclass
class Sentence:
    owner: int
    tokens: list[re.Match[str]]
    english: bool
    tags: dict[str, Floats] | None = None
    """None where no word looks enough like a name for the tagger to be worth its time."""
    states: Floats | None = None
    """Of each token, by the English embedder, which has met more names and products than the tagger."""

    @cached_property
    def folded(self) -> list[str]:
        return [fold(token[0]) for token in self.tokens]

    @cached_property
    def candidates(self) -> list[int]:
        """All words but the commonest in lower case that nobody is called, and @handles, which a pattern finds."""
        pairs = enumerate(zip(self.tokens, self.folded, strict=True))
        words = ((n, token, word) for n, (token, word) in pairs if any(map(str.isalpha, word)))
        free = ((n, token[0], word) for n, token, word in words if not token.string.endswith("@", 0, token.start()))
        return [n for n, typed, word in free if not typed.islower() or not _is_commonplace(word)]

    def tag(self, name: str, place: int) -> float:
        return float(self.tags[name][place]) if self.tags and 0 <= place < len(self.tokens) else 0.0


def find_names(texts: Sequence[str], encoders: Encoders, about: set[str] | None = None) -> list[list[Span]]:
    """With `about`, only sentences with those folded words are read, and a word that is perhaps a name is `private`."""
    found: list[list[Span]] = [[] for _ in texts]
    for sentence in read(texts, encoders, about):
        for n, chances in zip(sentence.candidates, stored("names").predict(samples(sentence)), strict=True):
            if kind := _kind(sentence, n, chances) if about is None else _wary_kind(sentence, n, chances):
                found[sentence.owner].append(Span(*sentence.tokens[n].span(), kind))
    return [[*spans, *_other_mentions(text, spans)] for text, spans in zip(texts, found, strict=True)]


def read(texts: Sequence[str], encoders: Encoders, about: set[str] | None = None) -> list[Sentence]:
    """The tagger is slow, so it reads a sentence only once, and only if it could hold a name."""
    english = [detect(text) == "en" for text in texts]
    sentences = [Sentence(n, tokens, english[n]) for n, text in enumerate(texts) for tokens in _sentences(text)]
    unread: dict[tuple[str, ...], list[Sentence]] = {}
    for one in sentences:
        if any(_is_striking(one, n) and (about is None or one.folded[n] in about) for n in one.candidates):
            unread.setdefault(tuple(_recased(token[0]) for token in one.tokens), []).append(one)
    for alike, tags in zip(unread.values(), encoders.tag([*unread]) if unread else (), strict=True):
        for one in alike:
            one.tags = tags
    wanted = [one for one in sentences if any(about is None or one.folded[n] in about for n in one.candidates)]
    for one, states in zip(wanted, encoders.embed_words([one.folded for one in wanted], english=True), strict=True):
        one.states = unit(states)
    return wanted


def samples(sentence: Sentence) -> list[Sample]:
    """One for each candidate."""
    wanted = {n + step for n in sentence.candidates for step in (-1, 0, 1)}
    own = {n: _of_a_word(sentence, n) for n in wanted if 0 <= n < len(sentence.tokens)}
    assert sentence.states is not None
    nothing = [0.0] * len(next(iter(own.values()), ()))
    return [
        Sample.single(
            [*own[n], *own.get(n - 1, nothing), *own.get(n + 1, nothing), *_around(sentence, n), *sentence.states[n]],
            _marks(sentence, n),
        )
        for n in sentence.candidates
    ]


def _of_a_word(sentence: Sentence, n: int) -> list[float]:
    token, word = sentence.tokens[n], sentence.folded[n]
    typed, tags = token[0], [sentence.tag(name, n) for name in _TAGS]
    judges = (lexicon.is_plain, lexicon.is_listed, lexicon.is_technical, lexicon.is_generic, lexicon.is_english)
    more = (lexicon.is_german, lexicon.is_german_noun, lexicon.is_everywhere, lexicon.is_routine, lexicon.is_borne)
    shape = [typed.istitle(), typed.isupper(), typed.islower(), typed.isalpha(), typed.isascii(), "_" in typed]
    shape += [
        len(lexicon.humps(typed)) > 1,
        word in lexicon.FUNCTIONAL,
        len(word) == 1,
        starts_sentence(token),
        in_code(token),
    ]
    text, (start, end) = token.string, token.span()
    shape += [text[start - 1 : start] in ("-", "."), bool(_JOINED.match(text, end)), bool(kinds.of_name([typed]))]
    signs = [*shape, *(judge(word) for judge in (*judges, *more)), *(word in word_list(name) for name in _LISTS)]
    return [*tags, math.log10(tags[0] + 1e-4), math.log(len(word) + 1), *map(float, signs)]


def _around(sentence: Sentence, n: int) -> list[float]:
    near = [at for at in range(max(n - _AROUND, 0), min(n + _AROUND + 1, len(sentence.tokens))) if at != n]
    words = [at for at in near if len(sentence.folded[at]) > 2 and sentence.folded[at] not in lexicon.FUNCTIONAL]
    technical = [sentence.folded[at] for at in words if lexicon.is_technical(sentence.folded[at])]
    counts = [len(technical), sum(not lexicon.is_ordinary(word) for word in technical)]
    counts += [sum(sentence.tokens[at][0][0].isupper() for at in words)]
    signs = (sentence.english, sentence.tags is not None, not sentence.english and is_bare(sentence.tokens[n]))
    return [
        *(count / (len(words) + 1) for count in counts),
        sentence.tag("PER", n - 2),
        sentence.tag("PER", n + 2),
        *map(float, signs),
    ]


def _marks(sentence: Sentence, n: int) -> set[str]:
    """The tokens around it. A line's end counts as one, since a name often stands alone under a message."""
    token, words = sentence.tokens[n], ["^", "^", *sentence.folded, "$", "$"]
    ends = {
        "line before": token.string[: token.start()][-1:] == "\n",
        "line after": token.string.startswith("\n", token.end()),
    }
    beside = {f"{step} {words[n + 2 + step]}" for step in (-2, -1, 1, 2)}
    return {
        *beside,
        f"end {words[n + 2][-2:]}",
        *(("-1 ^" if name == "line before" else "1 $") for name in ends if ends[name]),
    }


def _kind(sentence: Sentence, n: int, chances: Chances) -> Kind | None:
    if chances["place"] >= _LIKELY:
        return _company_or_place(sentence, n)
    return "name" if chances["name"] >= threshold("name") else None


def _wary_kind(sentence: Sentence, n: int, chances: Chances) -> Kind | None:
    """The gate drops a name from a fix unasked, and has staff look at what is only perhaps one."""
    word, capital = sentence.folded[n], sentence.tokens[n][0].istitle()
    borne, plain = lexicon.is_borne(word), lexicon.is_plain(word)
    if chances["name"] >= (_LIKELY if borne and not plain else _SURELY):
        return "name"
    if len(sentence.tokens[n][0]) == 1 or word in lexicon.FUNCTIONAL:
        return None
    # The gate fails closed: the classifier may not overrule a tagger that is sure.
    elsewhere = sentence.tag("ORG", n) + sentence.tag("LOC", n)
    if chances["place"] >= _LIKELY or (capital and not plain and elsewhere >= _SURELY):
        return _company_or_place(sentence, n)
    tagged = capital and sentence.tag("PER", n) >= _SURELY and (borne or sentence.english)
    tagged &= not lexicon.is_generic(word)
    return "private" if tagged or chances["name"] >= _PERHAPS else None


def _company_or_place(sentence: Sentence, n: int) -> Kind:
    return "company" if sentence.tag("ORG", n) > sentence.tag("LOC", n) else "place"


def _is_commonplace(word: str) -> bool:
    common = (
        word in lexicon.FUNCTIONAL or lexicon.is_everywhere(word) or lexicon.is_generic(word) or lexicon.is_german(word)
    )
    return common and not lexicon.is_borne(word)


def _is_striking(sentence: Sentence, n: int) -> bool:
    token, word = sentence.tokens[n], sentence.folded[n]
    if not word.isalpha() or len(word) < 2 or in_code(token) or word in lexicon.FUNCTIONAL:
        return False
    if not lexicon.is_plain(word):
        return not all(len(hump) > 1 and lexicon.is_generic(hump) for hump in lexicon.humps(token[0]) or [""])
    if not token[0][0].isupper() or lexicon.is_wordy_name(word):
        return token[0][0].isupper()
    if (
        word in word_list("everyday")
        or lexicon.is_technical(word)
        or (not sentence.english and lexicon.is_routine(word))
    ):
        return False
    noun = lexicon.is_german_noun(word) and not (sentence.english and lexicon.is_english(word))
    return lexicon.is_name(word) or not lexicon.is_listed(word) or not (starts_sentence(token) or noun)


def _sentences(text: str) -> Iterator[list[re.Match[str]]]:
    """Short ones are joined to the next: the tagger needs some context."""
    sentence: list[re.Match[str]] = []
    for token in _TOKEN.finditer(without_placeholders(text)):
        sentence.append(token)
        following = text[token.end() : token.end() + 1]
        word = fold(sentence[-2:][0][0])
        stop = token[0] in ".!?" and following == " " and len(word) > 2 and word not in word_list("titles")
        if (len(sentence) >= 8 and (following in "\r\n" or stop)) or len(sentence) >= _LONGEST_SENTENCE:
            yield sentence
            sentence = []
    yield sentence


def _recased(word: str) -> str:
    """The tagger learned from newspapers, and sees no name that lacks its capital."""
    uncased = word.isalpha() and (word.islower() or word.isupper()) and len(word) > 2
    return word.capitalize() if uncased and not lexicon.is_plain(fold(word)) else word


def _other_mentions(text: str, found: Sequence[Span]) -> Iterator[Span]:
    """Of the people who were found, and the particles within their names: Anna von der Au."""
    people = [span for span in found if span.kind == "name"]
    names = {fold(span.of(text)) for span in people if span.end - span.start > 2} - word_list("particles")
    for word in lexicon.WORD.finditer(without_placeholders(text)) if people else ():
        folded = fold(word[0])
        if names & {folded, folded.removesuffix("s")} and (word[0].istitle() or not lexicon.is_plain(folded)):
            yield Span(*word.span(), "name")
    for first, second in pairwise(people):
        between = text[first.end : second.start]
        if len(between) < 12 and (words := between.split()) and word_list("particles").issuperset(words):
            yield Span(first.start, second.end, "name")


def find_companies(text: str) -> Iterator[Span]:
    """By their legal form."""
    for found in _COMPANY.finditer(text):
        words = lexicon.WORD.finditer(text, *found.span())
        first = next((word for word in words if fold(word[0]) not in lexicon.FUNCTIONAL), None)
        if first and first.end() < found.end():
            yield Span(first.start(), found.end(), "company")
