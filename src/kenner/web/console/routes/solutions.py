"""The shared solutions."""

from typing import Annotated

from fastapi import Form, Response

from kenner.api.access import Id, SerialId
from kenner.api.solutions import Link
from kenner.db.paging import Page
from kenner.solutions.entries import Status
from kenner.text.storable import Line
from kenner.web.console.reads import threads
from kenner.web.console.visits import Back, Paged, Typed, Visiting, console_router

router = console_router()

Url = Annotated[Link | None, Form()]


@router.get("/solutions")
def show_solutions(visit: Visiting, paging: Paged, status: Status = "published", q: Line = "") -> Response:
    library = visit.services.solutions
    found = Page(library.editor.listed(library.match(q))) if q else library.editor.page(paging, status)
    return visit.page("solutions", found=found, status=status, q=q, cursor=paging.cursor)


@router.get("/solutions/new")
def show_new(visit: Visiting, ticket: Line = "") -> Response:
    """A ticket's question is shown and not filled in, since what is typed here is published as it is."""
    return visit.page("solution", solution=None, question=ticket and threads.question(visit.services, ticket))


@router.post("/solutions/new")
def write(visit: Visiting, problem: Typed, solution: Typed, url: Url = None) -> Response:
    return visit.go(f"/solutions/{visit.services.solutions.editor.write(problem, solution, url, visit.name).id}")


@router.get("/solutions/decisions")
def show_decisions(visit: Visiting, paging: Paged) -> Response:
    found = visit.services.solutions.editor.decisions(paging)
    return visit.page("solution_decisions", found=found, cursor=paging.cursor)


@router.post("/solutions/decisions/{decision_id}/undo")
def undo(decision_id: SerialId, visit: Visiting) -> Response:
    return visit.go(f"/solutions/{visit.services.solutions.editor.undo(decision_id, visit.name).id}")


@router.get("/solutions/{solution_id}")
def show_solution(solution_id: Id, visit: Visiting, paging: Paged) -> Response:
    editor = visit.services.solutions.editor
    decisions = editor.decisions(paging, solution_id=solution_id)
    return visit.page("solution", solution=editor.get(solution_id), decisions=decisions, cursor=paging.cursor)


@router.post("/solutions/{solution_id}")
def edit(
    solution_id: Id,
    visit: Visiting,
    problem: Typed,
    solution: Typed,
    url: Url = None,
    approve: Annotated[bool, Form()] = False,
    back: Back = "/solutions",
) -> Response:
    editor = visit.services.solutions.editor
    editor.edit(solution_id, visit.name, problem=problem, solution=solution, url=url)
    if approve:
        editor.approve(solution_id, visit.name)
    return visit.go(back)


@router.post("/solutions/{solution_id}/approve")
def approve(solution_id: Id, visit: Visiting, back: Back = "/review") -> Response:
    visit.services.solutions.editor.approve(solution_id, visit.name)
    return visit.go(back)


@router.post("/solutions/{solution_id}/retire")
def retire(solution_id: Id, visit: Visiting, back: Back = "/solutions") -> Response:
    visit.services.solutions.editor.retire(solution_id, visit.name)
    return visit.go(back)
