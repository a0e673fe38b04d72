"""Phone numbers, tax ids, amounts, birth dates and ids."""

import re
from collections.abc import Iterator

from kenner.privacy import lexicon
from kenner.privacy.codes import DATE, is_error_code, is_measure, is_round
from kenner.privacy.lists import fold, word_list
from kenner.privacy.prose import before
from kenner.privacy.spans import Kind, Span, matches

_DIGIT_GROUPS = re.compile(
    r"(?<![\w.:+/-])(?:\+ ?)?(?:\(\+?\d{1,5}\)[ -]?)?\d{1,40}+(?:(?:[ .\xa0/-]| [/-] | ?\(\d{1,4}\) ?)\d{1,12}+){0,7}"
    r"(?: ?(?:x|ext\.? ?)\d{1,6})?(?!\w|:\d)"
)
_NOT_A_PHONE = re.compile(
    r"(?:19|20)\d\d ?[-/] ?(?:19|20)\d\d|[1-9]\d{0,2}(?:[. ]000){1,7}|\d{1,40}\.\d+|\d\d?(?:[ .]\d\d?){0,3}"
)
_CALLED_PHONE = re.compile(
    r"(?:phone|\btel\b|telefon|mobil|handy|\bcell|\bcall|\bfax|rufnummer|whatsapp)[^\d]{0,30}\Z", re.I
)
_CALLED_BIRTH = re.compile(r"(?:birth|\bborn|\bdob\b|geburt|geboren|\bgeb\.)[^\d]{0,24}\Z", re.I)
_IS = r"(?:[ ]?(?:is|was|ist|war|lautet)\b)?[ \t:=#\"'(]{1,4}"
_TAX_ID = re.compile(
    r"(?:(?i:\b(?:vat|tax|ust|steuer|uid|ssn|social security|national insurance|sozialversicherungs)"
    rf"[ .-]{{0,2}}(?:id|identifikations)?[ .-]?(?:number|nummer|nr\.?|no\.?)?{_IS})"
    r"(?=[A-Z]{0,3}[ -]?(?:\d[ ./-]?){6})"
    r"|\b(?=(?:DE|ATU|GB|FR|NL|IT|BE|PL|CHE-)\d{3}\.?\d{3}\.?\d{2}|\d{3}-\d\d-\d{4}\b))"
    r"(?P<value>[A-Z]{0,3}[ -]?\d(?:[ ./-]?\d){5,13}[A-Z]?\d{0,2})(?!\w)"
)
_SUM = r"\d{1,9}(?:[.,' ]\d{3}){0,4}(?:[.,](?:\d\d?|-))?"
_CURRENCY = r"(?:[€£¥₹]|\b(?:EUR|USD|GBP|CHF|CAD|AUD|SEK|NOK|DKK|PLN|INR|JPY))"
_AMOUNT = re.compile(
    rf"(?:{_CURRENCY} ?|\$(?=\d[\d.,]\d|\d\d))-?{_SUM}(?!\d)"
    rf"|(?<![\w.,]){_SUM} ?(?:{_CURRENCY}|\$|(?i:eur|usd|chf|gbp|euros?|dollars?|pounds|bucks|quid|franken))(?!\w)"
)
_BALANCE = re.compile(
    rf"(?i:balance|kontostand|saldo|guthaben|salary|gehalt)(?: of| von)?{_IS}(?P<value>-?{_SUM})(?![\d%])"
)
_LABELLED_ID = re.compile(
    r"(?i:(?:\b(?:account|acct|order|invoice|customer|member(?:ship)?|policy|claim|booking|reservation|confirmation|case"
    r"|employee|student|badge|folio|ticket|tracking|serial|contract|patient|passport|licen[cs]e|reference|ref|pnr|imei|iccid|plate|meter"
    r"|konto|bestellung|rechnung|auftrag|vertrag|buchung|kennzeichen|id)\b"
    r"(?: (?:id|number|no\.?|code|ref\w{0,6}))?"
    r"|(?<!fehler)(?<!versions)(?<!port)(?:nummer|[ -]?\bnr\.?)|_id|(?:buchungs|gutschein)code))"
    rf"{_IS}(?P<value>(?=[\w/-]{{0,20}}\d|[A-Z]{{6}}\b)[^\W_][\w/-]{{2,60}}+)(?![.,]\d)"
)
_ROOM = re.compile(
    r"(?i:\b(?:rooms?|seats?|beds?|cabin|locker|zimmer|raum|sitzplatz)(?: number|nummer| no\.?| nr\.?)?)[ :#]{1,3}"
    r"(?P<value>[A-Z]?\d{2,4}[A-Za-z]?(?:(?:, | and | und | & |/)[A-Z]?\d{2,4}[A-Za-z]?){0,5})(?![\w%]|[.,:]\d)"
)
_NUMBER_PLATE = re.compile(r"(?<![\w-])(?:[A-ZÄÖÜ]{1,3}-[A-Z]{1,2} \d{1,4}[EH]?|[A-Z]{2}\d\d [A-Z]{3})(?![\w-])")
_DIGIT = (
    r"(?:oh|zero|one|two|three|four|five|six|seven|eight|nine|double"
    r"|null|eins|zwei|drei|vier|fünf|sechs|sieben|acht|neun)"
)
_SPOKEN_NUMBER = re.compile(rf"\b{_DIGIT}(?:[ ,-]{{1,2}}(?:{_DIGIT}|hundred)\b){{3,20}}", re.I)
_LAST_DIGITS = re.compile(
    r"(?i:\bend(?:ing|s|et|end|ung|ziffern)(?: (?:in|with|on|auf|mit))?|\blast (?:four|4)(?: digits)?(?: are)?"
    r"|[*•x]{3}|\b(?:visa|mastercard|amex|card|karte)(?= \d{4}\b(?![ .,-]\d))(?! \d000))"
    r"[ :-]{0,3}(?P<value>\d{3,6})\b"
)
_USER_NAME = re.compile(
    r"(?i:\b(?:user[ _-]?(?:name|id)|(?:benutzer|nutzer|login|anmelde)name|handle|logged in as|signed in as))"
    r"(?: (?:is|ist|lautet):? |[\"']? ?[:=] ?|(?<= as) )[\"']?(?P<value>[^\W_](?:[\w.-]{0,60}\w))"
)
_HOME = re.compile(
    r"(?:/home/|/Users/|\\Users\\{1,2}|\\Benutzer\\|(?<![\w/@.])@(?=[\w.-]{3,40}+(?![/(])))(?P<value>\w(?:[\w.-]{0,38}\w))"
)
_CHECKOUT = re.compile(
    r"[/\\~](?:code|dev|source|repos|projects|projekte|workspace|git|www|srv)[/\\](?P<value>[\w-]{3,60}+)(?=[/\\])"
)
_TOKEN = re.compile(r"[^\W_]++(?:[_-]++[^\W_]++)*+")


