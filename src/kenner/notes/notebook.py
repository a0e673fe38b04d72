"""The notes that coding agents share: recall, and what staff see and undo."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace

from sqlalchemy import func, select, update

from kenner.db.paging import Page, Paging
from kenner.db.tables.memory import decisions, journal, memories
from kenner.errors import Conflict, InvalidInput, NotFound
from kenner.llm.analyst import Analyst
from kenner.memory.bank import Bank
from kenner.memory.decisions import Add, Retire
from kenner.memory.entries import Status
from kenner.memory.journal import Observation
from kenner.memory.ledger import Ledger, Record, history
from kenner.memory.store import Memory
from kenner.notes.lessons import Lesson
from kenner.notes.markdown import LONGEST_NOTE
from kenner.notes.policy import NotesPolicy
from kenner.notes.recorder import AgentStatus, Recorder, entry_of
from kenner.notes.search import search
from kenner.notes.topics import Topics
from kenner.settings import Settings
from kenner.text.storable import storable


@dataclass(frozen=True)
class Topic:
    name: str
    count: int


class Notebook:
    def __init__(self, memory: Memory, analyst: Analyst | None, settings: Settings) -> None:
        self.memory, self._topics = memory, Topics(settings.topics, memory.encoders)
        self.topic_names = self._topics.names
        self.policy = NotesPolicy(memory, self._topics, analyst)
        self.recorder = Recorder(memory, self._topics)

    def recall(self, query: str, limit: int = 5, topic: str | None = None) -> list[Lesson]:
        if not (query := storable(query.strip()[:LONGEST_NOTE])):
            raise InvalidInput("The query is empty.")
        topic = self._topics.named(topic) if topic else None
        (vector,) = self.memory.embed("topics", [query])
        with self.reading() as bank:
            return [Lesson.of(entry) for entry in search(bank, query, vector, limit, topic)] if bank else []

    def topics(self) -> list[Topic]:
        """The configured ones, then any earlier ones that still hold notes."""
        counts = dict.fromkeys(self.topic_names, 0)
        with self.reading() as bank:
            if bank:
                query = select(memories.c.ref, func.count()).filter_by(bank_id=bank.id, status="active")
                counts.update(iter(bank.conn.execute(query.group_by(memories.c.ref).order_by(memories.c.ref))))
        return [Topic(name, count) for name, count in counts.items()]

    def page(self, topic: str | None, paging: Paging, status: Status = "active") -> Page[Lesson]:
        """The newest first."""
        with self.reading() as bank:
            if bank is None:
                return Page([])
            page = bank.page(paging, *([memories.c.ref == storable(topic)] if topic else []), status=status)
        return Page([Lesson.of(entry) for entry in page.items], page.next)

    def lesson(self, note_id: int) -> Lesson:
        with self.reading() as bank:
            return Lesson.of(entry_of(bank, note_id))

    def statuses(self) -> list[AgentStatus]:
        return self.recorder.statuses()

    def decisions(self, paging: Paging, note_id: int | None = None) -> Page[Record]:
        with self.reading() as bank:
            if note_id is not None:
                entry_of(bank, note_id)
            return history(bank, paging, note_id) if bank else Page([])

    def decisions_about(self, words: str, paging: Paging) -> Page[Record]:
        """Those whose note has all of the words. Each comes with the note as it was recorded, if it was."""
        with self.reading() as bank:
            return history(bank, paging, words=storable(words).split()[:50]) if bank else Page([])

    def restore(self, note_id: int, actor: str) -> Lesson:
        with self.writing() as bank:
            entry_of(bank, note_id)
            return Lesson.of(Ledger(bank, self.policy, actor).restore(note_id))

    def retire(self, note_id: int, actor: str) -> Lesson:
        with self.writing() as bank:
            if entry_of(bank, note_id).status != "active":
                raise Conflict(f"Note {note_id} is not active.")
            Ledger(bank, self.policy, actor).apply(Retire(note_id, "retired by hand"))
            return Lesson.of(bank.entry(note_id))

    def undo(self, decision_id: int, actor: str) -> None:
        """A note that was dropped, or merged into another, is then kept as it was recorded."""
        action, cause = self._decision(decision_id)
        unkept = self.policy.read([cause] if cause and cause.kind == "note" and action != "add" else [])
        with self.writing() as bank:
            ledger = Ledger(bank, self.policy, actor)
            if action == "drop" and unkept:
                change = update(decisions).filter_by(id=decision_id, undone=False).values(undone=True)
                if not bank.conn.execute(change).rowcount:
                    raise Conflict("This decision is already undone.")
            else:
                ledger.undo(decision_id)
            for proposal in unkept:
                kept = ledger.apply(Add(replace(proposal.draft, source="restored"), "kept by hand"))
                ledger.hold_budget(sparing=kept.id if kept else None)

    @contextmanager
    def reading(self) -> Iterator[Bank | None]:
        with self.memory.db.read() as conn:
            yield self.memory.find(conn, "topics")

    @contextmanager
    def writing(self) -> Iterator[Bank]:
        with self.memory.db.write() as conn:
            bank = self.memory.bank(conn, "topics")
            bank.lock()
            yield bank

    def _decision(self, decision_id: int) -> tuple[str, Observation | None]:
        query = select(decisions.c.action, *(journal.c[one.name] for one in fields(Observation))).outerjoin(
            journal, journal.c.id == decisions.c.observation_id
        )
        with self.reading() as bank:
            if bank and 0 < decision_id < 2**53:
                mine = query.where(decisions.c.id == decision_id, decisions.c.bank_id == bank.id)
                if row := bank.conn.execute(mine).first():
                    return row.action, Observation(*row[1:]) if row.id else None
        raise NotFound(f"There is no decision {decision_id}.")
