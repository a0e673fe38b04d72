"""Names that the words around them give away, in any case and with no model."""

import re
from collections.abc import Iterator

from kenner.privacy import lexicon
from kenner.privacy.lists import fold, word_list
from kenner.privacy.products import names_software
from kenner.privacy.prose import after, before, in_code, opens_label, starts_clause
from kenner.privacy.spans import Span

_INTRODUCED = re.compile(
    r"(?:\b(?:my|his|her|their|first|last|full|maiden|middle) name(?: is|['’]s|:)|\bsurname(?: is|:)"
    r"|\bcalls? (?:me|him|her)"
    r"|\bunder the name(?: of)?|\b(?:mein|sein|ihr) name ist|\bich hei(?:ß|ss)e|\b(?:vor|nach)name(?: ist|:)"
    r"|\bauf den namen|(?:^|\n)name:) {1,2}\Z",
    re.I,
)
_ADDRESSED = re.compile(
    r"(?:\b(?:hi|hello|hey|dear|hallo|moin|servus|liebe[r]?|morning|morgen|thanks|thank you|danke|sorry|i['’]?m|i am"
    r"|this is|ich bin|hier ist|cc|attn|named)[,:]? )\Z",
    re.I,
)
_GREETED = re.compile(
    r"(?:\b(?:hi|hello|hey|dear|hallo|moin|servus|regards,|cheers,|lg|vg)\s|[\n.!?] ?[-–—~] ?)\Z", re.I
)
_QUOTED = re.compile(r", (?:sagte?|meinte?|betonte?|erklärte?|schreibt|schrieb|says|said) \Z")
_SIGNED = re.compile(
    r"(?:\b(?:regards|cheers|sincerely|best|thanks|thx|gr(?:ü|ue)(?:ß|ss)en?|gru(?:ß|ss)|lg|vg|mfg)[,!.]?\s{1,4}"
    r"|(?:\n|[.!?] )[-–—~]{1,2} ?)\Z",
    re.I,
)
_DONE_TO = re.compile(
    r"\b(?:ask(?:ed)?|tell|told|ping|call(?:ed)?|contact|invited?|add(?:ed)?|remove[d]?|let|have|with|to|from|for|by|and"
    r"|mit|von|für|an|bei|und|frag|laut) \Z",
    re.I,
)
_DOES = re.compile(
    r"['’]s\b| (?:said|says|told|tried|asked|thinks|wants|needs|left|has|had|is|was|did|does|can|cannot|could|gets|got"
    r"|set|sent|ran|and i|from|who|[a-z]{3,12}ed|sagt|meint|hat|ist|kann)\b",
    re.I,
)
_ENDS_PHRASE = re.compile(r" ?(?:$|[\n\r,.!?;:)])| (?:to|and|in|at|on|about|as|know|too|here|und|hier)\b")
_EVERYBODY = ("folks", "sir", "madam", "zusammen", "leute", "allerseits")
_SHORTENED = ("mr", "mrs", "ms", "mx", "dr", "prof", "hr", "fr")
_SELDOM_NAMES = (
    "april", "may", "june", "august", "jan", "mai", "will", "max", "page", "ruby", "summer", "autumn", "chip", "dot",
    "art", "bill",
)  # fmt: skip
_ASKED = re.compile(r"\b(?:ask|asked|tell|told|ping|frag) \Z", re.I)
_SPEAKS = re.compile(r"['’]s\b| (?:said|says|told|tried|asked|sagt|meint|and i)\b")
_NO_TITLE = re.compile(r"\d ?ms\W{1,3}\Z|\bmiss \Z|\b(?:MS|DR|HR|FR) \Z")
_FORM = r",? (?:Inc|LLC|LLP|Ltd|Limited|PLC|plc|Corp|Corporation|(?i:gmbh)|AG|KG|UG|OHG|GbR|e\.V|B\.V|S\.A|Pty)\b"
_COMPANY = re.compile(rf"(?<![\w-])(?:[A-ZÄÖÜ][\w'’-]{{0,40}}+(?: &| und)? ){{0,3}}[A-ZÄÖÜ][\w'’-]{{0,40}}+{_FORM}")


def find_cued(text: str) -> Iterator[Span]:
    yield from _companies(text)
    words = list(lexicon.WORD.finditer(text))
    for n, word in enumerate(words):
        if _is_cued(word, fold(words[n - 1][0]) if n and _next_to(words[n - 1], word) else ""):
            yield Span(*word.span(), "name")


