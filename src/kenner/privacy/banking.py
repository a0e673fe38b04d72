"""Card numbers and IBANs, told from other long numbers by their check digits or by the words before them."""

import re
from collections.abc import Iterator

from stdnum import luhn
from stdnum.iso7064 import mod_97_10

from kenner.privacy.spans import Span

_CARD = re.compile(
    r"(?<![\w.-])(?:[0-9]{12,19}|[0-9]{4}(?P<gap>[ \xa0.-])(?:[0-9]{6}(?P=gap)[0-9]{4,5}"
    r"|[0-9]{4}(?P=gap)[0-9]{4}(?P=gap)[0-9]{3,4}))(?!\w|[.-][0-9A-Za-z]{4})"
)
_ISSUER = re.compile(r"4(?:\d{12}|\d{15}|\d{18})|(?:5[0-8]|2[2-7]|35|6\d)\d{14}|3[47]\d{13}|3[0689]\d{12}|62\d{17}")
_CALLED_CARD = re.compile(r"(?:card|karte|\bvisa\b|\bamex\b|\bcc\b|maestro)[^\d\n\[]{0,25}\Z", re.I)
_CALLED_OTHER = re.compile(
    r"(?:order|bestell|auftrag|tracking|sendung|invoice|rechnung|imei|serial|ticket|\bid\b|_id)[^\d\n\[]{0,14}\Z", re.I
)
_IBAN = re.compile(r"(?<!\w)[A-Za-z]{2}[0-9]{2}(?:[ \xa0-]?[A-Za-z0-9]){11,30}(?!\w)", re.ASCII)
_IBAN_SHAPE = re.compile(r"[A-Z]{2}\d\d(?:[A-Z0-9]{11,30}|(?: [A-Z0-9]{4})(?: \d{4}){2,6}(?: \d{1,3})?)(?!\w)")
_CALLED_IBAN = re.compile(r"iban[^\d\n\[]{0,20}\Z", re.I)


def find_cards(text: str) -> Iterator[Span]:
    for match in _CARD.finditer(text):
        digits, before = re.sub(r"\D", "", match[0]), text[max(match.start() - 40, 0) : match.start()]
        if _CALLED_OTHER.search(before):
            continue
        if _CALLED_CARD.search(before) or (_ISSUER.fullmatch(digits) and luhn.is_valid(digits)):
            yield Span(*match.span(), "card")


def find_ibans(text: str) -> Iterator[Span]:
    start = 0
    while match := _IBAN.search(text, start):
        called = _CALLED_IBAN.search(text[max(match.start() - 30, 0) : match.start()])
        # One with a mistyped digit is as private as a right one.
        mistyped = _IBAN_SHAPE.match(match[0]) if called or " " in match[0] else None
        length = _valid_length(match[0]) or (mistyped.end() if mistyped else 0)
        if length:
            yield Span(match.start(), match.start() + length, "iban")
        start = match.start() + max(length, 4)


def _valid_length(candidate: str) -> int:
    """How much of `candidate` is an IBAN: the pattern may have run on into the next words."""
    for end in reversed([word.end() for word in re.finditer(r"\w+", candidate)]):
        compact = re.sub(r"\W", "", candidate[:end])
        plausible = len(compact) >= 15 and sum(map(str.isdigit, compact)) >= 10
        is_hash = len(compact) > 24 and re.fullmatch(r"[0-9a-f-]+", candidate[:end])
        if plausible and not is_hash and mod_97_10.is_valid((compact[4:] + compact[:4]).upper()):
            return end
    return 0
