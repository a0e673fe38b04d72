"""Tells where a common word is somebody's name for something: "we at Blue Harbor", "the host called lantern"."""

import re

from kenner.privacy import lexicon
from kenner.privacy.lists import fold, word_list
from kenner.privacy.prose import before, in_code, is_bare, starts_clause, starts_sentence
from kenner.text.language import Language

_OPENING = r"[\"'„“`]"
_CALLED = re.compile(
    r"\b(?:called|named|nicknamed?|codenamed?|namens|(?<!es )(?<!das )hei(?:ß|ss)(?:t|en)|\w{0,20}name(?: ist?|:)|go by"
    r"|(?:one|that|which) we call|(?:call|calls|called|named|nicknamed) (?:it|her|him)|known as|aka"
    r"|nennen wir|nennen (?:ihn|es|sie)|genannt"
    r"|work(?:s|ing)? (?:at|for)|we at|here at|wir von|wir bei|arbeite (?:bei|für)|(?:live|living|based) in"
    rf"|wohnen? in|kommen? aus|grü(?:ß|ss)e aus) {_OPENING}?\Z",
    re.I,
)
_PREVIOUS = re.compile(
    rf"(?<!\w)(?P<own>(?:our|my|unser|mein) )?(?P<word>\w++)"
    rf"(?:(?P<marked>[:=] ?{_OPENING}?| {_OPENING}| \()|(?(own) (?P<is>ist?)|(?: [ai]m| zu[mr])?)? )\Z",
    re.I,
)
_NEXT = re.compile(r"[\"'“”`]? (\w{1,20})(?: (\w{1,20}))?")
_OWNED = re.compile(rf"\b(?:our|my|the|your|on|in) {_OPENING}?\Z", re.I)
_WITH_SOMEONE = re.compile(r"\b(?:mit|von|für|bei|laut|aus) \Z", re.I)
_SPEAKS = re.compile(
    r" (?:said|told|tried|asked|thinks|thought|reckons|noticed|suggested|promised|and I|who|from (?:your|our)"
    r"|(?:sagte|meinte?|hat gesagt|und ich|von (?:der Hotline|euch|Ihnen)))\b"
)
_SIGNS = re.compile(r"[ .]{0,3}\s{0,8}\Z")
_IN_PATH = re.compile(r"(?:^|[\s\"'(:~=])[/\\](?:[^\s/\\]{0,24}+[/\\]){0,12}+\Z|\S{24}(?<=[/\\])\Z|[#\\]\Z")
_BEFORE_LABEL = re.compile(
    rf"(?:\b(?:click|tap|press|hit|clicked|tapped|pressed)(?:s|ing)?(?: on)?|\bunder| [>→]) {_OPENING}?"
    r"(?:[A-Z][a-z]+ ){0,2}\Z"
)
_AFTER_LABEL = re.compile(r"(?: [A-Za-z]{2,20}){0,2}[\"'”]? (?:[>→]|(?:button|tab|menu|screen|option|toggle)\b)")


def is_introduced(text: str, start: int) -> bool:
    """Does the word at `start` follow "called", "project", "host" or the like?"""
    lead = text[max(start - 30, 0) : start]
    previous = _PREVIOUS.search(lead)
    return bool(_CALLED.search(lead) or (previous and _is_holder(previous["word"])))


def is_used_as_name(term: re.Match[str], language: Language | None) -> bool:
    """`language` is None for a text too short to tell."""
    word = fold(term[0])
    if len(word) < 3 or word in lexicon.FUNCTIONAL or word in word_list("everyday", "titles", "not_secrets"):
        return False
    if language != "en" and word in word_list("routine"):
        return False
    if _CALLED.search(before(term)):
        return True
    if lexicon.is_generic(word):
        return False
    previous = _PREVIOUS.search(before(term))
    holder = previous if previous and _is_holder(previous["word"]) else None
    if (holder and holder["marked"]) or _has_odd_capital(term, language) or _IN_PATH.search(before(term, 24)):
        return True
    if not lexicon.is_everywhere(word) and _acts_as_a_person(term):
        return True
    if language == "de":
        return _names_in_german(term, previous, bool(holder))
    return _names_in_english(term, holder)


