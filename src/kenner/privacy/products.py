"""Tells the name of a product from that of a person or a company. To the tagger they look alike."""

import re

from kenner.privacy import lexicon
from kenner.privacy.lists import fold, word_list
from kenner.privacy.prose import after, before

_NEXT_WORD = re.compile(r"[ -](\w+)")
_USED = re.compile(
    r"\b(?:install(?:ing|ed)?|us(?:e|es|ing)|upgraded?|version of|built (?:on|with)|powered by) \Z", re.I
)
_DESCRIBED = re.compile(
    r" (?:v?\d{1,3}\.\d|supports|provides|is (?:licensed|written in|built|installed)"
    r"|is an? (?:[\w-]{1,20} ){0,4}(?:library|tool|framework|package|plugin|module|extension|collection)\b)"
)
_PERSON_BEFORE = re.compile(r"(?:[A-Z]\w{1,8}|ask|by|from|with|to|for|give|invite|von|mit|für|an) \Z")
_PERSON_AFTER = re.compile(r"['’]s| (?:[A-ZÄÖÜ]|\w{1,20}ed\b|sa[iy]|told|set|ran|ha[sdt]|did|can|from|to\b|and)")


def names_software(word: re.Match[str]) -> bool:
    """As in "the Travis plugin", "install Jade" and "Mako is a template library"."""
    following = _NEXT_WORD.match(after(word))
    if following and fold(following[1]) in word_list("software"):
        return True
    return bool(_USED.search(before(word)) or _DESCRIBED.match(after(word, 70)))


def is_product(word: re.Match[str], around: list[re.Match[str]], surely_a_person: bool) -> bool:
    """Names a piece of software, or stands amid technical terms and is nobody's name."""
    if names_software(word):
        return True
    if lexicon.is_name(fold(word[0])):
        return False
    others = [fold(token[0]) for token in around if len(token[0]) > 2 and fold(token[0]) not in lexicon.FUNCTIONAL]
    if surely_a_person:
        acts = _PERSON_BEFORE.search(before(word, 8)) or _PERSON_AFTER.match(after(word))
        return not acts and not word_list("software").isdisjoint(others)
    technical = [other for other in others if lexicon.is_technical(other)]
    jargon = not all(map(lexicon.is_ordinary, technical))
    return len(technical) >= (0.25 if jargon else 0.5) * len(others) > 0
