"""What needs a second look: held solutions, reported replies, and questions without a solution."""

from fastapi import Response

from kenner.api.access import Id
from kenner.db.paging import Paging
from kenner.desk import reports
from kenner.web.console.reads import gaps
from kenner.web.console.visits import Back, Paged, Visiting, console_router

router = console_router()


@router.get("/review")
def show_queue(visit: Visiting, paging: Paged) -> Response:
    editor = visit.services.solutions.editor
    found = editor.page(paging, "review")
    holds = {one.id: editor.decisions(Paging(1), "hold", one.id).items for one in found.items}
    return visit.page("review", found=found, holds=holds, cursor=paging.cursor)


@router.get("/reports")
def show_reports(visit: Visiting, paging: Paged) -> Response:
    with visit.services.db.read() as conn:
        found = reports.page(conn, paging)
    return visit.page("reports", found=found, cursor=paging.cursor)


@router.post("/reports/{message_id}/done")
def tick_off(message_id: Id, visit: Visiting, back: Back = "/reports") -> Response:
    with visit.services.db.write() as conn:
        reports.tick_off(conn, message_id)
    return visit.go(back)


@router.get("/questions")
def show_questions(visit: Visiting) -> Response:
    return visit.page("questions", found=gaps.gaps(visit.services), days=gaps.DAYS, most=gaps.TICKETS)
