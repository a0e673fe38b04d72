"""Fits which sentences of a ticket are its fix, on the tickets in the languages' folders."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from statistics import fmean

from kenner.encoders.local import Encoders
from kenner.meaning import markup, words
from kenner.meaning.classifier import Classifier, Training
from kenner.meaning.examples import RECIPES, of_tickets
from kenner.solutions.dialogue import Sentence, judged
from kenner.solutions.selection import Selection, samples
from kenner.text.mail import without_opening
from scripts.fit.saving import FOLDS, held_out, save_classifier, save_weights

TRAINING = Training(hidden=48, epochs=14, rate=5e-3, dropout=0.15, hidden_dropout=0.3, least_uses=40)
_SOUND = 0.915  # of the held-out fixes that would be published

Read = tuple[list[Sentence], set[Sentence]]
"""A ticket's sentences, and those of its fix."""


def main(encoders: Encoders) -> None:
    tickets, chance = list(read_unseen(encoders)), random.Random(0)
    forms = [(n, form) for n, (said, _) in enumerate(tickets) for form in (said, *_shorter(said, chance))]
    rows = [(n, one, sample) for n, said in forms for one, sample in samples(said).items()]
    features, labels = [row[2] for row in rows], ["fix" if one.does("in the fix") else "other" for _, one, _ in rows]
    chances: list[list[tuple[Sentence, float]]] = [[] for _ in tickets]
    for (n, one, _), found in zip(rows, held_out(features, labels, [row[0] for row in rows], TRAINING), strict=True):
        if one in tickets[n][0]:
            chances[n].append((one, found["fix"]))
    picks = [(Selection([], some), fix) for some, (_, fix) in zip(chances, tickets, strict=True)]
    staffs = [
        (one.sound, _is_sound(one.fix, fix)) for one, fix in picks if one.fix and all(s.by_staff for s in one.fix)
    ]
    least = next(n / 100 for n in range(100) if fmean(good for sure, good in staffs if sure >= n / 100) >= _SOUND)
    fixed = [_is_sound(one.fix, fix) for one, fix in picks if fix]
    published = sum(good for sure, good in staffs if sure >= least) / len(fixed)
    print(f"{len(tickets)} tickets. Held out, fixes picked whole: {fmean(fixed):.2f}, published whole: {published:.2f}")
    save_classifier("fix", Classifier.fit(features, labels, TRAINING))
    save_weights({"thresholds": {"sound": least}})


def read_unseen(encoders: Encoders) -> Iterator[Read]:
    """Each by classifiers that were fitted without it, which err as they will on a real ticket."""
    tickets = markup.tickets()
    for fold in range(FOLDS):
        seen = [one for n, one in enumerate(tickets) if n % FOLDS != fold]
        fitted = {
            who: Classifier.fit(*of_tickets(who, encoders, seen), RECIPES[who].training)
            for who in ("staff", "customer")
        }
        for ticket in tickets[fold::FOLDS]:
            marked = [(one, text) for one in ticket.sentences if (text := without_opening(one.text).strip())]
            said = judged(
                [(one.by_staff, text) for one, text in marked],
                words.read(encoders, [text for _, text in marked]),
                lambda who, some, fitted=fitted: fitted[who].predict([one.as_a_whole for one in some]),
            )
            wanted = {one: mark for one, (mark, _) in zip(said, marked, strict=True)}
            for one, mark in wanted.items():
                one.chances.update({f"is {mark.label}": 1.0, "in the fix": float(mark.in_the_fix)})
            yield said, {one for one, mark in wanted.items() if mark.in_the_fix}


def _shorter(said: Sequence[Sentence], chance: random.Random) -> Iterator[list[Sentence]]:
    """The ticket without its filler, and as it would have gone had the first answer been right."""
    filler = ("is courtesy", "is aside", "is worked")
    plain = ("in the fix", *filler) if any(one.does("in the fix") and one.by_staff for one in said) else ()
    for kept in (
        [one for one in said if not one.does(*filler[:2]) or chance.random() < 0.3],
        [
            one
            for one in said
            if plain and (one.turn == 0 or (one.does(*plain) and chance.random() < 0.6 + one.does(plain[0])))
        ],
    ):
        turns = accumulate((one.by_staff != after.by_staff for one, after in pairwise(kept)), initial=0)
        yield [replace(one, turn=turn) for one, turn in zip(kept, turns, strict=False)]


def _is_sound(picked: Sequence[Sentence], fix: set[Sentence]) -> bool:
    """It has the fix's steps and no others. A cause or a courtesy more or less does no harm."""
    steps, wanted = ({one for one in some if one.does("is step", "is found")} for some in (picked, fix))
    return steps == wanted and not fix.isdisjoint(picked)
