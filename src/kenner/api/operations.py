"""For those who run Kenner: health, the curator, the request log and metrics."""

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from kenner.agent import request_log
from kenner.agent.request_log import LoggedRequest
from kenner.api.access import AsStaff, Paged, Wired
from kenner.db.paging import Page
from kenner.memory.journal import Backlog

router = APIRouter(tags=["Operations"])


@router.get("/healthz")
def health(services: Wired) -> dict[str, str]:
    services.db.ping()
    return {"status": "ok"}


@router.post("/api/curate")
def curate(user: AsStaff, services: Wired) -> Backlog:
    """Returns when the journal is worked off. `failed` counts observations that will be tried again later."""
    return services.curator.work_off()


@router.get("/api/requests")
def list_requests(user: AsStaff, services: Wired, paging: Paged) -> Page[LoggedRequest]:
    """The request log, newest first."""
    with services.db.read() as conn:
        return request_log.page(conn, paging)


@router.get("/metrics", response_class=Response)
def metrics(user: AsStaff, services: Wired) -> Response:
    """This process's counters, for Prometheus."""
    return Response(generate_latest(services.agent.log.registry), media_type=CONTENT_TYPE_LATEST)
