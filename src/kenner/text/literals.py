"""The parts of a text that mean something only when spelled exactly: code, flags, paths, error codes and numbers."""

import re

from text_to_num import alpha2digit

from kenner.text.language import Language, cues, table

CODE_SPAN = re.compile(r"```\w*\n(.*?)```|`([^`\n]{1,500})`", re.DOTALL)

_TOKEN = re.compile(r"(?:(?<![\w-])--?)?\w++(?:[./:@-]++\w++)*+")
_EXACT = re.compile(r"\A-|[_./:@\d]|[a-z][A-Z]|\A[A-Z]{6,}\Z")
_EITHER = re.compile(r"[A-Za-z-]+/[A-Za-z-]+")  # light/dark is no path
_MEASURE = re.compile(r"v?(\d++(?:\.\d++)*+)(?:[a-z]{1,4}|-[a-z]++)?")
_ERROR_CODE = re.compile(
    r"(?<![\w.,-])(?:[A-Za-z][A-Za-z\d]*+(?:_[A-Za-z\d]++)++|[A-Z]{1,5}[-.]?\d{2,6}|0x[\dA-Fa-f]{4,}+|E[A-Z]{5,}+"
    r"|(?:[A-Z][a-z]++){3,}+|(?:40[0-9]|41[0-9]|42[0-9]|50[0-4])(?! ?(?:[%€$]|[kKMG]B|ms)))(?![\w]|[.,-]\d)"
)


def as_written(text: str) -> list[str]:
    """Each literal once. Between backticks, every word is one."""
    coded = [word for block, span in CODE_SPAN.findall(text) for word in _TOKEN.findall(block or span)]
    shaped = [token for token in _TOKEN.findall(text) if _EXACT.search(token) and not _EITHER.fullmatch(token)]
    return [token for token in dict.fromkeys([*coded, *shaped]) if token.casefold() not in cues("abbreviations")]


def literals(text: str) -> set[str]:
    """Casefolded. "10mb" and "10 MB" are both the number 10."""
    return set(map(plain, as_written(text)))


def plain(literal: str) -> str:
    return measure[1] if (measure := _MEASURE.fullmatch(literal.casefold())) else literal.casefold()


def lacking(text: str, other: str) -> set[str]:
    """The literals of `text` that `other` does not have, in backticks or not."""
    return literals(text) - set(map(plain, _TOKEN.findall(other)))


def names(text: str) -> set[str]:
    """The literals that name something, as `ERR_SSL_PROTOCOL` and `--force` do and a bare number does not."""
    return {literal for literal in literals(text) if len(literal) > 3 and any(map(str.isalpha, literal))}


def codes(text: str) -> set[str]:
    """What looks like an error code or an HTTP status, casefolded."""
    return {code.casefold() for code in _ERROR_CODE.findall(text)}


def family(code: str) -> str:
    """The same for codes that differ only in their digits."""
    return re.sub(r"\d", "0", code)


def in_digits(text: str, language: Language) -> str:
    """With 22 for "twenty two". A lone "one" is more often a pronoun or an article, and stays."""
    return alpha2digit(text, language, threshold=2) if table(language, "cues").get("number_words") else text
