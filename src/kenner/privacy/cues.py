"""Names that the words around them give away, in any case and with no model."""

import re
from collections.abc import Iterator

from kenner.privacy import lexicon
from kenner.privacy.lists import fold, word_list
from kenner.privacy.prose import after, before, in_code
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
_STARTS_CLAUSE = re.compile(
    r"(?:^|[\n.!?,;:(] ?|\b(?:but|when|so|because|if|since|then|after|that|aber|weil) )\Z", re.I
)
_ENDS_PHRASE = re.compile(r" ?(?:$|[\n\r,.!?;:)])| (?:to|and|in|at|on|about|as|know|too|here|und|hier)\b")
_NEXT_WORD = re.compile(r"[ -](\w+)")
_USED = re.compile(
    r"\b(?:install(?:ing|ed)?|us(?:e|es|ing)|upgraded?|version of|built (?:on|with)|powered by) \Z", re.I
)
_DESCRIBED = re.compile(
    r" (?:v?\d{1,3}\.\d|supports|provides|is (?:licensed|written in|built|installed)"
    r"|is an? (?:[\w-]{1,20} ){0,4}(?:library|tool|framework|package|plugin|module|extension|collection)\b)"
)
_EVERYBODY = ("folks", "sir", "madam", "zusammen", "leute", "allerseits")
_SHORTENED = ("mr", "mrs", "ms", "mx", "dr", "prof", "hr", "fr")
_MONTHS = ("april", "may", "june", "august", "jan", "mai")
_FORM = re.compile(
    r"(?:,? )(?:Inc|LLC|LLP|Ltd|Limited|PLC|plc|Corp|Corporation|(?i:gmbh)|AG|KG|UG|OHG|GbR|e\.V|B\.V|S\.A|Pty)\b"
)
_COMPANY = re.compile(
    rf"(?<![\w-])(?:[A-ZÄÖÜ][\w'’-]{{0,40}}+(?: &| und)? ){{0,3}}[A-ZÄÖÜ][\w'’-]{{0,40}}+(?:{_FORM.pattern})"
)


def find_cued(text: str) -> Iterator[Span]:
    yield from _companies(text)
    words = list(lexicon.WORD.finditer(text))
    for n, word in enumerate(words):
        if _is_cued(word, fold(words[n - 1][0]) if n and _next_to(words[n - 1], word) else ""):
            yield Span(*word.span(), "name")


def continues_name(word: re.Match[str], german: bool, follows: str) -> bool:
    """Could this word, which stands next to a name, be a part of it? `follows` is the name's word before it, if any."""
    folded, capital = fold(word[0]), word[0].istitle()
    if not folded.isalpha() or folded in word_list("titles", "people") or in_code(word):
        return False
    if folded in lexicon.FUNCTIONAL:
        return False
    if not lexicon.is_plain(folded):
        return capital or word[0].islower()
    if (
        german
        and capital
        and not (lexicon.is_german(folded) or (lexicon.is_technical(folded) and lexicon.is_listed(folded)))
    ):
        return folded not in word_list("everyday")
    if not follows:
        return (lexicon.is_wordy_name(folded) and capital) or word[0] == "van"
    if capital:
        surname = fold(follows) in word_list("derived/given_names") and not lexicon.is_generic(folded)
        return (
            surname
            or lexicon.is_name(folded)
            or not (lexicon.is_generic(folded) or (german and lexicon.is_listed(folded) and not _is_last(word)))
        )
    return folded in word_list("derived/family_names") and not lexicon.is_generic(folded) and _is_last(word)


def is_particle(typed: str) -> bool:
    """Stands inside a name, as "van" or an initial does."""
    return typed in word_list("particles") or (len(typed) == 1 and typed.isalpha() and typed != "I")


def _is_last(word: re.Match[str]) -> bool:
    return bool(_ENDS_PHRASE.match(word.string, word.end()) or _DOES.match(word.string, word.end()))


def names_software(word: re.Match[str]) -> bool:
    """As in "the Travis plugin", "install Jade" and "Mako is a template library"."""
    following = _NEXT_WORD.match(after(word))
    if following and fold(following[1]) in word_list("software"):
        return True
    return bool(_USED.search(before(word)) or _DESCRIBED.match(after(word, 70)))


