"""Runs the encoders and the classifiers over notes, in batches and each once."""

import json
from collections.abc import Iterable, MutableMapping, Sequence

from kenner.encoders.floats import Floats
from kenner.encoders.local import Encoders
from kenner.notes.comparing import Comparer, Wording
from kenner.notes.events import Event, Relation, Verdict, number_of
from kenner.notes.judge import SPACE, verdicts
from kenner.notes.markdown import Note
from kenner.notes.topics import Topics


def key_of(note: Event) -> int:
    """A verdict depends on the headings too."""
    return number_of(json.dumps([note.text, note.context, note.logged]))


class Readings:
    """All is kept under numbers, so that it can be stored and shared without the notes' text."""

    def __init__(self, encoders: Encoders, topics: Topics) -> None:
        self._encoders, self._topics = encoders, topics
        self.comparer = Comparer(encoders)
        self.vectors: MutableMapping[int, Floats] = {}
        self.verdicts: MutableMapping[int, Verdict] = {}
        self.relations: MutableMapping[tuple[int, int], Relation] = {}

    def embed(self, texts: Iterable[str]) -> None:
        if fresh := {number: text for text in texts if (number := number_of(text)) not in self.vectors}:
            self.vectors.update(zip(fresh, self._encoders.embed([*fresh.values()], SPACE), strict=True))

    def judge(self, notes: Sequence[Event]) -> None:
        if fresh := {key: note for note in notes if (key := key_of(note)) not in self.verdicts}:
            self.embed(one.text for one in fresh.values())
            read = [
                Note(one.body or one.text, tuple(one.context), when=one.when, logged=one.logged)
                for one in fresh.values()
            ]
            found = verdicts(self._encoders, read, [self.vector(one.text) for one in fresh.values()])
            self.verdicts.update(zip(fresh, found, strict=True))

    def verdict(self, note: Event) -> Verdict:
        self.judge([note])
        return self.verdicts[key_of(note)]

    def vector(self, text: str) -> Floats:
        self.embed([text])
        return self.vectors[number_of(text)]

    def relation(self, old: Wording, new: Wording) -> Relation:
        if (pair := (number_of(old.text), number_of(new.text))) not in self.relations:
            self.relations[pair] = self.comparer.relation(old, new)
        return self.relations[pair]

    def topic(self, note: Event) -> str | None:
        return self._topics.of(note.text, note.context, self.vector(note.text)) if self._topics.names else None
