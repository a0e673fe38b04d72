"""Passwords, keys, tokens, card numbers and IBANs, by pattern alone: cheap enough for every message."""

import re
from collections.abc import Iterator
from itertools import pairwise

from kenner.privacy.banking import find_cards, find_ibans
from kenner.privacy.lists import fold, word_list
from kenner.privacy.spans import PLACEHOLDER, Span, matches, replace
from kenner.text.language import FUNCTION_WORDS

_UNMISTAKABLE = (
    re.compile(r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,6}-----.*?(?:-----END [A-Z0-9 ]{1,50}-----|\Z)", re.S),
    re.compile(r"(?<![\w-])eyJ[\w-]{8,}+\.[\w-]{2,}+\.[\w-]*+"),
    re.compile(r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b|(?<![\w-])(?:AIza|ya29\.|GOCSPX-|SG\.)(?=[\w.-]{0,60}\d)[\w.-]{25,}+"),
    re.compile(
        r"(?<![\w-])(?:(?:sk|rk)_(?:live|test)_|sk-|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|whsec_|gsk_|hf_"
        r"|npm_|pypi-|shp(?:at|ss|ca)_|do[opr]_v1_|sk_|hvs\.)(?=[\w-]{0,60}(?:\d|[a-z][A-Z]))[\w-]{10,}+"
    ),
    re.compile(r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/(?P<value>[\w/-]{20,}+)"),
)
_IN_ADDRESS = re.compile(r"://[^\s:/@]{0,100}+:(?P<value>[^\s/]{1,200})@(?=[\w\[])")
_ON_COMMAND_LINE = re.compile(
    r"(?:\s(?:-u|--user)[ =][\"']?[\w.@-]{1,80}+:(?!\d+\b)|\b(?:mysql|mysqldump|mariadb) [^\n]{0,80}?(?<= )-p"
    r"|\bsshpass -p ?|\bidentified by |\s--(?:password|token|secret|api-key) )"
    r"[\"']?(?P<value>[^\s\"'`-][^\s\"'`]{2,199})",
    re.I,
)
_SCHEME = re.compile(r"\b(?:Bearer|Basic) (?P<value>[\w.~+/=-]{8,}+)", re.I)
_LABEL = re.compile(
    r"(?:(?P<password>pass(?:word|wort|phrase|code)|passwd|kennwort|(?:memorable|secret|code) ?word"
    r"|security answer|geheimwort|(?<![a-z])(?:pwd?|(?<!s )pass(?=[\"']?[ ]?[:=])))"
    r"|(?P<pin>(?<![a-z])(?:pin|puk|tan|otp|cv[vc]2?)(?:[ -]?(?:code|number|nummer))?|geheimzahl|prüfziffer"
    r"|(?:security|verification|recovery|backup|2fa|one-time|access|door)[ -]code"
    r"|(?:sicherheits|bestätigungs|zugangs|einmal)code)"
    r"|secret|token|credentials?|zugangsdaten|schlüssel"
    r"|(?:api|access|secret|private|signing|licen[cs]e|lizenz|account|auth|encryption|master|admin|app)[ _-]?key"
    r"|(?<=\bmy )key|(?<=\bour )key|(?<=\bthe )key|(?<=[?&])(?:key|sig))(?![^\W_])",
    re.I,
)
_QUOTED = r"\"[^\"\n]{1,200}\"|'[^'\n]{1,200}'|`[^`\n]{1,200}`|[„“‘][^“”’\n]{1,200}[“”’]"
_VALUE = re.compile(
    r"(?:[\"'*]{0,2}[ \t]{0,8}(?P<sign>=>|:=|[:=](?![:=]))\*{0,2}\s{0,8}"
    r"|(?: (?:for|of|on|from|für|von|vom|zum|zur)(?: [^\s,;!?]{1,60}+){1,4}?)?"
    r"(?:(?P<verb> (?:is|was|are|ist|war|sind|lautet|lauten|lautete|heißt"
    r"|(?:(?:is |was )?(?:changed|set|reset) )?to|auf)"
    r"|['’]s)(?: (?:now|still|currently|just|jetzt|nun|übrigens|aktuell|immer|noch)){0,2}:?|:)\s{1,4}"
    r"|[ ](?:[-–] |\()?)"
    rf"(?:(?P<quoted>{_QUOTED})|(?P<bare>[^\s\"'`]{{1,500}}))",
    re.I,
)
_STAND_IN = re.compile(
    r"[$%]\(?\{?[A-Z_]+\}?\)?%?$|\$\{|\$\(|\$[a-z_]+$|\{\{|\{\w*\}$|<.*>?$|\[.*\]$|[*x•.…_-]+$"
    r"|(?:your|my|dein|ihr)[_ -]"
    r"|(?:https?://|~?/|\./)|[A-Za-z_][\w.]*[(\[]|[A-Za-z_]+(?:\.[A-Za-z_]+)+$|[A-Z]+(?:_[A-Z0-9]+)+$|[a-z]+(?:_[a-z]+)+$"
    r"|v?\d+(?:\.\d+)+$|(?i:sha|aes|rsa|hs|rs|es|md|base|utf|argon|pbkdf|oauth|ed|ipv|x|pkcs|wpa)-?\d+[a-z-]{0,10}$"
    r"|\d{1,4}[+x%]$|\d{1,4}-?(?:[smhdk]|ms|min|[a-zäöü]{3,12})$|\d{4}-\d\d-\d\d|\d\d?:\d\d|2FA$|\S+@\S+\.[a-z]{2,}$"
)
_WORD_ENDING = re.compile(
    r"(?:ed|ing|ly|able|ible|less|ive|lich|isch|ig|bar|los|iert)$|^(?:\w{0,6}ge|ver|er|be)\w+(?:t|en)$"
)
_CLAUSE_END = re.compile(r"[ \t]{0,4}(?:$|[\n\r,;.!)&]|(?:and|but|und|aber|if|falls|btw|please|bitte)\b)")
_PHRASE = re.compile(r"[a-z]{3,12}(?: [a-z]{3,12}){3,5}(?=[.,;\n]|\Z)")
_LONG_RUN = re.compile(r"(?<![\w+/=.-])[A-Za-z0-9+_-]{32,}+={0,2}(?![\w/])")


def mask_secrets(text: str) -> str:
    """`text` with `[secret]`, `[card]` or `[iban]` in place of each. Masking twice changes nothing more."""
    return replace(text, find_secrets(text))


def has_secret(text: str) -> bool:
    return next(find_secrets(text), None) is not None


def find_secrets(text: str) -> Iterator[Span]:
    for pattern in _UNMISTAKABLE:
        yield from matches(pattern, text, "secret")
    for pattern, test in ((_IN_ADDRESS, _is_value), (_ON_COMMAND_LINE, _is_value), (_SCHEME, _is_key)):
        yield from (span for span in matches(pattern, text, "secret") if test(text[span.start : span.end]))
    yield from (span for span in matches(_LONG_RUN, text, "secret") if _is_random(text[span.start : span.end]))
    yield from filter(None, (_labelled(text, label) for label in _LABEL.finditer(text)))
    yield from find_cards(text)
    yield from find_ibans(text)


def _labelled(text: str, label: re.Match[str]) -> Span | None:
    """The value that follows a word such as "password", unless it is only something said about it."""
    said = _VALUE.match(text, label.end())
    if not said or PLACEHOLDER.search(said["quoted"] or said["bare"]):
        return None
    start = said.start("quoted") + 1 if said["quoted"] else said.start("bare")
    value = said["quoted"][1:-1] if said["quoted"] else _trimmed(said["bare"])
    if label["password"] and (said["sign"] or said["verb"]) and (phrase := _passphrase(text, start)):
        return Span(*phrase.span(), "secret")
    if label["pin"]:
        secret = re.fullmatch(r"\d{3,12}|\d{3,6}[ -]\d{3,6}", value) is not None
    elif label["password"]:
        secret = _is_password(value, said, ends_clause=bool(_CLAUSE_END.match(text, start + len(value))))
    else:
        secret = _is_key(value, shortest=6 if said["sign"] or said["verb"] else 12)
    return Span(start, start + len(value), "secret") if secret else None


def _passphrase(text: str, start: int) -> re.Match[str] | None:
    """Four to six words that are no sentence, having none of the small words that one needs."""
    phrase = _PHRASE.match(text, start)
    words = fold(phrase[0]).split() if phrase else []
    said_of_it = sum(word in word_list("not_secrets") or bool(_WORD_ENDING.search(word)) for word in words)
    return (
        phrase
        if words and said_of_it < 2 and not _WORD_ENDING.search(words[0]) and FUNCTION_WORDS.isdisjoint(words)
        else None
    )


def _trimmed(value: str) -> str:
    """Without the sentence's punctuation, or the next field of a query or connection string."""
    return re.split(r"[;&,](?=[A-Za-z_]{2,30}=)", value)[0].rstrip(".,;:)?}")


def _is_password(value: str, said: re.Match[str], ends_clause: bool) -> bool:
    word = value.rstrip("!")
    if len(word) < 3 or not _is_value(word):
        return False
    announced = bool(said["sign"] or said["verb"])
    if said["quoted"] and announced:
        return not any(part in word_list("not_secrets") | FUNCTION_WORDS for part in word.casefold().split())
    if re.search(r"\d|[a-z][A-Z]|\w[@#$%^&*!+]", word):
        return len(word) >= (4 if announced else 6) and (announced or not word.isalpha())
    if said["sign"] == "=" and said[0].startswith("="):
        return True
    plain = bool(re.fullmatch(r"[^\W_][\w-]*", word)) and (word.count("-") > 1 or not _WORD_ENDING.search(word.lower()))
    return announced and plain and ends_clause and len(word) >= 5


def _is_value(value: str) -> bool:
    lower = value.casefold()
    stands_in = _STAND_IN.match(value) or PLACEHOLDER.search(value)
    return not stands_in and fold(value) not in word_list("not_secrets") and lower not in FUNCTION_WORDS


def _is_key(value: str, shortest: int = 8) -> bool:
    mixed = re.search(r"\d", value) and (re.search(r"[A-Za-z]", value) or len(value) >= 12)
    return len(value) >= shortest and " " not in value and bool(mixed or _is_random(value)) and _is_value(value[:500])


def _is_random(value: str) -> bool:
    """Changes between capitals, small letters and digits more often than any name in code does."""
    classes = ["A" if c.isupper() else "a" if c.islower() else "0" for c in value if c.isalnum()]
    changes = sum(first != second and first + second != "Aa" for first, second in pairwise(classes))
    return len(classes) >= 16 and {"A", "a"} <= set(classes) and changes >= 0.3 * len(classes)