def _next_to(first: re.Match[str], second: re.Match[str]) -> bool:
    gap = first.string[first.end() : second.start()]
    return gap in (" ", ", ", " (") or (gap in (". ", " . ") and fold(first[0]) in _SHORTENED)


def _is_cued(word: re.Match[str], previous: str) -> bool:
    folded, text = fold(word[0]), word.string
    lead = before(word)
    if not folded.isalpha() or len(folded) < 2 or in_code(word) or folded in word_list("titles", "people"):
        return False
    strange, wordy = not lexicon.is_plain(folded), lexicon.is_wordy_name(folded)
    could_be = strange or wordy or (lexicon.is_name(folded) and folded not in lexicon.FUNCTIONAL)
    ends = bool(_ENDS_PHRASE.match(text, word.end()))
    if _INTRODUCED.search(lead):
        return could_be or word[0].istitle()
    if previous in word_list("titles") and not re.search(r"\d ?ms\W{1,3}\Z|\bmiss \Z|\bMS \Z", lead):
        return (could_be or (word[0].istitle() and folded not in lexicon.FUNCTIONAL)) and not lexicon.is_technical(
            folded
        )
    if word[0].istitle() and ends and _QUOTED.search(lead):
        return not lexicon.is_generic(folded) and folded not in word_list("everyday")
    if word[0].istitle() and _is_unusual(folded) and _is_announced(word, previous, ends):
        return True
    if not could_be or (re.search(r"\b(?:the|an?) \Z", lead, re.I) and not strange):
        return False
    if previous in word_list("people") or _ADDRESSED.search(lead) or (_SIGNED.search(lead) and ends):
        modal = folded in ("will", "may") and not word[0].istitle()
        return strange or (wordy and not modal) or (word[0].istitle() and not lexicon.is_generic(folded) and ends)
    return _acts_like_a_person(word, lead) if wordy else _is_plain_name(word, folded)


def _is_announced(word: re.Match[str], previous: str, ends: bool) -> bool:
    """After a word for a person, a greeting, or the dash of a signature."""
    if previous in word_list("people"):
        return before(word, 2)[0] != "," and not lexicon.is_technical(fold(word[0]))
    greeted = _GREETED.search(before(word))
    return greeted is not None and ends and (greeted[0][0].isalpha() or not after(word).strip())


def _is_unusual(folded: str) -> bool:
    usual = folded in word_list("everyday", "generic", "not_secrets") or folded in lexicon.FUNCTIONAL
    return not (usual or lexicon.is_everywhere(folded) or lexicon.is_routine(folded) or folded in _EVERYBODY)


def _is_plain_name(word: re.Match[str], folded: str) -> bool:
    return len(folded) > 3 and lexicon.is_given_name(folded) and not word[0].isupper() and not names_software(word)


def _acts_like_a_person(word: re.Match[str], lead: str) -> bool:
    """ "ask mark to" and "rose said", but not "to mark it" or "the bill is"."""
    folded, text = fold(word[0]), word.string
    if folded in _MONTHS or folded in ("will", "max", "page", "ruby", "summer", "autumn", "chip", "dot", "art", "bill"):
        speaks = re.match(
            r"['’]s\b| (?:said|says|told|tried|asked|sagt|meint|and i)\b", text[word.end() : word.end() + 8]
        )
        asked = re.search(r"\b(?:ask|asked|tell|told|ping|frag) \Z", lead, re.I)
        return bool(asked or (speaks and (_DONE_TO.search(lead) or _STARTS_CLAUSE.search(lead))))
    partner = re.match(r" (?:and|und|&) (\w+)", text[word.end() : word.end() + 30]) or re.search(
        r"(\w+) (?:and|und|&) \Z", lead
    )
    if partner and (lexicon.is_wordy_name(fold(partner[1])) or lexicon.is_given_name(fold(partner[1]))):
        return True
    acts = bool(_DOES.match(text, word.end()))
    if _DONE_TO.search(lead):
        return acts or bool(_ENDS_PHRASE.match(text, word.end()) and not re.search(r"\b(?:to|and) \Z", lead))
    return acts and bool(_STARTS_CLAUSE.search(lead))


def _companies(text: str) -> Iterator[Span]:
    for found in _COMPANY.finditer(text):
        words = lexicon.WORD.finditer(text, *found.span())
        first = next((word for word in words if fold(word[0]) not in lexicon.FUNCTIONAL), None)
        if first and first.end() < found.end():
            yield Span(first.start(), found.end(), "company")
