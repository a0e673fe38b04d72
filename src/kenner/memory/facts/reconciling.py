"""Decides what one statement does to the facts nearest to it. Needs no database and no encoder."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime

import numpy as np

from kenner.encoders.floats import unit
from kenner.meaning.classifier import Chances
from kenner.meaning.relation import relations
from kenner.meaning.statements import Run, Statement
from kenner.meaning.words import bare
from kenner.memory.decisions import Add, Confirm, Decision, Drop, Retire, Supersede
from kenner.memory.entries import Draft
from kenner.memory.facts.extraction import LIKELY, Told
from kenner.memory.facts.known import Known
from kenner.privacy.lexicon import is_given_name, is_plain
from kenner.privacy.lists import fold
from kenner.text.opposites import is_negated

_NEWER, _PARTLY = "a newer value for the same thing", "a part is no longer true"
_NO_SENSE = "it makes no sense alone, and changes nothing that is remembered"
_NOT_UNRELATED, _MEANT, _CLEAR_LEAD = 0.9, 0.4, 0.15
# How likely it must be that a fact is outdated. A correction mostly means what was said last, and a change that is
# announced mostly means something that is known.
_JUST_CORRECTED, _ANNOUNCED, _UNANNOUNCED, _FAR_BACK = 0.15, 0.35, 0.65, 0.8

Drafted = Callable[[Statement], Draft]
Related = Sequence[tuple[Known, Chances]]


def reconcile(told: Told, known: Sequence[Known], drafted: Drafted) -> list[Decision]:
    """`drafted` gives the entry that a wording would become."""
    new, draft = told.statement, drafted(told.statement)
    known = [old for old in known if not _of_somebody_else(old.statement, new)]
    related = list(zip(known, relations([old.statement for old in known], new, "facts"), strict=True))
    repeated = next((old for old, how in _by(related, "same") if _repeats(old.statement, new, how)), None)
    outdated = _outdated(told, [(old, how) for old, how in related if old is not repeated], draft.said_at)
    if later := next((old for old, _ in outdated if old.entry.said_at > draft.said_at), None):
        return [_behind(told, later, drafted)]
    if repeated:
        gone = (old for old, _ in outdated if _named(old.statement, told.former))
        return [Confirm(repeated.entry.id, "said again"), *(_ended(old, told, drafted) for old in gone)]
    if decisions := _superseded(told, outdated, known, drafted) or _detailed(told, related, drafted):
        return decisions
    if told.kind == "update":
        return [Drop("it takes back nothing that is remembered" if new.does["ended"] >= LIKELY else _NO_SENSE)]
    return [Add(draft, "a standing preference" if told.kind == "style" else "a lasting fact that was not known")]


def meant(request: Told, known: Sequence[Known]) -> list[Known]:
    """The facts that a request to forget is about: all whose value it names, or else the likeliest."""
    values = ((old, run) for old in known for run in old.statement.runs("value"))
    if named := [old for old, run in values if old.statement.keys_of(run) <= request.former]:
        return list(dict.fromkeys(named))
    related = zip(known, relations([old.statement for old in known], request.statement, "facts"), strict=True)
    ranked = sorted(((1 - how["unrelated"] - how["beside"], old) for old, how in related), key=lambda pair: -pair[0])
    return [old for n, (chance, old) in enumerate(ranked) if chance >= (_NOT_UNRELATED if n else _MEANT)]


def _by(related: Related, *names: str) -> Related:
    return sorted(related, key=lambda pair: -sum(pair[1][name] for name in names))


def _repeats(old: Statement, new: Statement, how: Chances) -> bool:
    """A number that is new is never a mere repeat, nor is another value in an old one's place."""
    fresh, lost = _only_in(new, old), _only_in(old, new)
    if how["same"] + how["narrower"] < LIKELY or any(key[:1].isdigit() for key in fresh):
        return False
    if _own_names(old, new) and _own_names(new, old):  # the same is said of something else
        return False
    return not fresh or how["same"] >= (_NOT_UNRELATED if lost else max(how["narrower"], LIKELY))


