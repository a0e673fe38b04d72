"""Postal addresses: a street with its number, and the flat, postcode and town around it."""

import re
from collections.abc import Iterator

from kenner.privacy import lexicon
from kenner.privacy.lists import fold, word_list
from kenner.privacy.spans import Span

_TOKEN = re.compile(r"[^\W_]++(?:['’/-][^\W_]++)*+")
_HOUSE_NUMBER = re.compile(r"\d{1,6}[a-zA-Z]?(?:[/-]\d{1,4})?")
_GAP = re.compile(r"[.)]?[ ,#]{0,3}(?:\r?\n[\s,>?*|]{0,6})?\(?")
_LEAD_IN = re.compile(
    r"(?:address(?:es)?|adresse|anschrift|wohn(?:e|t|en|haft)|\b(?:live[sd]?|living|located|reside[sd]?) (?:at|on|in)"
    r"|\b(?:ship|deliver|sen[dt]|move|return|mail)\w{0,3}(?: \w{1,10})? to|\b(?:meet \w{1,4}|office is) at)"
    r"\b[^\d.!?]{0,36}\Z",
    re.I,
)
_ON_ITS_OWN = re.compile(
    r"\b(?:[A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d)\b"  # British and Canadian postcodes
    r"|(?i:\b(?:p\.? ?o\.? ?box|postbox|postfach|apt\.?|apartment|suite|plz|postleitzahl|postcode|(?:zip|postal) code)"
    r"(?: is| ist)?[ :#]{1,3}\d{1,6}[a-z]?\b)"
    r"|(?i:\b(?:(?:PSC|Unit) \d{1,5},? Box \d{1,5}\s{1,3}|US[A-Z]{1,3} \w{1,30}\s{1,3})?[ADF]PO A[AEP] \d{5}\b)"
    r"|(?<=[a-z], )[A-Za-z]{2} \d{5}(?:-\d{4})?\b(?<!(?i:id|no|nr|in|at|to|of|on|is|or|um|so) \d{5})"
)
_FLATS = frozenset(["apt", "apartment", "suite", "unit", "flat", "floor", "box"])
_MOST_PARTS = 12


def find_addresses(text: str) -> Iterator[Span]:
    yield from (Span(*found.span(), "address") for found in _ON_ITS_OWN.finditer(text))
    tokens, done = list(_TOKEN.finditer(text)), 0
    for n, token in enumerate(tokens):
        if n >= done and _HOUSE_NUMBER.fullmatch(token[0]) and not _is_decimal(text, token):
            before, after = _run(text, tokens, n, -1), _run(text, tokens, n, 1)
            if (street := _street(text, token, before, after)) is not None:
                start, rest = street
                yield Span(start, (rest or [token])[-1].end(), "address")
                done = n + len(rest) + 1


def _is_decimal(text: str, token: re.Match[str]) -> bool:
    return bool(re.search(r"\d[.:]\d", text[max(token.start() - 2, 0) : token.end() + 2]))


def _run(text: str, tokens: list[re.Match[str]], n: int, step: int) -> list[re.Match[str]]:
    """The neighbouring tokens that nothing but an address's punctuation divides, nearest first."""
    run: list[re.Match[str]] = []
    while 0 <= n + step < len(tokens) and len(run) < _MOST_PARTS:
        left, right = tokens[min(n, n + step)], tokens[max(n, n + step)]
        gap = text[left.end() : right.start()]
        ends_sentence = "." in gap and len(left[0]) > 3 and "\n" not in gap and not left[0].endswith("str")
        if not _GAP.fullmatch(gap) or ends_sentence or (step < 0 and set(gap) & set(",\n")):
            break
        n += step
        run.append(tokens[n])
    return run


