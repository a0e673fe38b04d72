"""Card numbers and IBANs, told from other long numbers by their check digits or by the words before them."""

import re
from collections.abc import Iterator

from stdnum import luhn
from stdnum.iso7064 import mod_97_10

from kenner.privacy.codes import DATE
from kenner.privacy.prose import before
from kenner.privacy.spans import Span

_DIGITS = re.compile(r"(?<![\w.+-])\d{4,19}+(?:(?:[ \xa0]{1,2}|[.-]| - )\d{1,12}+){0,4}(?!\w|-[0-9A-Za-z]{4})")
_ISSUER = re.compile(r"4(?:\d{12}|\d{15}|\d{18})|(?:5[0-8]|2[2-7]|35|6\d)\d{14}|3[47]\d{13}|3[0689]\d{12}|62\d{17}")
_CALLED_CARD = re.compile(
    r"(?<!sim.)(?<!\[)(?:card|karte|\bvisa\b|\bamex\b|\bcc\b|maestro)(?:(?!\w{3}\. )[^\[]){0,45}\Z", re.I
)
_THEN_CALLED_CARD = re.compile(
    r"[^\d.\[]{0,20}(?:card|karte|\bvisa\b|\bcv[vc]|\bexp|gültig bis)|,? [01]\d/(?:20)?[2-4]\d\b", re.I
)
_CALLED_OTHER = re.compile(
    r"(?:order|bestell|auftrag|tracking|sendung|invoice|rechnung|imei|iccid|serial|ticket|phone|telefon|\bid\b|_id)"
    r"\w{0,10}(?: (?:number|no\.?|id))?(?: ist?)?\W{0,4}\Z",
    re.I,
)
_IBAN = re.compile(r"(?<!\w)[A-Za-z]{2}[0-9]{2}(?:[ \xa0-]?[A-Za-z0-9]){11,30}(?!\w)", re.ASCII)
_IBAN_SHAPE = re.compile(r"[A-Z]{2}\d\d(?:[A-Z0-9]{11,30}|(?: [A-Z0-9]{4})(?: \d{4}){2,6}(?: \d{1,3})?)(?!\w)")
_CALLED_IBAN = re.compile(r"iban[^\d\n\[]{0,20}\Z", re.I)


def find_cards(text: str) -> Iterator[Span]:
    start = 0
    while run := _DIGITS.search(text, start):
        end = _card_end(run)
        if end:
            yield Span(run.start(), end, "card")
        start = end or run.start() + 4


def find_ibans(text: str) -> Iterator[Span]:
    start = 0
    while match := _IBAN.search(text, start):
        called = _CALLED_IBAN.search(before(match))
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


def _card_end(run: re.Match[str]) -> int | None:
    """Where the card number ends that starts this run of digits: its expiry date or its code may follow."""
    digits, ends = "", {}
    for group in re.finditer(r"\d+", run[0]):
        digits += "".join(str(int(digit)) for digit in group[0])
        if 12 <= len(digits) <= 19:
            ends[digits] = run.start() + group.end()
    if not ends:
        return None
    other = _CALLED_OTHER.search(before(run, 44))
    valid = next((end for number, end in ends.items() if _ISSUER.fullmatch(number) and luhn.is_valid(number)), None)
    if valid:
        return None if other and run[0].isdigit() and not _CALLED_CARD.search(before(run, 60)) else valid
    end = max(end for number, end in ends.items() if len(number) <= max(16, len(next(iter(ends)))))
    called = _CALLED_CARD.search(before(run, 60)) or _THEN_CALLED_CARD.match(run.string, end)
    return end if called and not other and not DATE.match(run.string, run.start()) else None
