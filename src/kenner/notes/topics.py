"""Which topic a note belongs to: one of those that are configured, or else one that the project's notes suggest."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import PurePosixPath

import numpy as np

from kenner.encoders.floats import Floats, unit
from kenner.encoders.local import Encoders
from kenner.errors import InvalidInput, Misconfigured
from kenner.memory.entries import Entry
from kenner.notes.cues import cue, opens_log_entry
from kenner.notes.events import Event
from kenner.notes.judge import SPACE
from kenner.notes.markdown import names_a_subject, without_asides
from kenner.privacy.lexicon import is_everywhere
from kenner.text.packaged import labelled_lines, packaged
from kenner.text.terms import terms

GENERAL = "general"

_MOST, _LONGEST = 50, 60
_NAMED = 1.5  # in standard deviations: what it adds that a note, or its heading, names the topic
_BROADEST, _CLEAR = "code-quality", 0.5  # where a note goes that is near no topic, as most facts about the code are
# A topic's name is that of its file. Agents read files of these names as their instructions.
_RESERVED = ("memory", "claude", "agents", "gemini", "readme")
_NAME_WORDS, _FEW, _LARGEST_SHARE, _NEAR = 3, 12, 0.25, 0.2
_WORD = re.compile(r"[^\W\d_]{3,30}")


class Topics:
    """`setting` is names between commas, each of which may be followed by a colon and some words about it."""

    def __init__(self, setting: str | None, encoders: Encoders) -> None:
        self._encoders = encoders
        parts = [part.partition(":") for part in (setting or "").split(",") if part.strip()]
        self._about = {_dashed(name): about.strip() for name, _, about in parts}
        self.names = list(self._about)
        fit = all(0 < len(name) <= _LONGEST and name != "memory" for name in self.names)
        if setting and not (fit and 0 < len(self.names) <= _MOST):
            raise Misconfigured(
                f"KENNER_TOPICS must be 1 to {_MOST} names of up to 60 letters, separated by commas, and not 'memory'."
            )

    def named(self, name: str) -> str:
        if self.names and _dashed(name) not in self.names:
            raise InvalidInput(f"There is no such topic. The topics are {', '.join(self.names)}.")
        if not slug(name):
            raise InvalidInput(f"A topic's name has 1 to {_LONGEST} letters, and is not 'memory'.")
        return slug(name)

    def of(self, text: str, context: Sequence[str], vector: Floats) -> str:
        words = set(terms(" ".join([text, *context[-2:]])))
        named = [not words.isdisjoint(terms(f"{name.split('-')[0]} {about}")) for name, about in self._about.items()]
        centres, usual, spread = self._scales
        scores = (centres @ vector - usual) / spread + _NAMED * np.array(named)
        return _BROADEST if scores.max() < _CLEAR and _BROADEST in self.names else self.names[int(np.argmax(scores))]

    @cached_property
    def _scales(self) -> tuple[Floats, Floats, Floats]:
        """Each topic's centre, and how near any note is to it: a name alone is further from all than examples are."""
        texts, groups = labelled_lines(packaged(__package__, "topics"))
        vectors, of_group = self._encoders.embed_examples(texts, SPACE), np.array(groups)
        centres = np.array(
            [
                vectors[of_group == name].mean(axis=0)
                if name in groups and not about
                else self._encoders.embed([f"{name.replace('-', ' ')} {about}"], SPACE)[0]
                for name, about in self._about.items()
            ]
        )
        nearness = vectors @ centres.T
        return centres, nearness.mean(axis=0), nearness.std(axis=0)


def slug(name: str) -> str:
    """Empty where it cannot name a topic's file."""
    return dashed if len(dashed := _dashed(name)) <= _LONGEST and dashed != "memory" else ""


def hints(note: Event) -> list[str]:
    """The names that its file and its headings suggest, the broadest first."""
    stem = " ".join(_WORD.findall(PurePosixPath(note.file or "").stem))
    headings = (without_asides(one) for one in note.context if one not in note.when and not opens_log_entry(one))
    names = (_dashed(cue("heading", "lasting").sub(" ", one)) for one in (stem, *headings) if names_a_subject(one))
    brief = (one for one in names if slug(one) and one.count("-") < _NAME_WORDS and one not in _RESERVED)
    return list(dict.fromkeys(brief))


def arranged(entries: Sequence[Entry], vectors: Mapping[int, Floats]) -> dict[int, str]:
    """A topic for each lesson that was given none: by its file or heading, else by a word that its cluster shares."""
    free = sorted((one for one in entries if "hints" in one.attrs), key=lambda one: one.text)
    if not free:
        return {}
    most, largest = min(max(round(math.sqrt(len(free))), 6), 24), max(_LARGEST_SHARE * len(free), _FEW)
    least = 1 if len(free) < _FEW else 2 if len(free) < 5 * _FEW else 3
    uses = Counter(hint for one in free for hint in one.attrs["hints"])
    by_hint = defaultdict(list)
    for n, one in enumerate(free):
        by_hint[next((hint for hint in one.attrs["hints"] if least <= uses[hint] <= largest), GENERAL)].append(n)
    rest = by_hint.pop(GENERAL, [])
    named = sorted(
        (name for name in by_hint if len(by_hint[name]) >= least), key=lambda name: (-len(by_hint[name]), name)
    )
    groups = {name: by_hint[name] for name in named[: most - math.ceil(most * len(rest) / len(free) / 2)]}
    rest += [n for name in by_hint.keys() - groups.keys() for n in by_hint[name]]
    # All of a project's notes are alike. What sets some apart shows once that is taken out.
    rows = np.array([vectors[one.id] for one in free], np.float32)
    rows = unit(rows - rows.mean(axis=0) + 1e-6)
    for name, members in _clusters({n: free[n].text for n in sorted(rest)}, rows, most - len(groups), largest).items():
        groups[name] = [*groups.get(name, ()), *members]
    topics = {n: name for name, members in groups.items() for n in members}
    if groups:
        nearness = rows @ unit(np.array([rows[members].mean(axis=0) for members in groups.values()])).T
        topics = {n: [*groups][near.argmax()] for n, near in enumerate(nearness) if near.max() >= _NEAR} | topics
    return {one.id: topics.get(n, GENERAL) for n, one in enumerate(free)}


def _clusters(texts: Mapping[int, str], rows: Floats, most: int, largest: float) -> dict[str, list[int]]:
    """One after the other, the word whose notes are most, and most alike."""
    holders, spellings = defaultdict[str, set[int]](set), defaultdict[str, Counter[str]](Counter)
    for n, text in texts.items():
        for word in _WORD.findall(cue("note", "advice").sub(" ", text).lower()):
            for term in () if is_everywhere(word) or word in _RESERVED else terms(word):
                holders[term].add(n)
                spellings[term][word] += 1

    def cohesion(members: set[int]) -> float:
        together = rows[sorted(members)].sum(axis=0)
        return round(float(together @ together) / len(members) - 1, 3) if 1 < len(members) <= largest else 0.0

    found: dict[str, list[int]] = {}
    scores = {term: cohesion(members) for term, members in holders.items()}
    while len(found) < most and scores and scores[best := max(sorted(scores), key=scores.__getitem__)] >= _NEAR:
        found[spellings[best].most_common(1)[0][0]] = taken = sorted(holders[best])
        for term in [term for term in scores if not holders[term].isdisjoint(taken)]:
            holders[term].difference_update(taken)
            scores[term] = cohesion(holders[term])
    return found


def _dashed(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", name.lower()))