def find_identifiers(text: str) -> Iterator[Span]:
    yield from matches(_TAX_ID, text, "tax id")
    yield from matches(_AMOUNT, text, "amount")
    yield from matches(_BALANCE, text, "amount")
    for pattern in (_LAST_DIGITS, _ROOM, _NUMBER_PLATE, _SPOKEN_NUMBER):
        yield from matches(pattern, text, "id")
    yield from (span for span in matches(_LABELLED_ID, text, "id") if _can_be_id(span.of(text)))
    for pattern in (_USER_NAME, _HOME):
        yield from (span for span in matches(pattern, text, "id") if _is_user_name(span.of(text)))
    yield from (span for span in matches(_CHECKOUT, text, "id") if not lexicon.is_generic(fold(span.of(text))))
    yield from (Span(*date.span(), "date") for date in DATE.finditer(text) if _is_birthday(date))
    undated = DATE.sub(lambda date: "d" * len(date[0]), text)
    yield from (Span(*found.span(), kind) for found in _DIGIT_GROUPS.finditer(undated) if (kind := _number_kind(found)))
    yield from (Span(*t.span(), "id") for t in _TOKEN.finditer(text) if _has_id_shape(t[0]) and not is_error_code(t))


def _is_birthday(date: re.Match[str]) -> bool:
    """Called one, or of the last century. Computers count from 1900 and 1970."""
    return bool(_CALLED_BIRTH.search(before(date, 44)) or re.search(r"19(?!00|69|70)\d\d", date[0]))


def _number_kind(found: re.Match[str]) -> Kind | None:
    number, digits = found[0], re.sub(r"\D", "", found[0])
    if len(digits) < 6 or is_error_code(found):
        return None
    if _CALLED_PHONE.search(before(found, 44)) or number.startswith(("+", "(")):
        return "phone"
    if number.isdigit():
        return None if is_round(number) else "id"
    dotted_version = "." in number and not re.fullmatch(r"\d{3}\.\d{3}\.\d{4}(?:x\d+)?|0\d(?:\.\d\d){4}", number)
    if (
        len(digits) < 7
        or dotted_version
        or _NOT_A_PHONE.fullmatch(number)
        or all(is_round(part) and len(part) > 2 for part in re.findall(r"\d+", number))
    ):
        return None
    return (
        "phone" if len(digits) <= 15 and (number[0] == "0" or re.match(r"\d{3}\D\d{3}\D\d{4}(?!\d)", number)) else "id"
    )


def _can_be_id(value: str) -> bool:
    if value.isalpha():
        return not lexicon.is_plain(fold(value))
    return not (
        re.fullmatch(r"\d{1,3}(?:[a-z]{1,4}|-[a-z]+)|\d00", value)
        or (len(value) == 3 and value in word_list("numbers"))
        or DATE.match(value)
        or lexicon.is_technical(fold(value))
    )


def _is_user_name(value: str) -> bool:
    return not all(
        lexicon.is_generic(part) or part in ("wrong", "correct", "taken", "falsch") for part in lexicon.humps(value)
    )


def _has_id_shape(token: str) -> bool:
    """INV-2026-0042, cus_9s6XKzkNRiz8i3, a UUID, jdoe1987; not sha256, utf-8, x86_64 or max-size-6144."""
    parts = re.split(r"[_-]+", token)
    if token.isalpha() or len(token) < 6 or is_measure(token) or all(part.isdigit() for part in parts):
        return False
    return any(_is_id_part(part) for part in parts)


def _is_id_part(part: str) -> bool:
    if part.isdigit():
        return len(part) >= 4 and not is_round(part) and not re.fullmatch(r"(?:19|20)\d\d", part)
    if part.isalpha() or is_measure(part) or lexicon.is_technical(fold(part)):
        return False
    if re.fullmatch(r"lib[a-z]+\d{1,3}|(?:es|vs|win|sql|office)20\d\d", part, re.I):
        return False
    runs = re.findall(r"\d+|\D+", part)
    words = [hump for hump in lexicon.humps(part) if hump.isalpha()]
    if all(len(word) > 2 and lexicon.is_generic(word) for word in words) and not re.search(r"\d{4}", part):
        return False
    return len(part) >= 5 and (
        len(runs) >= 4 or sum(map(str.isdigit, part)) >= 3 or (len(runs) == 3 and part.isupper())
    )
