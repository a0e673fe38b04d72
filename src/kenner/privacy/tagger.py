"""Names of people, companies and places, as the tagger sees them and the dictionaries allow."""

import re
from collections.abc import Iterator, Sequence

from kenner.encoders.floats import Floats
from kenner.encoders.local import Encoders
from kenner.privacy import lexicon
from kenner.privacy.lists import fold, word_list
from kenner.privacy.products import is_product
from kenner.privacy.prose import after, in_code, is_bare, opens_label, starts_sentence
from kenner.privacy.spans import Kind, Span
from kenner.text.language import detect

_TOKEN = re.compile(rf"{lexicon.WORD.pattern}|[^\w\s]")
_NEVER = 2.0
_Sentence = list[re.Match[str]]


def find_tagged(texts: Sequence[str], encoders: Encoders, about: set[str] | None = None) -> list[list[Span]]:
    """The tagger is slow, so it reads a sentence only once, and only if it could hold a name.

    With `about`, only those folded words matter, and none of them gets the benefit of the doubt.
    """
    german = [detect(text) == "de" for text in texts]
    chosen = [
        (n, sentence, tuple(_recased(token[0]) for token in sentence))
        for n, text in enumerate(texts)
        for sentence in _sentences(text)
        if any(_is_candidate(token, german[n]) and (about is None or fold(token[0]) in about) for token in sentence)
    ]
    distinct = list(dict.fromkeys(words for _, _, words in chosen))
    tags = dict(zip(distinct, encoders.tag(distinct), strict=True)) if distinct else {}
    found: list[list[Span]] = [[] for _ in texts]
    for n, sentence, words in chosen:
        found[n] += _spans(sentence, tags[words], german[n], wary=about is not None)
    return found


def _sentences(text: str) -> Iterator[_Sentence]:
    """Short ones are joined to the next: the tagger needs some context."""
    sentence: _Sentence = []
    for token in _TOKEN.finditer(text):
        sentence.append(token)
        following = text[token.end() : token.end() + 1]
        if len(sentence) >= 8 and (
            following in "\r\n" or (token[0] in ".!?" and following == " " and len(sentence[-2][0]) > 2)
        ):
            yield sentence
            sentence = []
    yield sentence


def _recased(word: str) -> str:
    """The tagger learned from newspapers, and sees no name that lacks its capital."""
    folded = fold(word)
    if word.isalpha() and (word.islower() or word.isupper()) and len(word) > 2 and not lexicon.is_plain(folded):
        return word.capitalize()
    return word


def _is_candidate(token: re.Match[str], german: bool) -> bool:
    word = fold(token[0])
    if not word.isalpha() or len(word) < 2 or in_code(token) or opens_label(token):
        return False
    if german and len(word) > 12 and lexicon.is_routine(word):
        return False
    if not lexicon.is_plain(word) or _has_foreign_letter(token[0]):
        return not all(len(hump) > 1 and lexicon.is_generic(hump) for hump in lexicon.humps(token[0]) or [""])
    if not token[0][0].isupper() or (word in word_list("everyday") and not lexicon.is_wordy_name(word)):
        return False
    if lexicon.is_wordy_name(word) or not lexicon.is_listed(word):
        return lexicon.is_wordy_name(word) or not (german and _has_routine_part(word))
    if word in lexicon.FUNCTIONAL or (german and word in word_list("routine")) or lexicon.is_technical(word):
        return False
    noun = lexicon.is_german_noun(word) and (german or not lexicon.is_english(word))
    return lexicon.is_name(word) or not (starts_sentence(token) or noun)


def _has_routine_part(word: str) -> bool:
    return lexicon.is_routine(word) or any(word[n:] in word_list("technical") for n in range(len(word) - 4))


def _spans(sentence: _Sentence, tags: dict[str, Floats], german: bool, wary: bool) -> Iterator[Span]:
    for n, token in enumerate(sentence):
        if not _is_candidate(token, german):
            continue
        person, company, place = (float(tags[label][n]) for label in ("PER", "ORG", "LOC"))
        if not wary and is_product(token, sentence[max(n - 12, 0) : n + 12], surely_a_person=person >= 0.95):
            continue
        other = company + place >= _needed_for_company(sentence, n, german)
        if person >= max(_needed_for_person(token, german), 0.01 if other or wary else 0.0):
            if kind := _how_sure(token, person, german) if wary else "name":
                yield Span(*token.span(), kind)
        elif other:
            yield Span(*token.span(), "company" if company > place else "place")


def _how_sure(token: re.Match[str], person: float, german: bool) -> Kind | None:
    """The gate drops a name from a fix unasked, so a word that is only perhaps one is `private`, to be looked at."""
    word = fold(token[0])
    if lexicon.is_name(word) or lexicon.is_name(word.removesuffix("s")):
        return "name"
    if token[0].isupper():
        return None if len(word) <= 5 else "private"
    if german and not is_bare(token):
        return "private" if person >= 0.9 else None
    return "name" if person >= 0.9 and not lexicon.is_public(word) else "private"


def _needed_for_person(token: re.Match[str], german: bool) -> float:
    """The less a word looks like a name, the surer the tagger must be. It knows little German, so less will do."""
    typed, word = token[0], fold(token[0])
    if word in word_list("titles", "people") and not lexicon.is_wordy_name(word):
        return _NEVER
    if word.endswith("en") and after(token, 5) == " Sie ":
        return _NEVER
    if _has_foreign_letter(typed) and typed.istitle():
        return 0.01
    if lexicon.is_plain(word):
        return _needed_for_common_word(token, german)
    named = lexicon.is_name(word) or lexicon.is_name(word.removesuffix("s"))
    if not typed[0].isupper() or typed.isupper():
        return 0.05 if named else 0.7
    if german and (named or is_bare(token)):
        return 0.0
    if named:
        return 0.01
    return 0.01 if german else 0.05 if typed.istitle() else 0.7


def _needed_for_common_word(token: re.Match[str], german: bool) -> float:
    word = fold(token[0])
    bare = german and is_bare(token)
    if not lexicon.is_name(word):
        return 0.3 if bare and not lexicon.is_listed(word) else 0.6
    if starts_sentence(token) and word in word_list("derived/german") and not lexicon.is_german_noun(word):
        return 0.9
    return 0.02 if bare else 0.15


def _has_foreign_letter(typed: str) -> bool:
    return not re.sub("[äöüßé\xad]", "", typed.lower()).isascii()


def _needed_for_company(sentence: _Sentence, n: int, german: bool) -> float:
    typed, word = sentence[n][0], fold(sentence[n][0])
    if not lexicon.is_plain(word):
        return 0.5 if typed.istitle() or lexicon.is_name(word) else _NEVER
    # Willow Creek, but not Payment History.
    neighbours = [token[0] for token in (*sentence[max(n - 1, 0) : n], *sentence[n + 1 : n + 2])]
    in_run = any(other.istitle() and not lexicon.is_generic(fold(other)) for other in neighbours)
    return 0.9 if in_run and not german else _NEVER