def continues_name(name: str, term: re.Match[str], language: Language | None) -> bool:
    """Is this word, which follows `name`, a part of it?"""
    word = fold(term[0])
    if word in lexicon.FUNCTIONAL or word in word_list("routine", "titles", "everyday") or not word.isalpha():
        return False
    noun = name.islower() and language != "de" and lexicon.is_english_noun(word) and not lexicon.is_everywhere(word)
    return term[0].istitle() or (noun and word not in word_list("generic"))


def _is_holder(typed: str) -> bool:
    """Also as the end of a German compound: Grundschule, Tierarztpraxis."""
    word = fold(typed)
    ends = [word[n:] for n in range(4, len(word) - 4)] if typed.istitle() else []
    return not word_list("holders").isdisjoint([word, *ends])


def _acts_as_a_person(term: re.Match[str]) -> bool:
    """Speaks without an article, or stands alone under a message."""
    if before(term, 1) == "\n" and _SIGNS.match(term.string, term.end()):
        return not term[0].endswith("ed")
    return bool(_SPEAKS.match(term.string, term.end()) and starts_clause(term))


def _has_odd_capital(term: re.Match[str], language: Language | None) -> bool:
    """One that neither grammar, a product nor a button explains."""
    word = fold(term[0])
    if term[0].isupper():
        return lexicon.is_name(word) and not lexicon.is_technical(word) and not in_code(term)
    if not term[0].istitle() or starts_sentence(term) or lexicon.is_technical(word):
        return False
    if language != "en" and lexicon.is_german_noun(word) and (language or not lexicon.is_english(word)):
        return False
    if language == "de":
        return lexicon.is_listed(word) and not word.endswith(("en", "ern", "eln", "es"))  # verbs made nouns
    label = _BEFORE_LABEL.search(before(term, 40)) or _AFTER_LABEL.match(term.string, term.end())
    return lexicon.is_name(word) or not label


def _names_in_german(term: re.Match[str], previous: re.Match[str] | None, after_holder: bool) -> bool:
    """Every noun has a capital, but a name takes no article, and may follow another noun: Weingut Sonnenhang."""
    word = fold(term[0])
    if lexicon.is_routine(word) or (not term[0].istitle() and word in word_list("derived/german")):
        return False
    if after_holder or (lexicon.is_name(word) and _WITH_SOMEONE.search(before(term))):
        return True
    if word in word_list("towns") and before(term).endswith((" in ", " aus ", " nach ")):
        return True
    if not term[0].istitle() or not is_bare(term):
        return False
    rare = word not in word_list("derived/frequent_german") and lexicon.is_german_noun(word)
    if rare and not starts_sentence(term) and not word.endswith(("e", "en", "ern", "eln", "s")):  # plurals need none
        return True
    noun = fold(previous["word"]) if previous and previous["word"].istitle() and not previous["marked"] else ""
    is_inside = previous is not None and not starts_sentence(previous)
    beside_noun = lexicon.is_german_noun(noun) and (noun not in word_list("derived/german") or is_inside)
    return beside_noun and noun not in word_list("routine")


def _names_in_english(term: re.Match[str], holder: re.Match[str] | None) -> bool:
    word, lead = fold(term[0]), before(term)
    if holder and holder["is"]:
        return lexicon.is_english_noun(word) and not word.endswith(("ed", "ing"))
    following = found.groups("") if (found := _NEXT.match(term.string, term.end())) else ("",)
    if lead.endswith(" at ") and not word_list("premises").isdisjoint(following):
        return True
    if word.endswith(("ed", "ing", "ly", "s")) or lexicon.is_everywhere(word):
        return False
    return bool(holder or (_OWNED.search(lead) and following[0] in word_list("holders", "premises")))
