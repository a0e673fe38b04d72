"""Secrets that only a word such as "password", "PIN" or "token" gives away."""

import re
from collections.abc import Iterator
from itertools import pairwise

from kenner.privacy import lexicon
from kenner.privacy.lists import fold, word_list
from kenner.privacy.prose import before
from kenner.privacy.spans import PLACEHOLDER, Span

_LABEL = re.compile(
    r"(?=[abcdegklmoprstvz2])(?:(?P<password>pass(?:word|wort|phrase|code)|passwd|kennwort|geheimwort|security answer"
    r"|(?:memorable|secret|code) ?word|(?:seed|recovery) phrase|(?<![a-z])(?:pwd?|(?<!s )pass(?=[\"']? ?[:=])))"
    r"|(?P<pin>(?<![a-z])(?:pin|puk|tan|otp|cv[vc]2?)(?:[ -]?(?:code|number|nummer))?|geheimzahl|prüfziffer"
    r"|(?:security|verification|recovery|backup|2fa|one-time|access|door|alarm|sms)[ -]codes?"
    r"|(?:sicherheits|bestätigungs|zugangs|einmal)code)"
    r"|(?P<login>credentials|zugangsdaten|(?<![a-z])pass(?= )|(?<![a-z])login(?= is|:))"
    r"|(?P<assigned>secret(?:[ _-]?key)?|(?:api|access|private|signing|licen[cs]e|lizenz)[ _-]?(?:key|schlüssel))"
    r"|token|schlüssel|(?<![a-z])(?:key|sig)|(?:account|access|auth|master|app)key|sess(?:ion)?_?id)(?![^\W_])",
    re.I,
)
_PUBLIC_KEY = re.compile(r"(?:primary|foreign|cache|idempotency|partition|sort|object|ordering|public)[ _-]\Z", re.I)
_QUOTED = r"\"[^\"\n]{1,200}\"|'[^'\n]{1,200}'|`[^`\n]{1,200}`|[„“‘][^“”’\n]{1,200}[“”’]"
_VALUE = re.compile(
    r"(?:[\"'*]{0,2}[ \t]{0,8}(?P<sign>=>|:=|[:=](?![:=])|>(?=[^\s<]{1,200}</))\*{0,2}\s{0,8}"
    r"|(?: (?:for|of|on|from|für|von|vom|zum|zur)(?: [^\s,;!?]{1,60}+){1,4}?)?"
    r"(?:(?P<verb> (?:is|was|are|ist|war|sind|lautet|lauten|lautete|heißt"
    r"|(?:(?:is |was )?(?:changed|set|reset) )?to|auf)"
    r"|['’]s)(?: (?:now|still|currently|just|jetzt|nun|übrigens|aktuell|immer|noch)){0,2}:?|:)\s{1,4}"
    r"|[ ](?:[-–] |\()?)"
    rf"(?:(?P<quoted>{_QUOTED})|(?P<bare>[^\s\"'`]{{1,500}}))",
    re.I,
)
_STAND_IN = re.compile(
    r"\A(?:[$%]\(?\{?[A-Z_]+\}?\)?%?$|\$\{|\$\(|\$[a-z_]+$|\{\{|\{\w*\}$|<|\[.*\]$|[*x•.…_-]+$"
    r"|(?:your|my|dein|ihr)[_ -]|https?://|~?/|\./|[A-Za-z_][\w.]*+[(\[]"
    r"|[A-Za-z_]++(?:\.[A-Za-z_]++)+$|[A-Z]++(?:_[A-Z0-9]++)+$|[a-z]++(?:_[a-z]++)+$|v?\d++(?:\.\d++)+$"
    r"|(?i:sha|aes|rsa|hs|rs|es|md|base|utf|argon|pbkdf|oauth|ed|ipv|x|pkcs|wpa)-?\d++[a-z-]{0,10}$"
    r"|\d{1,4}[+x%]$|\d{1,4}-?(?:[smhdk]|ms|min|[a-zäöü]{3,12})$|\d{4}-\d\d-\d\d|\d\d?:\d\d|2FA$"
    r"|[^\s@]++@[\w.-]{1,80}\.[a-z]{2,24}$)"
)
_DESCRIBES = re.compile(
    r"(?:ed|ing|ly|able|ible|less|ful|ive|where|lich|isch|ig|bar|los|iert)$|^(?:\w{0,6}ge|ver|er|be)\w{1,30}(?:t|en)$"
)
_CLAUSE_END = re.compile(r"[ \t]{0,4}(?:$|[\n\r,;.!)&]|(?:and|but|und|aber|if|falls|btw|please|bitte|can|could)\b)")
_PHRASE = re.compile(r"[a-z]{3,12}+(?: [a-z]{3,12}+){3,23}(?=[.,;\n]|\Z)")
_PIN = re.compile(
    r"(?:\d{2,4}(?:[ -]\d{2,4}){1,3}(?!/)|\d{3,12}|(?=[A-Za-z-]{0,20}\d)[A-Za-z0-9]{4,8}(?:-[A-Za-z0-9]{4,8}){0,5})"
    r"(?![.-]?\w)"
)
_REST_OF_SENTENCE = re.compile(r"(?:[,:]? (?!\[(?:secret|card|iban)\])[^\s]{1,80}+(?<![.?])){0,5},?(?: [^\s]{1,80}+)?")
_NAMED_AFTERWARDS = re.compile(
    r"(?<!\S)(\S{6,60}+) (?:is|was|as|ist|war|als) (?:my|our|the|mein|unser|das)(?: \w{1,20})? \Z"
)
_WORD = re.compile(r"\S+")
_MADE_UP = re.compile(r"(?=.{0,40}[a-zäöü]{2})(?=.{0,40}(?:\d|\w[@#$%^&*!+]\w))[^\s=/:()]{6,40}")
_NAMES_SOMETHING_ELSE = re.compile(
    r"\b(?:for|für|on|in|user(?:name)?|benutzer(?:name)?|account|konto|error|fehler|code|order|id)[: ]{1,2}\Z", re.I
)


