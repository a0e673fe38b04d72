"""Where a word stands in its sentence. Only a few characters around it are read, so a long text costs no more."""

import re

from kenner.privacy import lexicon
from kenner.privacy.lists import fold

_ARTICLE = re.compile(
    r"\b(?:d(?:er|ie|as|en|em|es)|[mdsk]?ein\w{0,2}|ihr\w{0,2}|unser\w{0,2}|[iav]m|zu[mr]|beim|ins"
    r"|[a-zäöüß]{3,20}e[nmrs]) \Z",
    re.I,
)
_CLAUSE = re.compile(r"(?:^|[\n.!?,;:(] ?|\b(?:but|when|so|because|if|since|then|after|that|aber|weil) )\Z", re.I)
_GOES_ON = re.compile(r" ([a-zäöüß]{1,30})")
_OPERATED = re.compile(r"(?:\b(?:click|tap|press|choose|tick|enable|disable|under|set)|[>→]) [\"'„“`]?\Z", re.I)
_CODE_BEFORE = re.compile(r"(?:[_/\\$=<`]|\w\.|--|::)\Z")
_CODE_AFTER = re.compile(r"[_(/\\=`]|\.\w|::|![A-Z]")


def before(found: re.Match[str], length: int = 30) -> str:
    return found.string[max(found.start() - length, 0) : found.start()]


def after(found: re.Match[str], length: int = 30) -> str:
    return found.string[found.end() : found.end() + length]


def starts_sentence(word: re.Match[str]) -> bool:
    if before(word, 1) in ('"', "„", "“") and _GOES_ON.match(word.string, word.end()):  # a quoted message
        return True
    lead = before(word, 8).rstrip(" \t\"'„“*([-•")
    return not lead or lead[-1] in ".!?:\n>"


def starts_clause(word: re.Match[str]) -> bool:
    return bool(_CLAUSE.search(before(word, 12)))


def opens_label(word: re.Match[str]) -> bool:
    """A common word that begins the name of a button or a setting: press Grant consent, under Max overtime."""
    following = _GOES_ON.match(word.string, word.end())
    if not following or fold(following[1]) in lexicon.FUNCTIONAL or not word[0].istitle():
        return False
    return bool(_OPERATED.search(before(word, 16))) and lexicon.is_listed(fold(word[0]))


def is_bare(word: re.Match[str]) -> bool:
    """With no German article or adjective before it."""
    return not _ARTICLE.search(before(word))


def in_code(word: re.Match[str]) -> bool:
    return bool(_CODE_BEFORE.search(before(word, 2)) or _CODE_AFTER.match(word.string, word.end()))
