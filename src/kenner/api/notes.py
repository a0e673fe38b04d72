"""Coding agents' notes, for staff."""

from typing import Annotated

from fastapi import APIRouter, Query

from kenner.api.access import AsStaff, Paged, SerialId, Wired
from kenner.db.paging import Page
from kenner.memory.entries import Status
from kenner.memory.ledger import Record
from kenner.notes.lessons import Lesson
from kenner.notes.notebook import Topic
from kenner.notes.recorder import AgentStatus

router = APIRouter(prefix="/api/notes", tags=["Notes"])


@router.get("")
def list_notes(
    user: AsStaff,
    services: Wired,
    paging: Paged,
    topic: Annotated[str | None, Query(max_length=255)] = None,
    status: Status = "active",
) -> Page[Lesson]:
    """Newest first."""
    return services.notes.page(topic, paging, status)


@router.get("/topics")
def list_note_topics(user: AsStaff, services: Wired) -> Page[Topic]:
    return Page(services.notes.topics())


@router.get("/statuses")
def list_agent_statuses(user: AsStaff, services: Wired) -> Page[AgentStatus]:
    """What each agent last said it is doing."""
    return Page(services.notes.statuses())


@router.get("/decisions")
def list_note_decisions(user: AsStaff, services: Wired, paging: Paged, note_id: int | None = None) -> Page[Record]:
    """What became of each note, and why. Newest first."""
    return services.notes.decisions(paging, note_id)


@router.post("/decisions/{decision_id}/undo", status_code=204)
def undo_note_decision(decision_id: SerialId, user: AsStaff, services: Wired) -> None:
    """A note that was dropped, or merged into another, is then kept as it was recorded."""
    services.notes.undo(decision_id, user.name or user.id)


@router.post("/{note_id}/retire")
def retire_note(note_id: SerialId, user: AsStaff, services: Wired) -> Lesson:
    return services.notes.retire(note_id, user.name or user.id)


@router.post("/{note_id}/restore")
def restore_note(note_id: SerialId, user: AsStaff, services: Wired) -> Lesson:
    return services.notes.restore(note_id, user.name or user.id)
