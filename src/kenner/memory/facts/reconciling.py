"""Decides what one statement does to the facts nearest to it. Needs no database."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from kenner.encoders.floats import Floats
from kenner.memory.decisions import Add, Confirm, Decision, Drop, Retire, Supersede
from kenner.memory.entries import Draft, Entry
from kenner.memory.facts.comparison import ends, may_end, relation, remainder, renumbered
from kenner.memory.facts.extraction import Statement
from kenner.memory.facts.statements import Parts, Terms, missing, shared, take_apart
from kenner.memory.facts.vocabulary import words

_NEWER = "a newer value for the same thing"


@dataclass(frozen=True)
class Known:
    entry: Entry
    vector: Floats
    parts: Parts


def parts_of(statement: Statement) -> Parts:
    return take_apart(statement.text, words("endings") if statement.kind == "ended" else frozenset())


def reconcile(statement: Statement, draft: Draft, known: Sequence[Known]) -> list[Decision]:
    new = parts_of(statement)
    if statement.kind == "ended":
        return list(_retract(new, draft, known)) or [Drop("it takes back nothing that is remembered")]
    related = [(relation(old.parts, new, statement.cues, float(old.vector @ draft.vector)), old) for old in known]
    repeated = [old for how, old in related if how == "repeats"]
    replaced = [old for how, old in related if how == "replaces"]
    if statement.only_updates and not replaced:
        return [Drop("it changes nothing that is remembered")]
    if repeated:
        outdated = (old.entry.id for old in replaced if statement.cues.changed and old.entry.said_at <= draft.said_at)
        return [Confirm(repeated[0].entry.id, "said again"), *(Retire(entry_id, _NEWER) for entry_id in outdated)]
    if later := next((old for old in replaced if old.entry.said_at > draft.said_at), None):
        if rest := remainder(new, later.parts.values):
            return reconcile(replace(statement, text=rest), replace(draft, text=rest), known)
        return [Drop("something else was said about this later")]
    if replaced:
        return _replace(statement, new, draft, replaced)
    if detailed := next((old.entry for how, old in related if how == "details"), None):
        fuller = replace(draft, said_at=max(draft.said_at, detailed.said_at))
        return [Supersede((detailed.id,), fuller, "said again, with more detail", inherit=True)]
    return [Add(draft, "a standing preference" if statement.kind == "style" else "a lasting fact that was not known")]


def _retract(retraction: Parts, draft: Draft, known: Sequence[Known]) -> Iterator[Decision]:
    earlier = [old for old in known if old.entry.said_at <= draft.said_at]
    ended = [old for old in earlier if ends(old.parts, retraction)]
    if not ended:
        near = sorted(((float(old.vector @ draft.vector), old) for old in earlier), key=lambda pair: -pair[0])
        ended = [old for cosine, old in near if may_end(old.parts, retraction, cosine)][:1]
    singled_out = [old for old in ended if shared(old.parts.having("subject"), retraction.having("subject"))]
    for old in singled_out or ended:
        yield _trim(old, retraction.terms, draft) or Retire(old.entry.id, "said to be no longer true")


def _replace(statement: Statement, new: Parts, draft: Draft, replaced: Sequence[Known]) -> list[Decision]:
    if len(replaced) == 1 and (text := renumbered(replaced[0].parts, new)):
        return [Supersede((replaced[0].entry.id,), _reworded(replaced[0], text, draft), _NEWER)]
    gone = statement.cues.former | new.values
    trimmed = {old.entry.id: _trim(old, gone, draft) for old in replaced if missing(old.parts.values, gone)}
    whole = tuple(old.entry.id for old in replaced if not trimmed.get(old.entry.id))
    return [*filter(None, trimmed.values()), Supersede(whole, draft, _NEWER)]


def _trim(old: Known, gone: Terms, draft: Draft) -> Supersede | None:
    text = remainder(old.parts, gone)
    return Supersede((old.entry.id,), _reworded(old, text, draft), "a part is no longer true") if text else None


def _reworded(old: Known, text: str, draft: Draft) -> Draft:
    # The old vector is near enough, and no model may run inside the transaction.
    return replace(draft, text=text, vector=old.vector, attrs=old.entry.attrs)
