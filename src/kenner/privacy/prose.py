"""Where a word stands in its sentence. Only a few characters around it are read, so a long text costs no more."""

import re

_ARTICLE = re.compile(
    r"\b(?:d(?:er|ie|as|en|em|es)|[mdsk]?ein\w{0,2}|ihr\w{0,2}|unser\w{0,2}|[iav]m|zu[mr]|beim|ins"
    r"|[a-zäöüß]{3,20}e[nmrs]) \Z",
    re.I,
)
_CLAUSE = re.compile(r"(?:^|[\n.!?,;:(] ?|\b(?:but|when|so|because|if|since|then|after|that|aber|weil) )\Z", re.I)
_GOES_ON = re.compile(r" ([a-zäöüß]{1,30})")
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


def is_bare(word: re.Match[str]) -> bool:
    """With no German article or adjective before it."""
    return not _ARTICLE.search(before(word))


def in_code(word: re.Match[str]) -> bool:
    return bool(_CODE_BEFORE.search(before(word, 2)) or _CODE_AFTER.match(word.string, word.end()))