def _of_somebody_else(old: Statement, new: Statement) -> bool:
    """Each opens with another person's name."""
    ours, theirs = (fold(bare(one.words.written[0].removesuffix("'s"))) for one in (old, new))
    return ours != theirs and all(is_given_name(word) and not is_plain(word) for word in (ours, theirs))


def _own_names(one: Statement, other: Statement) -> bool:
    """Whether its topic has a word that is in no dictionary, and that the other lacks."""
    topic = (n for n, word in enumerate(one.words.written) if word in one.topic and not is_plain(fold(bare(word))))
    return any(one.keys[n].isdisjoint(other.all_keys) for n in topic)


def _only_in(one: Statement, other: Statement) -> set[str]:
    """The keys of its values, or else of its topic, that the other has in no form: 3.12 has 3, PostgreSQL Postgres."""
    places = [n for run in one.runs("value") for n in run] or np.flatnonzero(one.weights("other")).tolist()
    theirs = other.all_keys
    own = {key for n in places if one.keys[n].isdisjoint(theirs) for key in one.keys[n]}
    return {key for key in own if not any(it.startswith(key if key.isalpha() else f"{key}.") for it in theirs)}


def _outdated(told: Told, related: Related, at: datetime) -> Related:
    """The likeliest fact that is no longer true, and any other that has a value which is called former."""
    if told.replaces:
        chosen = ((old, how) for old, how in related if old.entry.text in told.replaces)
        return [(old, how) for old, how in chosen if how["unrelated"] < _NOT_UNRELATED]
    found: list[tuple[Known, Chances]] = []
    for old, how in _by(related, "replaces", "opposite"):
        named, chance = bool(_named(old.statement, told.former)), how["replaces"] + how["opposite"]
        chance += (how["same"] + how["narrower"]) * _renumbered(old.statement, told.statement)
        if (named or not found) and chance > how["beside"] and chance >= _needed(told, old, named, at):
            found.append((old, how))
    return found


def _renumbered(old: Statement, new: Statement) -> bool:
    """However alike they are otherwise, each has a number of its own."""
    return all(any(key[:1].isdigit() for key in _only_in(*pair)) for pair in ((old, new), (new, old)))


def _needed(told: Told, old: Known, named: bool, at: datetime) -> float:
    does = told.statement.does
    corrects = does["message corrected"] >= LIKELY
    if named:
        return _ANNOUNCED
    if old.entry.said_at == at and does["corrected"] < LIKELY:
        return 1  # the clauses of one message hold together
    if corrects and old.latest:
        return _JUST_CORRECTED
    if does["added"] >= LIKELY or (does["leans"] + does["hint"] >= LIKELY and not old.latest):
        return _FAR_BACK
    return _ANNOUNCED if corrects or does["message changed"] >= LIKELY or does["ended"] >= LIKELY else _UNANNOUNCED


def _superseded(told: Told, outdated: Related, known: Sequence[Known], drafted: Drafted) -> list[Decision]:
    if not outdated:
        return []
    new, (first, how) = told.statement, outdated[0]
    others = [_ended(old, told, drafted) for old, _ in outdated[1:]]
    denies = how["opposite"] > how["replaces"] and (told.kind == "update" or is_negated(new.text))
    if denies or (told.kind == "update" and not new.runs("value")):
        return [*others, _ended(first, told, drafted)] if how["opposite"] >= _ANNOUNCED else []
    if wording := _reworded(first.statement, told):
        draft = drafted(new) if wording is new else _heir(first, wording, drafted)
        if twin := next((old for old in known if old is not first and old.entry.text == draft.text), None):
            return [*others, Confirm(twin.entry.id, "said again"), Retire(first.entry.id, _NEWER)]
        return [*others, Supersede((first.entry.id,), draft, _NEWER)]
    if _named(first.statement, told.former) and told.kind != "update":
        return [*others, _ended(first, told, drafted), Add(drafted(new), _NEWER)]
    return []


def _detailed(told: Told, related: Related, drafted: Drafted) -> list[Decision]:
    for old, how in _by(related, "narrower")[:1]:
        exchanges = _only_in(old.statement, told.statement) == old.statement.keys_of(*old.statement.runs("value"))
        if how["narrower"] >= (_FAR_BACK if exchanges else _ANNOUNCED) and (wording := _reworded(old.statement, told)):
            draft = _heir(old, wording, drafted)
            fuller = replace(draft, said_at=max(draft.said_at, old.entry.said_at))
            return [Supersede((old.entry.id,), fuller, "said again, with more detail", inherit=True)]
    return []