def find_labelled(text: str) -> Iterator[Span]:
    for label in _LABEL.finditer(text):
        if not label["login"] and (span := _value_of(label)):
            yield span
        if label["password"] or label["login"]:
            yield from _made_up_words_near(label)


def is_value(value: str) -> bool:
    """Not a variable, a blank to fill in, or something said about a secret."""
    stands_in = _STAND_IN.match(value[:500]) or PLACEHOLDER.search(value)
    return not stands_in and fold(value) not in word_list("not_secrets") and fold(value) not in lexicon.FUNCTIONAL


def is_key(value: str, shortest: int = 8) -> bool:
    mixed = re.search(r"\d", value) and (re.search(r"[A-Za-z]", value) or len(value) >= 12)
    grouped = re.fullmatch(r"[A-Z]{4,6}(?:-[A-Z]{4,6}){3,7}", value)
    return (
        len(value) >= shortest and " " not in value and bool(mixed or grouped or is_random(value)) and is_value(value)
    )


def is_random(value: str) -> bool:
    """Changes between capitals, small letters and digits more often than any name in code does."""
    classes = ["A" if c.isupper() else "a" if c.islower() else "0" for c in value if c.isalnum()]
    changes = sum(first != second and first + second != "Aa" for first, second in pairwise(classes))
    return len(classes) >= 12 and {"A", "a"} <= set(classes) and changes >= 0.3 * len(classes)


def _value_of(label: re.Match[str]) -> Span | None:
    """What follows the label, unless it is only something said about the secret."""
    text = label.string
    said = _VALUE.match(text, label.end())
    if not said or PLACEHOLDER.search(said["quoted"] or said["bare"]):
        return None
    start = said.start("quoted") + 1 if said["quoted"] else said.start("bare")
    value = said["quoted"][1:-1] if said["quoted"] else _trimmed(said["bare"])
    announced = bool(said["sign"] or said["verb"])
    if announced and (whole := _passphrase(text, start) if label["password"] else None):
        return Span(*whole.span(), "secret")
    if label["pin"]:
        pin = _PIN.match(text, start)
        secret = pin and (pin[0][0].isdigit() or announced or "-" in pin[0]) and is_value(pin[0])
        return Span(*pin.span(), "secret") if pin and secret else None
    if label["password"]:
        found = _is_password(value, said, ends_clause=bool(_CLAUSE_END.match(text, start + len(value))))
    elif label["assigned"] and said["sign"] == "=" and len(value) >= 8:
        found = is_value(value) and not lexicon.is_plain(fold(value))
    else:
        found = is_key(value, shortest=6 if announced else 12) and not _PUBLIC_KEY.search(before(label))
    return Span(start, start + len(value), "secret") if found else None


def _made_up_words_near(label: re.Match[str]) -> Iterator[Span]:
    """Zebra99 needs no "is" before it: "login is bob / Zebra99", "Zebra99 is my password"."""
    text = label.string
    rest = _REST_OF_SENTENCE.match(text, label.end())
    places = [word.span() for word in _WORD.finditer(text, *rest.span())] if rest else []
    if named := _NAMED_AFTERWARDS.search(text, max(label.start() - 90, 0), label.start()):
        places.append(named.span(1))
    for start, end in places:
        value = _trimmed(text[start:end])
        made_up = _MADE_UP.fullmatch(value) and is_value(value) and not lexicon.is_technical(fold(value))
        if made_up and not _NAMES_SOMETHING_ELSE.search(text[max(start - 16, 0) : start]):
            yield Span(start, start + len(value), "secret")


def _passphrase(text: str, start: int) -> re.Match[str] | None:
    """Four words or more that are no sentence, having none of the small words that one needs."""
    phrase = _PHRASE.match(text, start)
    words = phrase[0].split() if phrase else []
    described = [word in word_list("not_secrets") or bool(_DESCRIBES.search(word)) for word in words]
    is_sentence = not words or described[0] or sum(described) > len(words) / 4 or lexicon.FUNCTIONAL & set(words)
    return None if is_sentence else phrase


def _trimmed(value: str) -> str:
    """Without the sentence's punctuation, a closing tag, or the next field of a query or connection string."""
    return re.split(r"[;&,](?=[A-Za-z_]{2,30}=)|</", value)[0].rstrip(".,;:)?}")


def _is_password(value: str, said: re.Match[str], ends_clause: bool) -> bool:
    word = value.rstrip("!")
    if len(word) < 3 or not is_value(word):
        return False
    announced = bool(said["sign"] or said["verb"])
    if said["quoted"] and announced:
        return not any(part in word_list("not_secrets") or part in lexicon.FUNCTIONAL for part in fold(word).split())
    if re.search(r"\d|[a-z][A-Z]|\w[@#$%^&*!+]", word):
        return len(word) >= (4 if announced else 6) and (announced or not word.isalpha())
    if said[0].startswith(("=", ">")):
        return True
    plain = bool(re.fullmatch(r"[^\W_][\w-]*", word)) and (word.count("-") > 1 or not _DESCRIBES.search(word.lower()))
    return announced and plain and ends_clause and len(word) >= 5 and not lexicon.is_generic(fold(word))
