"""Passwords, keys, tokens, card numbers and IBANs, with no model: cheap enough for every message."""

import re
from collections.abc import Callable, Iterator

from kenner.privacy.banking import find_cards, find_ibans
from kenner.privacy.passwords import find_labelled, is_key, is_random, is_value
from kenner.privacy.spans import Span, matches, replace

_UNMISTAKABLE = (
    re.compile(r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,6}-----.*?(?:-----END [A-Z0-9 ]{1,50}-----|\Z)", re.S),
    re.compile(r"(?<![\w-])eyJ[\w-]{8,}+\.[\w-]{2,}+\.[\w-]*+"),
    re.compile(r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b|(?<![\w-])(?:AIza|ya29\.|GOCSPX-|SG\.)(?=[\w.-]{0,60}\d)[\w.-]{25,}+"),
    re.compile(
        r"(?<![\w-])(?:(?:sk|rk)_(?:live|test)_|sk-|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|whsec_|gsk_|hf_"
        r"|npm_|pypi-|shp(?:at|ss|ca)_|do[opr]_v1_|sk_|hvs\.)(?=[\w-]{0,60}(?:\d|[a-z][A-Z]))[\w-]{10,}+"
    ),
    re.compile(r"(?i:authorization)[\"']?: [\"']?Basic (?P<value>(?=[a-z]{0,20}[A-Z0-9])[A-Za-z0-9+/]{8,}+={0,2})"),
    re.compile(r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/(?P<value>[\w/-]{20,}+)"),
)
_IN_ADDRESS = re.compile(r"://[^\s:/@]{0,100}+:(?!\d{1,5}/)(?P<value>[^\s/]{1,200}(?:/[^\s/@]{1,100}+)?)@(?=[\w\[])")
_AS_USER = re.compile(r"https?://(?P<value>[\w-]{12,200}+)@")
_ON_COMMAND_LINE = re.compile(
    r"(?:\s(?:-u|--user)[ =][\"']?[\w.@-]{1,80}+:(?!\d+\b)|\b(?:mysql|mysqldump|mariadb) [^\n]{0,80}?(?<= )-p"
    r"|\bsshpass -p ?|\bidentified by |\s--(?:password|token|secret|api-key) )"
    r"[\"']?(?P<value>[^\s\"'`-][^\s\"'`]{2,199})",
    re.I,
)
_SCHEME = re.compile(r"\b(?:Bearer|Basic) (?P<value>[\w.~+/=-]{8,}+)", re.I)
_LONG_RUN = re.compile(r"(?<![\w+/=.-])[A-Za-z0-9+_-]{32,}+={0,2}(?![\w/])")
_TESTED: tuple[tuple[re.Pattern[str], Callable[[str], bool]], ...] = (
    (_IN_ADDRESS, is_value),
    (_ON_COMMAND_LINE, is_value),
    (_AS_USER, is_key),
    (_SCHEME, is_key),
    (_LONG_RUN, is_random),
)


def mask_secrets(text: str) -> str:
    """`text` with `[secret]`, `[card]` or `[iban]` in place of each. Masking twice changes nothing more."""
    return replace(text, find_secrets(text))


def find_secrets(text: str) -> Iterator[Span]:
    for pattern in _UNMISTAKABLE:
        yield from matches(pattern, text, "secret")
    for pattern, test in _TESTED:
        yield from (span for span in matches(pattern, text, "secret") if test(span.of(text)))
    yield from find_labelled(text)
    yield from find_cards(text)
    yield from find_ibans(text)