def continues_name(word: re.Match[str], german: bool, follows: str) -> bool:
    """Could this word, which stands next to a name, be a part of it? `follows` is the name's word before it, if any."""
    folded, capital = fold(word[0]), word[0].istitle()
    if not _can_be_name(word) or folded in lexicon.FUNCTIONAL:
        return False
    if not lexicon.is_plain(folded):
        return capital or word[0].islower()
    if german and capital and not lexicon.is_german(folded) and folded not in word_list("technical", "generic"):
        return folded not in word_list("everyday")
    if not follows:
        return (lexicon.is_wordy_name(folded) and capital) or word[0] == "van"
    if lexicon.is_generic(folded):
        return capital and lexicon.is_name(folded)
    if not capital:
        return folded in word_list("derived/family_names") and _is_last(word)
    next_noun = german and lexicon.is_listed(folded) and not _is_last(word)
    return not next_noun or lexicon.is_name(folded) or fold(follows) in word_list("derived/given_names")


def is_particle(typed: str) -> bool:
    """Stands inside a name, as "van" or an initial does."""
    return typed in word_list("particles") or (len(typed) == 1 and typed.isalpha() and typed != "I")


def _is_last(word: re.Match[str]) -> bool:
    return bool(_ENDS_PHRASE.match(word.string, word.end()) or _DOES.match(word.string, word.end()))


def _next_to(first: re.Match[str], second: re.Match[str]) -> bool:
    gap = first.string[first.end() : second.start()]
    return gap in (" ", ", ", " (") or (gap in (". ", " . ") and fold(first[0]) in _SHORTENED)


def _can_be_name(word: re.Match[str]) -> bool:
    folded = fold(word[0])
    return folded.isalpha() and folded not in word_list("titles", "people") and not (in_code(word) or opens_label(word))


def _is_cued(word: re.Match[str], previous: str) -> bool:
    """The surer the cue, the less the word itself need look like a name."""
    if len(word[0]) < 2 or not _can_be_name(word):
        return False
    folded, lead, capital = fold(word[0]), before(word), word[0].istitle()
    strange, wordy = not lexicon.is_plain(folded), lexicon.is_wordy_name(folded)
    could_be = strange or wordy or (lexicon.is_name(folded) and folded not in lexicon.FUNCTIONAL)
    ends = bool(_ENDS_PHRASE.match(word.string, word.end()))
    if _INTRODUCED.search(lead):
        return could_be or capital
    if previous in word_list("titles") and not _NO_TITLE.search(lead):
        return (capital and folded not in lexicon.FUNCTIONAL) or (could_be and not lexicon.is_technical(folded))
    if capital and _is_unusual(folded) and _is_announced(word, previous, ends):
        return True
    if not could_be or (not strange and lead.lower().endswith((" the ", " a ", " an "))):
        return False
    if previous in word_list("people") or _ADDRESSED.search(lead) or (ends and _SIGNED.search(lead)):
        modal = folded in ("will", "may") and not capital
        return strange or (wordy and not modal) or (capital and ends and not lexicon.is_generic(folded))
    return _acts_like_a_person(word) if wordy else _is_plain_name(word, folded)


def _is_announced(word: re.Match[str], previous: str, ends: bool) -> bool:
    """After a word for a person, a quotation, a greeting, or the dash of a signature."""
    if ends and _QUOTED.search(before(word)):
        return True
    if previous in word_list("people"):
        return before(word, 2)[0] != "," and not lexicon.is_technical(fold(word[0]))
    greeted = _GREETED.search(before(word))
    return greeted is not None and ends and (greeted[0][0].isalpha() or not after(word).strip())


def _is_unusual(folded: str) -> bool:
    usual = folded in word_list("everyday", "generic", "not_secrets") or folded in lexicon.FUNCTIONAL
    return not (usual or lexicon.is_everywhere(folded) or lexicon.is_routine(folded) or folded in _EVERYBODY)


def _is_plain_name(word: re.Match[str], folded: str) -> bool:
    return len(folded) > 3 and lexicon.is_given_name(folded) and not word[0].isupper() and not names_software(word)


def _acts_like_a_person(word: re.Match[str]) -> bool:
    """As in "ask mark to" and "rose said", but not "to mark it" or "the bill is"."""
    text, lead = word.string, before(word)
    if fold(word[0]) in _SELDOM_NAMES:
        speaks = _SPEAKS.match(text, word.end()) and (_DONE_TO.search(lead) or starts_clause(word))
        return bool(speaks or _ASKED.search(lead))
    acts = bool(_DOES.match(text, word.end()))
    if _DONE_TO.search(lead):
        return acts or (bool(_ENDS_PHRASE.match(text, word.end())) and not lead.endswith((" to ", " and ")))
    return acts and starts_clause(word)


def _companies(text: str) -> Iterator[Span]:
    for found in _COMPANY.finditer(text):
        words = lexicon.WORD.finditer(text, *found.span())
        first = next((word for word in words if fold(word[0]) not in lexicon.FUNCTIONAL), None)
        if first and first.end() < found.end():
            yield Span(first.start(), found.end(), "company")
