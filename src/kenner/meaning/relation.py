"""How a later statement stands to an earlier one. Their vectors cannot tell: "Node 18" is closest to "Node 22"."""

import math
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import chain, groupby, pairwise
from typing import Literal

import numpy as np

from kenner.encoders.floats import Floats, unit
from kenner.meaning import kinds
from kenner.meaning.classifier import Chances, Sample
from kenner.meaning.statements import Statement
from kenner.meaning.weights import stored
from kenner.meaning.words import bare, small_words
from kenner.text.literals import lacking, literals
from kenner.text.opposites import denied, directions, is_negated

Relation = Literal["same", "narrower", "opposite", "replaces", "beside", "unrelated"]
"""The later one says nothing new; says all of the earlier and more; denies it; gives another value for the same thing;
is of the same kind while both hold; or is about something else."""

MANNERS = ("changed", "added", "corrected")
_OF_THE_MESSAGE = (f"message {name}" for name in (*MANNERS, "ended"))
DOINGS = ("fact", "leans", "hint", "ended", "forget", *MANNERS, *_OF_THE_MESSAGE)

_ROLES = ("value", "former", "other")
_SHORTEST_PREFIX, _CLAUSE_WORDS = 4, 3
_LIKELY, _PROBABLY, _MOSTLY, _SURELY = 0.5, 0.6, 0.75, 0.85


def relations(earlier: Sequence[Statement], later: Statement, of: Literal["facts", "advice"]) -> list[Chances]:
    """For each earlier statement, the probability of each `Relation`. Fixes and notes are advice."""
    return stored(of).predict([sample(one, later) for one in earlier])


def repeats(earlier: Statement, later: Statement, how: Chances) -> bool:
    """Whether advice says the same again, perhaps with more. Never if each has something of its own."""
    if _trade_places(earlier, later) or (says_more(earlier, later) and says_more(later, earlier)):
        return False
    within = earlier.text.rstrip(".") in later.text
    shares = (np.mean([True, *chain.from_iterable(_met(*pair))]) for pair in ((earlier, later), (later, earlier)))
    suspect = any(_opposed(earlier.text, later.text)) or max(shares) < _MOSTLY
    return how["same"] + how["narrower"] + within * how["beside"] >= (_SURELY if suspect else _PROBABLY)


def says_more(one: Statement, other: Statement) -> bool:
    """Whether it has a literal that the other lacks, or a whole clause of which the other has nothing."""
    if any(
        len(literal) < _SHORTEST_PREFIX or literal not in other.text.casefold()
        for literal in lacking(one.text, other.text)
    ):
        return True
    return any(len(clause) >= _CLAUSE_WORDS and not any(clause) for clause in _met(one, other))


def _met(one: Statement, other: Statement) -> list[list[bool]]:
    """For each clause's telling words, whether the other has that word or one much like it."""
    met = np.maximum(_matches(one, other)[1], one.words.own @ other.words.own.T).max(axis=1) >= _LIKELY
    clauses: list[list[bool]] = [[]]
    for word, is_met in zip(one.words.written, met.tolist(), strict=True):
        clauses[-1] += [is_met] if bare(word) and bare(word) not in small_words() else []
        clauses += [[]] if word.endswith(tuple(",;:.")) else []
    return clauses


def _trade_places(earlier: Statement, later: Statement) -> bool:
    """Two words do, and the rest stands: "use A, not B" and "use B, not A"."""
    ours, theirs = ([bare(word) for word in one.words.written] for one in (earlier, later))
    moved = {pair for pair in zip(ours, theirs, strict=False) if pair[0] != pair[1]}
    return len(ours) == len(theirs) and 2 * len(moved) < len(ours) and any(pair[::-1] in moved for pair in moved)


def sample(earlier: Statement, later: Statement) -> Sample:
    equal, alike = _matches(earlier, later)
    near = earlier.words.own @ later.words.own.T
    old, new = ({role: one.weights(role) for role in _ROLES} for one in (earlier, later))
    old["any"], new["any"] = sum(old.values()), sum(new.values())  # type: ignore[assignment]
    features = [float(earlier.words.vector @ later.words.vector), float(earlier.english() @ later.english())]
    features += [*(later.does.get(name, 0.0) for name in DOINGS), *_by_kind(earlier, later)]
    for ours, theirs in (("value", "value"), ("value", "former"), ("value", "any"), ("other", "any"), ("any", "any")):
        features += [_covered(table, old[ours], new[theirs]) for table in (equal, alike, near)]
    for ours, theirs in (("value", "value"), ("value", "any"), ("former", "any"), ("other", "any"), ("any", "any")):
        features += [_covered(table.T, new[ours], old[theirs]) for table in (equal, alike, near)]
    for ours, theirs in (("value", "value"), ("other", "other"), ("value", "former"), ("other", "former")):
        features.append(float(_centre(earlier, old[ours]) @ _centre(later, new[theirs])))
    for weights, table, found in ((old, near, alike), (new, near.T, alike.T)):
        unmatched = 1 - found.max(axis=1)
        features += [math.log1p(weights[role].sum()) for role in _ROLES]
        features += [math.log1p((weights[role] * some).sum()) for role in _ROLES for some in (unmatched, 1 - unmatched)]
        features += [float((weights[role] * unmatched * (1 - table.max(axis=1))).max()) for role in _ROLES]
    lengths = np.array([len(bare(word)) for word in earlier.words.written])  # long words are the telling ones
    features.append(math.log1p((old["other"] * alike.max(axis=1) * lengths).max()))
    features.append(SequenceMatcher(None, _outline(earlier), _outline(later), autojunk=False).ratio())
    features += [*_by_the_letter(earlier, later), *_by_the_letter(later, earlier), *_opposed(earlier.text, later.text)]
    edits, marks = _edits(earlier, later, near)
    return Sample.single([*features, *edits], marks)


