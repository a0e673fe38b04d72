"""Cuts a message into sentences, without its salutation, its signature and the mail that it quotes."""

import re

from kenner.text.sentences import sentences

_LONGEST_MESSAGE, _MOST_SENTENCES = 6000, 30
_LINE = re.compile(r"```.*?(?:```|\Z)[^\n]*|[^\r\n]+", re.DOTALL)  # a fenced block counts as one
_NAME = r"(?:(?:Mrs?|Ms|Dr|Prof)\.? )?(?:(?-i:[A-ZÀ-Þ])[^\s,.!?:;]{0,30}|there|team|all|again|zusammen|\w+(?=,))"
_SALUTATION = re.compile(
    r"(?:hi|hello|hey|hiya|dear|good (?:morning|afternoon|evening|day)|hallo|moin(?: moin)?|servus|grüezi|grüß gott"
    r"|liebe[rs]?|guten (?:tag|morgen|abend)|sehr geehrte[rs]?)\b"
    rf"(?:(?: {_NAME}){{0,4}} ?(?:[,!:]++|\.$|[-–—] |$))?\s*",
    re.I,
)
_FILLER = re.compile(
    r"(?:ok(?:ay)?|alright|all right|right|well|so|sure|great|perfect|ah+a?|oh|hm+|huh|anyway|also|btw|by the way"
    r"|agreed|got it|found it|i see|good news|no problem|no worries|of course|in that case|sorry(?: about that)?"
    r"|apologies|my (?:mistake|bad)|yes|no|ja|nein|gut|alles klar|verstehe|gefunden|stimmt|übrigens|entschuldigung"
    r"|mein fehler|(?:thanks|thank you|danke|vielen dank)(?: (?:for|für) [^,.!:]{1,40}|(?-i: [A-Z]\w{1,20}))?)"
    r"(?:[,:]| [-–—])\s+",
    re.I,
)
_SIGN_OFF = re.compile(
    r"--\s*$|(?:(?:best|kind|warm|many) )?(?:regards|wishes),?$|(?:best|cheers|sincerely|thanks|thank you),$"
    r"|(?:mit )?(?:(?:freundliche|viele|beste|liebe|herzliche|schöne)n? )?(?:grü(?:ß|ss)en?|gru(?:ß|ss)),?$"
    r"|(?:mfg|vg|lg)$|sent from my |on .{5,120} wrote:$|am .{5,120} schrieb .{0,120}:$"
    r"|-{2,} ?(?:original|ursprüngliche)",
    re.I,
)


def trimmed(message: str) -> list[str]:
    lines = [line for line in _LINE.findall(message[:_LONGEST_MESSAGE].strip()) if not line.startswith(">")]
    end = next((n for n, line in enumerate(lines) if n and _SIGN_OFF.match(line.strip())), len(lines))
    found = (_without_opening(sentence) for sentence in sentences("\n".join(lines[:end])))
    return [sentence for sentence in found if any(map(str.isalnum, sentence))][:_MOST_SENTENCES]


def _without_opening(sentence: str) -> str:
    start = 0
    while opening := _SALUTATION.match(sentence, start) or _FILLER.match(sentence, start):
        start = opening.end()
    return _capitalised(sentence[start:]) if start else sentence


def _capitalised(text: str) -> str:
    """Unless it starts with something that must be typed as it is."""
    first = text.partition(" ")[0].rstrip(",:").replace("'", "")
    return text[0].upper() + text[1:] if first.isalpha() and first.islower() else text
