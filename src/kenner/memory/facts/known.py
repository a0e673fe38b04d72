"""The facts that a bank holds, as statements to compare a new one with."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from kenner.encoders.local import Encoders
from kenner.meaning.statements import Statement, statements
from kenner.memory.bank import Bank
from kenner.memory.entries import Entry
from kenner.privacy.lexicon import is_everywhere
from kenner.text.dates import mentions
from kenner.text.language import detect, phrase
from kenner.text.terms import terms

_BY_MEANING, _BY_KEYWORD, _LEAST_COSINE = 3, 3, 0.1
_STILL_IN_MIND = timedelta(hours=12)


@dataclass(frozen=True, eq=False)
class Known:
    entry: Entry
    statement: Statement
    latest: bool
    """It was said just now, so "it" and "I meant" point here."""


def nearest(bank: Bank, said: Statement) -> list[Entry]:
    """A fixed number of facts, and the one that was learned last. So the cost does not grow with the bank."""
    if (size := bank.size()) <= _BY_MEANING + _BY_KEYWORD + 1:
        return [one for one in bank.entries() if one.source == "said"] if size else []
    by_meaning = [n for n, cosine in bank.nearest(said.words.vector, 4 * _BY_MEANING).items() if cosine > _LEAST_COSINE]
    groups = (by_meaning, [*bank.matching(said.text, 4 * _BY_KEYWORD)], bank.newest(4))
    entries = bank.by_id({n for group in groups for n in group})
    facts = {n for n, entry in entries.items() if entry.source == "said" and entry.status == "active"}
    best = (
        [n for n in group if n in facts][:most]
        for group, most in zip(groups, (_BY_MEANING, _BY_KEYWORD, 1), strict=True)
    )
    return [entries[n] for n in sorted({n for group in best for n in group})]


def key_terms(entry: Entry) -> set[str]:
    """The terms by which a fact is recognised in other words: those of its values."""
    uncommon = " ".join(word for word in entry.text.split() if not is_everywhere(word.casefold()))
    return set(terms(" ".join(entry.attrs.get("values", ()))) or terms(uncommon) or terms(entry.text))


class Reader:
    """Reads entries as statements, each once. That is slow: `read` them outside a transaction."""

    def __init__(self, encoders: Encoders) -> None:
        self._encoders = encoders
        self._read: dict[str, Statement] = {}

    def read(self, entries: Iterable[Entry]) -> None:
        fresh = {one.text: one.text[: one.attrs.get("undated")] for one in entries if one.text not in self._read}
        self._read.update(zip(fresh, statements(self._encoders, [*fresh.values()]), strict=True))

    def known(self, entries: Sequence[Entry], at: datetime) -> list[Known]:
        self.read(entries)
        last = max((one.said_at for one in entries), default=at)
        return [Known(one, self._read[one.text], one.said_at == last and at - last < _STILL_IN_MIND) for one in entries]

    def worded(self, said: Statement, at: datetime) -> tuple[str, dict[str, Any]]:
        """An entry's text and attributes. "Since yesterday" stays true only with the day on which it was said."""
        text = said.text.rstrip(" .,;:!?-–—…") or said.text
        text = text[0].upper() + text[1:] if said.words.written[0].replace("'", "").islower() else text
        attrs: dict[str, Any] = {"values": [said.said(run) for run in said.runs("value")]}
        language = detect(text)
        if said.runs("when") or any(one.relative for one in mentions(text, at.date(), language)):
            attrs["undated"] = len(text)
            text = phrase(language, "memory.dated", text=text, day=str(at.date()))
        self._read[text] = said
        return text, attrs