def _edits(earlier: Statement, later: Statement, near: Floats) -> tuple[list[float], set[str]]:
    """What turns one wording into the other. To exchange a word changes the sense, and to reorder clauses does not."""
    ours, theirs = ([bare(word) for word in one.words.written] for one in (earlier, later))
    steps = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    changed = [(i, j, k, m) for kind, i, j, k, m in steps if kind != "equal"]
    swaps = [(i, k) for i, j, k, m in changed if j - i == m - k == 1]
    exchanged = [(i, k) for i, k in swaps if ours[i] not in theirs and theirs[k] not in ours]
    telling = [(i, k) for i, k in exchanged if not {ours[i], theirs[k]} <= small_words()]
    gone, new = (
        {word for word, keys in zip(words, one.keys, strict=True) if keys.isdisjoint(other.all_keys)}
        for words, one, other in ((ours, earlier, later), (theirs, later, earlier))
    )
    crossed = _trade_places(earlier, later)
    counts = (changed, swaps, exchanged, telling, gone - small_words(), new - small_words())
    features = [
        *(math.log1p(len(some)) for some in counts),
        float(len(changed) == len(swaps) > 0),
        float(len(changed) == len(telling) > 0),
        float(crossed),
        float(bool(crossed or exchanged or any(_opposed(earlier.text, later.text)))),
        *(len(some - small_words()) / len(words) for some, words in ((gone, ours), (new, theirs))),
        max((1 - float(near[i, k]) for i, k in telling), default=0.0),
    ]
    pairs = (" ".join(pair) for pair in pairwise(["^", *theirs]) if not new.isdisjoint(pair))
    kept = set(theirs) - new - small_words()  # one lives in one place, and is allergic to many things
    return features, {
        f"{sign}{word}" for sign, some in zip("-++=", (gone, new, pairs, kept), strict=True) for word in some
    }


def _matches(earlier: Statement, later: Statement) -> tuple[Floats, Floats]:
    """For each pair of words: whether they are the same, and whether they nearly are (postgres, postgresql)."""
    equal = [[float(not ours.isdisjoint(theirs)) for theirs in later.keys] for ours in earlier.keys]
    ours, theirs = ([bare(word) for word in one.words.written] for one in (earlier, later))
    within = [[float(_holds(one, other) or _holds(other, one)) for other in theirs] for one in ours]
    return np.array(equal, np.float32), np.maximum(equal, within, dtype=np.float32)


def _outline(statement: Statement) -> list[str]:
    """Its words, with one blank for each value."""
    blanked = (
        "" if one["value"] > 0.5 else bare(word)
        for word, one in zip(statement.words.written, statement.roles, strict=True)
    )
    return [word for word, _ in groupby(blanked)]


def _holds(word: str, part: str) -> bool:
    return len(part) >= _SHORTEST_PREFIX and part in word and not part.isdigit()


def _covered(table: Floats, rows: Floats, columns: Floats) -> float:
    """How well the words of one side, by their weights, are met by those of the other."""
    return float(rows @ (table * np.minimum(2 * columns, 1)).max(axis=1) / (rows.sum() + 0.1))


def _centre(statement: Statement, weights: Floats) -> Floats:
    return unit(weights @ statement.words.own) * min(float(weights.sum()), 1)


def _by_kind(earlier: Statement, later: Statement) -> list[float]:
    """Of the values that only one of them has, and of their topics."""
    ours, theirs = (one.kinds(but=other) for one, other in ((earlier, later), (later, earlier)))
    about, about_there = (kinds.of_topic(one.topic) for one in (earlier, later))
    pairs = ((ours, theirs), (ours, about_there), (about, theirs), (about, about_there))
    known = (ours, theirs, about, about_there, ours and theirs and not ours & theirs)
    return [*(float(bool(one & other)) for one, other in pairs), *(float(bool(one)) for one in known)]


def _by_the_letter(one: Statement, other: Statement) -> list[float]:
    ours, theirs = ({key for key in each.all_keys if key[:1].isdigit()} for each in (one, other))
    finer = {number for number in ours if any(number.startswith(f"{coarse}.") for coarse in theirs)}
    named = one.keys_of(*one.runs("value"))
    return [
        float(bool(ours)),
        float(bool(ours - theirs - finer)),
        float(bool(finer)),
        float(bool(named) and named <= other.all_keys),
        min(len(one.runs("value")), 3),
        math.log1p(len(literals(one.text))),
        math.log1p(len(lacking(one.text, other.text))),
        math.log(len(one.keys)),
        float(is_negated(one.text)),
        float(any(len(word) > 1 and word[0].isupper() for run in one.runs("value") for word in one.said(run).split())),
    ]


def _opposed(earlier: str, later: str) -> list[float]:
    ours, theirs = directions(earlier), directions(later)
    turned = any((pair, 1 - side) in theirs - ours for pair, side in ours - theirs)
    return [float(turned), float(bool(denied(earlier, later))), float(bool(denied(later, earlier)))]
