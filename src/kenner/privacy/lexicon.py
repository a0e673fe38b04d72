"""What kind of word is this? Frequency cannot tell (Kevin is frequent, webhook is not), so dictionaries do.

Every function takes a folded word.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, wraps

from kenner.privacy.lists import fold, word_list
from kenner.text.terms import stop_words

WORD = re.compile(r"[^\W_](?:[^\W_]|[\u0300-\u036f\xad\u200b-\u200d\u2060])*+")
_HUMP = re.compile(r"[A-ZÄÖÜ]+(?![a-zäöüß])|[A-ZÄÖÜ]?[^\W\d_A-ZÄÖÜ]+|\d+")
_ENGLISH_ENDINGS = ("s", "es", "ed", "ing", "ly", "able")
_GERMAN_ENDINGS = ("e", "en", "n", "em", "t", "et")
_PREFIXES = ("re", "un", "de", "pre", "non", "mis", "sub", "auto", "multi", "over", "ge", "ent")
_VERB_PARTICLES = ("zurueck", "weiter", "herunter", "runter", "durch", "hinzu", "unter", "ueber", "nach", "frei", "aus")
_PARTICIPLE = re.compile(r"(?:ab|an|auf|aus|ein|um|raus|rein|hoch|weg)ge[a-z]{3,12}t(?:e[nmrs]?)?")
_ABSTRACT = re.compile(r"...(?:ung|heit|keit|tion|taet|schaft)(?:s|en$|$)")
_LONGEST_WORD = 48
FUNCTIONAL = frozenset(map(fold, stop_words("en")))


def _kept_for_listed_words(judge: Callable[[str], bool]) -> Callable[[str], bool]:
    """Most of a text is such words. No other is kept, since it may be a customer's."""
    kept = cache(judge)
    return wraps(judge)(lambda word: kept(word) if is_listed(word) else judge(word))


def humps(word: str) -> list[str]:
    """The folded parts of an identifier as typed: `getHTTPCode_2` has get, http, code and 2."""
    return [fold(part) for part in _HUMP.findall(word)]


def is_plain(word: str) -> bool:
    """A common word or a public term, in any inflection."""
    return is_ordinary(word) or is_technical(word)


@_kept_for_listed_words
def is_public(word: str) -> bool:
    """Plain, and no compound that someone may have coined as a name: Kundenportal is public, Morgenfuchs is not."""
    if not is_plain(word):
        return False
    if is_listed(word) or len(word) < 8 or is_technical(word) or is_routine(word):
        return True
    return _is_inflected(word) or word.startswith(_VERB_PARTICLES) or bool(_PARTICIPLE.fullmatch(word))


def is_routine(*words: str) -> bool:
    """One of them is a German noun of helpdesks, is built on one, or is as abstract."""
    nouns = word_list("routine")
    ends = (
        end for word in words for n in range(4, min(len(word), 16)) for end in (word[:n], word[-n:], word[-n - 1 : -1])
    )
    return any(word in nouns or _ABSTRACT.search(word) for word in words) or not nouns.isdisjoint(ends)


def is_listed(word: str) -> bool:
    """In a list as it stands, and not merely built from words that are."""
    return word in _common() or word in word_list("technical", "generic")


def is_ordinary(word: str) -> bool:
    """A common word of English or German, or one made from such."""
    if word in _common() or (len(word) == 1 and word.isascii() and word.isalpha()):
        return True
    if is_name(word) or is_name(word.removesuffix("s")) or word in word_list("uncommon") or len(word) > _LONGEST_WORD:
        return False
    return _is_inflected(word) or _is_compound(word) or bool(_PARTICIPLE.fullmatch(word))


@_kept_for_listed_words
def is_technical(word: str) -> bool:
    terms = word_list("technical", "generic")
    if word in terms:
        return True
    versioned = re.fullmatch(r"([a-z]{2,20})[1-9]\d{0,2}", word)  # sha256 and python3, but not sql01 or apollo11
    if versioned:
        return versioned[1] in word_list("technical") and versioned[1] not in word_list("borrowed")
    if is_name(word) or len(word) > _LONGEST_WORD:
        return False
    return word.removesuffix("s") in terms or any(len(base) > 2 and base in terms for base in _bases(word))


@_kept_for_listed_words
def is_generic(word: str) -> bool:
    """Of the words from which settings, errors and menu items are made."""
    return (
        word in FUNCTIONAL or len(word) == 1 or (is_technical(word) and word_list("borrowed").isdisjoint(_bases(word)))
    )