def _behind(told: Told, later: Known, drafted: Drafted) -> Decision:
    """An old message that is imported late may still know more than the fact that outdates it."""
    fuller = len(told.statement.runs("value")) > len(later.statement.runs("value"))
    if told.kind == "fact" and fuller and (wording := _exchanged(told.statement, later.statement, frozenset())):
        return Supersede((later.entry.id,), replace(drafted(wording), said_at=later.entry.said_at), _NEWER)
    return Drop("something else was said about this later")


def _ended(old: Known, told: Told, drafted: Drafted) -> Decision:
    gone = _named(old.statement, told.former) or _named(old.statement, told.statement.all_keys)
    if len(gone) == 1 and (rest := old.statement.without_value(gone[0])):
        return Supersede((old.entry.id,), _heir(old, rest, drafted), _PARTLY)
    return Retire(old.entry.id, "said to be no longer true")


def _heir(old: Known, wording: Statement, drafted: Drafted) -> Draft:
    draft = drafted(wording)
    return replace(draft, attrs={**draft.attrs, "standing": True}) if old.entry.attrs.get("standing") else draft


def _reworded(old: Statement, told: Told) -> Statement | None:
    """The new sentence, if it stands alone and loses nothing. Else the old one with the new value in it."""
    new = told.statement
    alone = told.kind != "update"
    covers = len(new.runs("value")) >= len(old.runs("value"))
    mentions_the_old = new.runs("former") or _named(old, new.all_keys - new.keys_of(*new.runs("value")))
    if alone and (old.runs("when") or (covers and not mentions_the_old)):
        return new
    # Of a list, one item may be gone, and then the others are still true.
    return _exchanged(old, new, told.former) or (new if alone and (covers or not old.has_a_list) else None)


def _exchanged(old: Statement, new: Statement, former: frozenset[str]) -> Statement | None:
    """None unless it is clear which value is new, and whose place it takes."""
    values = new.runs("value")
    fresh = [run for run in values if not new.keys_of(run) <= old.all_keys]
    places = [run for run in old.runs("value") if all(old.keys_of(run) != new.keys_of(one) for one in values)]
    scores = {(place, value): _fit(old, place, new, value, former) for place in places for value in fresh}
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    if not ranked or any(scores[ranked[0]] - scores[other] < _CLEAR_LEAD for other in ranked[1:]):
        return None
    place, value = ranked[0]
    numbers, brought = _digits(old, place), _digits(new, value)
    if brought == list(value) and numbers != list(place):  # "Node 18", and "22"
        return old.with_value(range(numbers[0], numbers[0] + 1), new, value) if len(numbers) == 1 else None
    # A count takes a count's place, and a second new value would be lost.
    fits = bool(brought) or numbers != list(place)
    return old.with_value(place, new, value) if fits and (len(fresh) == 1 or scores[ranked[0]] >= 1) else None


def _fit(old: Statement, place: Run, new: Statement, value: Run, former: frozenset[str]) -> float:
    """How well a value suits a place: by a shared name, as in a new version, by what is called former, and by kind."""
    ours, theirs = unit(old.words.own[list(place)].sum(axis=0)), unit(new.words.own[list(value)].sum(axis=0))
    signs = (
        (3, not old.keys_of(place).isdisjoint(new.keys_of(value))),
        (1, not old.keys_of(place).isdisjoint(former)),
        (1.5, not old.kinds_of(place).isdisjoint(new.kinds_of(value))),
        (0.3, bool(_digits(old, place)) == bool(_digits(new, value))),
    )
    return float(ours @ theirs) + sum(weight for weight, shown in signs if shown)


def _digits(statement: Statement, run: Run) -> list[int]:
    return [n for n in run if any(key[:1].isdigit() for key in statement.keys[n])]


def _named(old: Statement, keys: frozenset[str]) -> list[Run]:
    return [run for run in old.runs("value") if not old.keys_of(run).isdisjoint(keys)]