def _street(
    text: str, number: re.Match[str], before: list[re.Match[str]], after: list[re.Match[str]]
) -> tuple[int, list[re.Match[str]]] | None:
    """Where the address around this number starts, and its tokens after the number; None if there is none."""
    leading, rest = _parts(before[:5]), _parts(after)
    start = (leading or [number])[-1].start()
    announced = bool(_LEAD_IN.search(text[max(start - 60, 0) : start]))
    if named := _street_after([token[0] for token in after[:5]], announced or _after_preposition(text, number)):
        return (start if all(t[0].isdigit() for t in leading) else number.start()), after[:named] + _parts(
            after[named:]
        )
    if named := _street_before([token[0] for token in before[:5]], announced):
        start = before[named - 1].start()
        return (before[named].start() if before[named:] and before[named][0].isdigit() else start), rest
    words = [fold(token[0]) for token in (*leading, *rest) if token[0][0].isalpha()]
    foreign = any(not lexicon.is_plain(word) for word in words)
    has_flat = any(fold(token[0]) in ("apt", "suite", "apartment") for token in rest[:-1])
    has_town = any(
        re.fullmatch(r"\d{4,5}", a[0]) and b[0].istitle() for a, b in zip([number, *rest], rest, strict=False)
    )
    if (
        has_flat
        or (announced and len(words) > (0 if foreign else 1))
        or (has_town and leading and rest[1:] and (foreign or len(rest[0][0]) == 5))
    ):
        return start, rest
    return None


def _after_preposition(text: str, number: re.Match[str]) -> bool:
    return text.endswith(" at ", 0, number.start())


def _street_after(words: list[str], announced: bool) -> int:
    """How many words after the number name a street, as in 12 Mill Road."""
    for n, word in enumerate(words):
        capitals = all(other[0].isupper() or other[0].isdigit() for other in words[: n + 1])
        named = not all(_is_usual(fold(other), capitals or announced) for other in words[:n])
        if n and (fold(word) in word_list("streets_after") or (named and fold(word) in word_list("streets_ambiguous"))):
            return n + 1
        if fold(word) in lexicon.FUNCTIONAL and word.islower() and len(word) > 1:
            break
    return 0


def _is_usual(word: str, signalled: bool) -> bool:
    """Too usual to name a street: 2 hard drive. Without capitals or a lead-in, so is a 20 mile walk."""
    if lexicon.is_generic(word):
        return True
    return not signalled and (lexicon.is_everywhere(word) or word in word_list("everyday") or word in ("mile", "miles"))


def _street_before(words: list[str], announced: bool) -> int:
    """How many words before the number name a street, as in Mühlweg 12 or Rue de la Paix 12."""
    folded = [fold(word) for word in words]
    if not folded or folded[0] in word_list("no_streets"):
        return 0
    if folded[0] in word_list("street_endings"):
        return 2 if words[1:] and words[1][0].isupper() and folded[1] not in lexicon.FUNCTIONAL else 0
    if any(folded[0][-n:] in word_list("street_endings") for n in range(3, 10)):
        return 1 if words[0][0].isupper() or not lexicon.is_plain(folded[0]) or "stra" in folded[0] else 0
    for n, word in enumerate(folded):
        if n and word in word_list("streets_before") and not all(map(lexicon.is_generic, folded[:n])):
            return n + 1 if word != "via" or words[n] == "Via" else 0
        strange = words[n].istitle() and not lexicon.is_plain(folded[0])
        if n and word in ("am", "im", "an", "zum", "zur") and (announced or strange):
            return n + 1
        if word in lexicon.FUNCTIONAL and not _links(word):
            break
    return 0


def _links(word: str) -> bool:
    return word in word_list("particles") or word in ("of", "am", "an", "im")


def _parts(tokens: list[re.Match[str]]) -> list[re.Match[str]]:
    """As many of the tokens as could belong to an address."""
    kept = 0
    for n, token in enumerate(tokens):
        word = fold(token[0])
        if _links(word):
            continue
        labels_a_field = token.string[token.end() : token.end() + 1] in (":", "@")
        fits = (
            word[0].isdigit() or word in _FLATS or token[0][0].isupper() or len(word) <= 3 or not lexicon.is_plain(word)
        )
        if not fits or labels_a_field or word in lexicon.FUNCTIONAL or word in word_list("no_streets"):
            break
        kept = kept if token[0].islower() and len(word) <= 3 and word.isalpha() else n + 1
    return tokens[:kept]
