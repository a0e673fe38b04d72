"""A statement with the part that each word plays: its values, the values that it calls former, and its topic."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import groupby, pairwise

import numpy as np

from kenner.encoders.floats import Floats
from kenner.encoders.local import Encoders
from kenner.meaning import kinds, markup
from kenner.meaning.classifier import Chances
from kenner.meaning.examples import classify_sentences, classify_words
from kenner.meaning.words import Words, bare, read, small_words
from kenner.text.language import cues, detect
from kenner.text.literals import in_digits, plain
from kenner.text.terms import terms

Run = range
"""The places of some words in a row."""

_DOUBT = 0.25
_EDGES = re.compile(r"\A([(\"„“«]*)(.*?)([)\"”“».,;:!?]*)\Z", re.DOTALL)


@dataclass(frozen=True, eq=False)
class Statement:
    words: Words
    roles: Sequence[Chances]
    english: Callable[[], Floats]
    """Its vector by the English embedder, which knows more products. Only a comparison needs it."""
    does: Chances = field(default_factory=dict)
    """What its clause and its message do, as far as that is known: see `relation.DOINGS`."""

    @property
    def text(self) -> str:
        return self.words.text

    def weights(self, role: str) -> Floats:
        """A small word tells nothing of the topic."""
        small = [role == "other" and bare(word) in small_words() for word in self.words.written]
        return np.array([0 if idle else one[role] for one, idle in zip(self.roles, small, strict=True)], np.float32)

    @cached_property
    def keys(self) -> list[frozenset[str]]:
        """For each word, the forms by which it is recognised: "v22" and "22", "twelve" and "12", stems and parts."""
        language = detect(self.text)
        spelled = (in_digits(_core(word), language) for word in self.words.written)
        return [frozenset(map(plain, _whole_numbers(terms(word, "en")) or [bare(word)])) for word in spelled]

    @cached_property
    def all_keys(self) -> frozenset[str]:
        return frozenset().union(*self.keys)

    @property
    def has_a_list(self) -> bool:
        return any(
            _joins(self.words.written[one.stop - 1 : other.start]) for one, other in pairwise(self.runs("value"))
        )

    def runs(self, role: str) -> list[Run]:
        """The stretches of words that play `role`. A comma ends one."""
        found: list[Run] = []
        for n, chances in enumerate(self.roles):
            if _role(chances) != role or bare(self.words.written[n]) in cues("list_joiners"):
                continue
            joins = bool(found) and found[-1].stop == n and not self.words.written[n - 1].endswith((",", ";", ":"))
            found.append(range(found.pop().start if joins else n, n + 1))
        return found

    @property
    def topic(self) -> list[str]:
        return [word for word, weight in zip(self.words.written, self.weights("other"), strict=True) if weight > 0.3]

    def kinds_of(self, run: Run) -> set[str]:
        return kinds.of_name(self.words.written[run.start : run.stop])

    def kinds(self, but: "Statement") -> set[str]:
        """Of its values, but for those that the other has too."""
        theirs = but.keys_of(*but.runs("value"))
        own = (run for run in self.runs("value") or self.runs("former") if not self.keys_of(run) <= theirs)
        return {kind for run in own for kind in self.kinds_of(run)}

    def said(self, run: Run) -> str:
        return _core(self.words.part(run.start, run.stop).text)

    def keys_of(self, *runs: Run) -> frozenset[str]:
        return frozenset().union(*(self.keys[n] for run in runs for n in run))

    def part(self, start: int, end: int | None = None) -> "Statement":
        return replace(self, words=self.words.part(start, end), roles=self.roles[start:end])

    def __add__(self, other: "Statement") -> "Statement":
        return replace(self, words=self.words + other.words, roles=[*self.roles, *other.roles])

    def without_asides(self) -> "Statement":
        """Without the words at its edges that only frame it: "oh and by the way", "lol"."""
        written = self.words.written
        framing = [one["aside"] > 0.5 or not bare(word) for word, one in zip(written, self.roles, strict=True)]
        framing[0] |= bare(written[0]) in cues("conjunctions")
        if all(framing):
            return self
        start, end = framing.index(False), len(framing) - framing[::-1].index(False)
        # Half an aside would leave a broken sentence, so one whose end is in doubt stays whole.
        start *= self.roles[start]["aside"] + self.roles[start]["when"] * (start > 1) < _DOUBT
        start, end = start * _frames(written[:start]), end if _frames(written[end:]) else len(written)
        dangling = bare(written[end - 1]) in small_words() and not written[end - 1].endswith(",")
        return self.part(start, None if dangling or self.roles[end - 1]["aside"] >= _DOUBT else end)

    def with_value(self, old: Run, source: "Statement", new: Run) -> "Statement":
        """With the words `new` of `source` in the place of `old`, whose punctuation stays."""
        opening, closing = _edges(self.words.written[old.start])[0], _edges(self.words.written[old.stop - 1])[2]
        value = source.part(new.start, new.stop)
        value = replace(value, words=Words(f"{opening}{source.said(new)}{closing}".split(), value.words.states))
        return self.part(0, old.start) + value + self.part(old.stop)

    def without_value(self, run: Run) -> "Statement | None":
        """None unless that leaves a whole sentence, as it does for an item of a list or a last clause."""
        values, written = self.runs("value"), self.words.written
        place = values.index(run)
        if place and _joins(written[values[place - 1].stop - 1 : run.start]):
            earlier, last = values[place - 1], run.stop == len(written) or place == len(values) - 1
            rest = self.part(0, earlier.stop) + self.part(run.stop)
            ending = written[earlier.stop - 1].rstrip(",") + _edges(written[run.stop - 1])[2]
            if last or written[earlier.stop - 1].endswith(","):
                text = [*written[: earlier.stop - 1], ending, *written[run.stop :]]
                return replace(rest, words=Words(text, rest.words.states))
        if place + 1 < len(values) and _joins(written[run.stop - 1 : values[place + 1].start]):
            article = values[place + 1].start - run.stop > 1
            if run.start and written[run.start - 1].endswith(","):
                kept = self.part(0, run.start) + self.part(run.stop)
                text = [*written[: run.start - 1], written[run.start - 1][:-1], *written[run.stop :]]
                return replace(kept, words=Words(text, kept.words.states))
            if not article or (run.start and bare(written[run.start - 1]) in small_words()):
                return self.part(0, run.start - article) + self.part(values[place + 1].start - article)
        between = written[values[place - 1].stop : run.start] if place else []
        if between and bare(between[0]) in cues("list_joiners") and place == len(values) - 1:  # a clause of its own
            return self.part(0, values[place - 1].stop)
        trailing = between and run.stop == len(written) and all(bare(word) in small_words() for word in between)
        named = trailing and self.kinds_of(run) and self.kinds_of(values[place - 1])  # "Node 18 on Neon"
        return self.part(0, values[place - 1].stop) if named else None


def statement(encoders: Encoders, words: Words, does: Chances | None = None) -> Statement:
    english = cache(lambda: encoders.embed([words.text], "english")[0])
    return Statement(words, classify_words(encoders, "roles", words), english, does or {})


def statements(encoders: Encoders, texts: Sequence[str]) -> list[Statement]:
    pairs = zip(read(encoders, texts), encoders.embed(texts, "english"), strict=True) if texts else ()
    return [Statement(words, classify_words(encoders, "roles", words), english.view) for words, english in pairs]


def advice(encoders: Encoders, texts: Sequence[str]) -> list[Statement]:
    """Fixes or notes, each with the chance that it says that it changes an earlier one."""
    found = statements(encoders, texts)
    pairs = zip(found, classify_sentences(encoders, "reversals", [one.words for one in found]), strict=True)
    return [replace(one, does={"changed": chances["reversal"]}) for one, chances in pairs]


def _frames(written: Sequence[str]) -> bool:
    """Whether these words are made up of asides that the examples have. To cut off any others might garble."""
    words = tuple(filter(None, map(bare, written)))
    reached = [0]
    for end in range(1, len(words) + 1):
        if any(words[start:end] in _asides() for start in reached):
            reached.append(end)
    return reached[-1] == len(words)


@cache
def _asides() -> frozenset[tuple[str, ...]]:
    marked = (zip(one.roles, one.words, strict=True) for message in markup.messages() for one in message)
    runs = (run for clause in marked for role, run in groupby(clause, key=lambda pair: pair[0]) if role == "aside")
    found = (tuple(filter(None, (bare(word) for _, word in run))) for run in runs)
    return frozenset([*found, *((word,) for word in cues("conjunctions"))])


def _role(chances: Chances) -> str:
    if chances["value"] + chances["former"] >= 0.5:
        return "value" if chances["value"] >= chances["former"] else "former"
    return max(("other", "aside", "when"), key=chances.__getitem__)


def _joins(words: Sequence[str]) -> bool:
    """From the last word of one value up to the next value: a comma, or "and" with at most an article after it."""
    between = [bare(word) for word in words[1:]]
    if not between:
        return words[0].endswith(",")
    return between[0] in ("", *cues("list_joiners")) and len(between) <= 2 and between[-1] in ("", *small_words())


def _whole_numbers(found: list[str]) -> list[str]:
    """3.12 shares nothing with 12."""
    return found[:1] if len(found) > 1 and all(plain(part).isdigit() for part in found[1:]) else found


def _edges(word: str) -> tuple[str, ...]:
    found = _EDGES.match(word)
    return found.groups() if found and found[2] else ("", word, "")


def _core(text: str) -> str:
    return _edges(text)[1]
