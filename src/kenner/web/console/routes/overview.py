"""How things are going."""

from typing import Annotated

from fastapi import Query, Response

from kenner.web.console.charts import CHARTS
from kenner.web.console.reads.figures import figures
from kenner.web.console.visits import Visiting, console_router

router = console_router()


@router.get("/overview")
def show_overview(visit: Visiting, days: Annotated[int, Query(ge=2, le=90)] = 7) -> Response:
    with visit.services.db.read() as conn:
        by_day, whole = figures(conn, days)
    return visit.page("overview", charts=CHARTS, days=by_day, whole=whole)