def is_english_noun(word: str) -> bool:
    """Probably: it has a plural, and none of an adjective's forms."""
    has_plural = any(is_english(word + ending) for ending in ("s", "es"))
    return has_plural and not any(is_english(word + ending) for ending in ("ly", "ness", "est"))


def is_english(word: str) -> bool:
    return word in word_list("derived/english")


def is_only_german(word: str) -> bool:
    """Of a plain word. In an English text it is likelier a name: Porto, Stockport."""
    english = word in FUNCTIONAL or word in word_list("everyday") or is_technical(word) or len(word) == 1
    return not english and not any(map(is_english, _bases(word)))


def is_german(word: str) -> bool:
    return word in word_list("derived/german") or is_german_noun(word)


def is_everywhere(word: str) -> bool:
    """Among the thousand or so most frequent English words, which are seldom chosen as a name."""
    return word in word_list("derived/frequent")


def is_name(word: str) -> bool:
    """Borne by people, whether or not it is a common word too."""
    return word in word_list("derived/given_names") or word in word_list("derived/family_names")


def is_borne(word: str) -> bool:
    """Whether people are called so, be it an ordinary word too."""
    return is_name(word) or is_name(word.removesuffix("s")) or is_wordy_name(word)


def is_given_name(word: str) -> bool:
    """A given name and nothing else."""
    return word in word_list("derived/given_names") and not is_plain(word)


def is_wordy_name(word: str) -> bool:
    """Mark, Rose, Bill."""
    return word in word_list("wordy_names")


def is_german_noun(word: str) -> bool:
    """Written with a capital wherever it stands."""
    return (
        word in word_list("derived/german_nouns")
        or word in word_list("routine")
        or (word not in _common() and _is_compound(word))
    )


@cache
def _common() -> frozenset[str]:
    listed = word_list("derived/english") | word_list("derived/german") | word_list("derived/german_nouns")
    return (listed - word_list("uncommon")) | word_list("everyday", "routine") | FUNCTIONAL


def _is_inflected(word: str) -> bool:
    return any(len(base) > 3 and base in _common() for base in _bases(word))


def _bases(word: str) -> Iterator[str]:
    for rest in (word, *map(word.removeprefix, filter(word.startswith, _PREFIXES))):
        yield rest
        yield from map(rest.removesuffix, filter(rest.endswith, _ENGLISH_ENDINGS))
        yield from filter(_is_part, map(rest.removesuffix, filter(rest.endswith, _GERMAN_ENDINGS)))
        if rest.endswith(("ing", "ed")):
            yield re.sub(r"(?:ing|ed)$", "e", rest)
        if derived := re.fullmatch(r"(.+)(?:ung|ungen|bar)", rest):
            yield derived[1] + "en"


def _is_compound(word: str, parts: int = 4) -> bool:
    """Rechnungsadresse is one. Family names and places are built alike, so their typical endings rule a word out."""
    if not 8 <= len(word) <= _LONGEST_WORD or parts < 2 or _ends_like_a_name(word):
        return False
    return any(
        _is_first_part(word[:cut]) and (_is_last_part(word[cut:]) or _is_compound(word[cut:], parts - 1))
        for cut in range(3, len(word) - 2)
    )


def _is_first_part(part: str) -> bool:
    if len(part) == 3:
        return part in word_list("generic") or part in ("vor", "aus", "ein", "neu", "alt", "weg", "mit", "abo", "auf")
    forms = (part, part.removesuffix("s"), part.removesuffix("n"), part + "en", part + "n")
    return any(_is_part(form) for form in forms)


def _is_last_part(part: str) -> bool:
    return (
        part in word_list("routine")
        or _is_part(part)
        or any(_is_part(part.removesuffix(ending)) for ending in ("s", "n", "en", "e"))
    )


def _is_part(part: str) -> bool:
    german = part in word_list("derived/german_nouns") or part in word_list("derived/german")
    return len(part) > 3 and ((german and part in _common()) or part in word_list("generic", "routine"))


def _ends_like_a_name(word: str) -> bool:
    """The longest ending decides: Kundenportal ends in Portal, not in Tal."""
    endings = (stem[-n:] for n in range(10, 2, -1) for stem in (word, word.removesuffix("s")))
    known = next((ending for ending in endings if ending in word_list("name_endings", "routine")), None)
    return known in word_list("name_endings")
