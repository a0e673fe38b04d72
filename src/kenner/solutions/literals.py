"""The parts of a text that mean something only when spelled exactly: settings, flags, paths, codes and numbers."""

import re

from kenner.privacy.spans import PLACEHOLDER

_TOKEN = re.compile(r"(?:(?<![\w-])--?)?\w++(?:[./:@-]++\w++)*+")
_EXACT = re.compile(r"\A-|[_./:@\d]|[a-z][A-Z]|\A[A-Z]{6,}\Z")
_ABBREVIATIONS = frozenset(["e.g", "i.e", "z.b", "d.h", "u.a", "and/or", "und/oder"])
_MEASURE = re.compile(r"(\d++)[a-z]{1,4}")
_CODE = re.compile(
    r"(?<![\w.,-])(?:[A-Za-z][A-Za-z\d]*+(?:_[A-Za-z\d]++)++|[A-Z]{1,5}[-.]?\d{2,6}|0x[\dA-Fa-f]{4,}+|E[A-Z]{5,}+"
    r"|(?:[A-Z][a-z]++){3,}+|(?:40[0-9]|41[0-9]|42[0-9]|50[0-4])(?! ?(?:[%€$]|[kKMG]B|ms)))(?![\w]|[.,-]\d)"
)
_REVERSALS = {
    "not": r"not|no|never|cannot|without|\w+n['’]t|nicht|nie|kein\w*|ohne",
    "off": r"off|disabl\w+|deactivat\w+|untick\w*|uncheck\w*|deaktivier\w+|a(?:us|b)(?:zu)?schalt\w+",
    "away": r"remov\w+|delet\w+|entfern\w+|lösch\w*",
    "less": r"lower\w*|reduc\w+|decreas\w+|senk\w+|verringer\w+|reduzier\w+",
}
_REVERSAL = re.compile("|".join(rf"\b(?P<{kind}>{words})\b" for kind, words in _REVERSALS.items()), re.I)


def literals(text: str) -> set[str]:
    """Casefolded. "10mb" and "10 MB" are both the number 10."""
    tokens = {token.casefold() for token in _TOKEN.findall(PLACEHOLDER.sub(" ", text)) if _EXACT.search(token)}
    return {measure[1] if (measure := _MEASURE.fullmatch(token)) else token for token in tokens - _ABBREVIATIONS}


def names(text: str) -> set[str]:
    """The literals that name something, as `ERR_SSL_PROTOCOL` and `--force` do and a bare number does not."""
    return {literal for literal in literals(text) if len(literal) > 3 and any(map(str.isalpha, literal))}


def codes(text: str) -> set[str]:
    """What looks like an error code or an HTTP status, casefolded."""
    return {code.casefold() for code in _CODE.findall(text)}


def family(code: str) -> str:
    """The same for codes that differ only in their digits."""
    return re.sub(r"\d", "0", code)


def reversals(text: str) -> set[str]:
    """The kinds of word in `text` that turn an instruction into its opposite, in either language."""
    return {str(found.lastgroup) for found in _REVERSAL.finditer(text)}
