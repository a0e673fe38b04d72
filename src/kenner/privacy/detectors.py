"""Finds what identifies a person or a company: patterns, cues, the name tagger and known values together."""

import re
from collections.abc import Iterator, Sequence

from kenner.encoders.local import Encoders
from kenner.privacy import lexicon
from kenner.privacy.addresses import find_addresses
from kenner.privacy.cues import continues_name, find_cued, is_particle
from kenner.privacy.identifiers import find_identifiers
from kenner.privacy.known import known_values
from kenner.privacy.lists import fold
from kenner.privacy.network import find_network
from kenner.privacy.secrets import find_secrets
from kenner.privacy.spans import Kind, Span, merge, replace, without_placeholders
from kenner.privacy.tagger import find_tagged
from kenner.text.language import detect


def find(texts: Sequence[str], encoders: Encoders, known: Sequence[str] = ()) -> list[list[Span]]:
    """For each text, what must go: in order and not overlapping."""
    values = known_values(known)
    return [
        merge(text, [*find_patterns(text), *values.find(text), *complete_names(text, [*find_cued(text), *tagged])])
        for text, tagged in zip(texts, find_tagged(texts, encoders), strict=True)
    ]


def scrub(texts: Sequence[str], encoders: Encoders, known: Sequence[str] = ()) -> list[str]:
    """Each text with a placeholder such as `[name]` for all that `find` finds."""
    return [replace(text, spans) for text, spans in zip(texts, find(texts, encoders, known), strict=True)]


def find_patterns(text: str) -> list[Span]:
    """All that has a telling shape."""
    return [*find_secrets(text), *find_network(text), *find_addresses(text), *find_identifiers(text)]


def complete_names(text: str, found: list[Span]) -> Iterator[Span]:
    """The names that were found, their other words, and their other mentions in the text."""
    yield from found
    if not found:
        return
    words = list(lexicon.WORD.finditer(without_placeholders(text)))
    starts = {span.start: span.kind for span in found}
    kinds = {n: starts[word.start()] for n, word in enumerate(words) if word.start() in starts}
    for step in (1, -1):
        _spread(words, kinds, step, german=detect(text) == "de")
    mentioned = {fold(words[n][0]): kind for n, kind in kinds.items() if not is_particle(words[n][0])}
    for n, word in enumerate(words):
        if kind := kinds.get(n) or _mentioned_as(word[0], mentioned):
            yield Span(*word.span(), kind)


def _spread(words: list[re.Match[str]], kinds: dict[int, Kind], step: int, german: bool) -> None:
    """Adds to `kinds` the words that continue a name in one direction, across the particles of Anna von der Au."""
    last = None
    for n in range(len(words))[::step]:
        if last is not None and not _joined(*(words[i] for i in sorted((n, n - step)))):
            last = None
        if n not in kinds and last is not None and is_particle(words[n][0]) and abs(n - last) < 3:
            continue
        follows = words[n - 1][0] if step > 0 and (last == n - 1 or not german) else ""
        if last is not None and (n in kinds or continues_name(words[n], german, follows)):
            kinds.update({i: kinds.get(i, kinds[last]) for i in range(last, n + step, step)})
        last = n if n in kinds else None


def _joined(left: re.Match[str], right: re.Match[str]) -> bool:
    gap = left.string[left.end() : right.start()]
    return gap in (" ", "-", "  ") or (len(left[0]) == 1 and gap in (". ", "'", "’"))


def _mentioned_as(typed: str, mentioned: dict[str, Kind]) -> Kind | None:
    word = fold(typed)
    if len(word) < 3 or (lexicon.is_plain(word) and not typed.istitle()):
        return None
    return mentioned.get(word) or mentioned.get(word.removesuffix("s"))
