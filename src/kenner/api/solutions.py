"""The shared solutions, for staff."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from kenner.api.access import AsStaff, Id, Paged, SerialId, Wired
from kenner.db.paging import Page
from kenner.solutions.decisions import Action, Record
from kenner.solutions.editor import Listing
from kenner.solutions.entries import Status
from kenner.text.storable import Line, Prose

router = APIRouter(prefix="/api/solutions", tags=["Solutions"])

Link = Annotated[Line, Field(pattern=r"^https?://\S+$")]


class NewSolution(BaseModel):
    problem: Prose
    solution: Prose
    url: Link | None = None


class SolutionChanges(BaseModel):
    """What is left out stays as it is."""

    problem: Prose | None = None
    solution: Prose | None = None
    url: Link | None = None


class SearchRequest(BaseModel):
    query: Prose


@router.get("")
def list_solutions(user: AsStaff, services: Wired, paging: Paged, status: Status = "published") -> Page[Listing]:
    return services.solutions.editor.page(paging, status)


@router.post("", status_code=201)
def write_solution(body: NewSolution, user: AsStaff, services: Wired) -> Listing:
    """Published as written, but for secrets."""
    return services.solutions.editor.write(body.problem, body.solution, body.url, user.name or user.id)


@router.post("/search")
def search_solutions(body: SearchRequest, user: AsStaff, services: Wired) -> Page[Listing]:
    """The published solutions that the agent would use, best first; none when unsure."""
    return Page(services.solutions.editor.listed(services.solutions.match(body.query)))


@router.get("/decisions")
def list_solution_decisions(
    user: AsStaff,
    services: Wired,
    paging: Paged,
    action: Action | None = None,
    solution_id: Line | None = None,
    ticket_id: Line | None = None,
) -> Page[Record]:
    """What became of each ticket and solution, and why. Newest first."""
    return services.solutions.editor.decisions(paging, action, solution_id, ticket_id)


@router.post("/decisions/{decision_id}/undo")
def undo_solution_decision(decision_id: SerialId, user: AsStaff, services: Wired) -> Listing:
    """What comes of it waits for review."""
    return services.solutions.editor.undo(decision_id, user.name or user.id)


@router.get("/{solution_id}")
def get_solution(solution_id: Id, user: AsStaff, services: Wired) -> Listing:
    return services.solutions.editor.get(solution_id)


@router.patch("/{solution_id}")
def edit_solution(solution_id: Id, body: SolutionChanges, user: AsStaff, services: Wired) -> Listing:
    changes = {name: value for name, value in body if name in body.model_fields_set and (value or name == "url")}
    return services.solutions.editor.edit(solution_id, user.name or user.id, **changes)


@router.post("/{solution_id}/approve")
def approve_solution(solution_id: Id, user: AsStaff, services: Wired) -> Listing:
    return services.solutions.editor.approve(solution_id, user.name or user.id)


@router.post("/{solution_id}/retire")
def retire_solution(solution_id: Id, user: AsStaff, services: Wired) -> Listing:
    return services.solutions.editor.retire(solution_id, user.name or user.id)
