"""What has the look of an id and is the same for everyone: error codes, measures, round numbers and dates."""

import re

from kenner.privacy import lexicon
from kenner.privacy.naming import is_introduced
from kenner.privacy.prose import before
from kenner.text.dates import written_date

DATE = written_date(with_year=True)
_STANDARD = re.compile(
    r"0x[0-9A-Fa-f]{1,8}|SIG[A-Z]{3,6}|(?:ERR|ERROR|E|SSL|SEC|NS|DNS|STATUS)(?:_[A-Z0-9]{1,20}){1,8}"
    r"|E(?:CONN|NO|ADDR|HOST|NET|TIME|ACCES|PERM|PIPE|EXIST|BUSY|INVAL|MFILE|AGAIN|ISDIR|RESOLVE|PROTO|INTEG)[A-Z]{0,9}"
    r"|(?:ORA|TNS|PLS|CVE|CWE|RFC|ISO|IEC|IEEE|DIN|EN|PEP|KB|TS|CS|MSB|NU|NETSDK|AADSTS|LNK|SQLSTATE|HTTP|ERR|ITMS|CP"
    r"|cp|[Ww]indows|iso|rfc)[-_]?\d{1,7}(?:-\d{1,7})?|E-\d{1,3}|E\d{1,4}|\d\d[A-Z]\d\d|[1-5]xx"
    r"|(?:pain|camt|pacs)\.\d{3}(?:\.\d{3}\.\d\d)?"
)
_SHORT = re.compile(r"(?P<letters>[A-Z]{1,2})\d\d?")
_CALLED_ERROR = re.compile(
    r"(?i:(?:error|\berr|errno|fehler|meldung|status|exit|sqlstate|fault|decline|reason|response|return|close)"
    r"(?:[ _-]?(?:code|nummer|number|meldung))?|(?:with|mit|mit dem) code|(?:fail|reject|declin|abort)\w{0,3} with)"
    r"(?: is| ist| lautet)?(?: [A-Z]{3,10})?[ :=#\"'„“(\[-]{1,4}\Z"
)
_EXPLAINED = re.compile(
    r"[\"'“”]?[ -](?:error|means|fehler|bedeutet|heißt|(?<=[A-Z]{2}[ -])(?:record|eintrag))\b", re.I
)
_CODE = re.compile(r"[A-Za-z]{0,8}[-_]?\d{1,6}(?:[-:.]\d{1,4})?[A-Z]?|[A-Z]{2,3}|[A-Z]{2,6}-[A-Z]{2,8}(?:-\d{1,4})?")
_SHOWN = re.compile(r"\b(?:shows?|showing|displays|gets?|getting|zeigt|meldet|kommt) [\"'„“]?\Z")
_NUMBERS_A_RECORD = re.compile(r"(?:ord|inv|cus|cust|acc|acct|txn|ref|id|po|kd|re|rg|mrn|bk|res|usr)[-_]?\d", re.I)
_NOT_FOUND = re.compile(r"[\"'“”]? (?:(?:was |is )?not found|does not exist|already|(?:wurde )?nicht gefunden)")
_WORDS = re.compile(r"[A-Za-z]{2,20}(?:_[A-Za-z]{2,20}){1,7}")
_FAILURE = re.compile(r"(?:^|_)(?:not|no|in(?:valid|sufficient)|error|missing|mismatch|unknown|[a-z]{3,12}ed)(?:_|$)")
_MEASURE = re.compile(
    r"v?\d{1,5}(?:[.,]\d)?(?:x\d{1,5}|[a-z]{1,4}|[KMGT]i?B?|[A-Z]{1,2})|[vV]\d{1,4}|\d{4}-\d\d-\d\d(?:T\d\d)?"
)


def is_error_code(token: re.Match[str]) -> bool:
    """In a standard's form (ORA-00942, R03), a failure in words (CARD_NOT_ACTIVE), or short and called a code."""
    code = token[0]
    if _STANDARD.fullmatch(code):
        return True
    if short := _SHORT.fullmatch(code):  # too short to single anyone out, unless it numbers a machine: DB01
        machine = len(short["letters"]) > 1 and lexicon.is_generic(short["letters"].lower())
        if not machine and not is_introduced(token.string, token.start()):
            return True
    if _WORDS.fullmatch(code):
        worded = _FAILURE.search(code.lower()) or _is_called_error(token)
        prefix, *words = code.lower().split("_")
        known_prefix = lexicon.is_listed(prefix) or (code.isupper() and len(prefix) <= 3)
        return bool(worded) and known_prefix and all(map(lexicon.is_listed, words))
    if not _CODE.fullmatch(code) or _NUMBERS_A_RECORD.match(code) or _NOT_FOUND.match(token.string, token.end()):
        return False
    return _is_called_error(token) or (
        code[0] in "EF" and code[1:].lstrip("-").isdigit() and bool(_SHOWN.search(before(token)))
    )


def is_measure(word: str) -> bool:
    """412s, 4Gi, 1920x1080, v2."""
    return bool(_MEASURE.fullmatch(word))


def is_round(digits: str) -> bool:
    """A limit or a size rather than anyone's number: 5000, 86400, 65535."""
    if len(digits) > 12 or digits.startswith("0") or not digits.isdecimal():
        return False
    number = int(digits)
    binary = number % 1024 == 0 or number & (number + 1) == 0 or number & (number - 1) == 0
    return len(digits.rstrip("0")) <= 2 or number % 3600 == 0 or binary


def _is_called_error(token: re.Match[str]) -> bool:
    return bool(_CALLED_ERROR.search(before(token, 44)) or _EXPLAINED.match(token.string, token.end()))
