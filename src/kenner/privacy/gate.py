"""The one way from a ticket to the shared bank."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wordfreq import zipf_frequency

from kenner.encoders.local import Encoders
from kenner.privacy.detectors import scrub


@dataclass(frozen=True)
class Origin:
    known: Sequence[str]
    customer_texts: Sequence[str]
    staff_texts: Sequence[str]


@dataclass(frozen=True)
class Gated:
    problem: str
    solution: str
    wordings: tuple[str, ...]
    doubtful: tuple[str, ...]


def gate(
    problem: str,
    solution: str,
    wordings: Sequence[str],
    origin: Origin,
    public: Callable[[set[str]], set[str]],
    encoders: Encoders,
) -> Gated:
    typed = uncommon_words("\n".join(origin.customer_texts))
    typed -= public(typed)
    problem, solution, *others = scrub([problem, solution, *wordings], encoders, origin.known)
    problem, *others = (
        re.sub(r"\w+", lambda w: "[private]" if w[0].casefold() in typed else w[0], t) for t in (problem, *others)
    )
    return Gated(problem, solution, tuple(others), tuple(sorted(uncommon_words(solution) & typed)))


def uncommon_words(text: str) -> set[str]:
    return {
        w for w in re.findall(r"\w{4,}", text.casefold()) if max(zipf_frequency(w, "en"), zipf_frequency(w, "de")) < 2
    }
