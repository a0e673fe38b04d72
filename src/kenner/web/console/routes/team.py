"""Inviting colleagues, and taking that back."""

from fastapi import Response

from kenner.db.columns import now
from kenner.desk.console_links import console_link
from kenner.desk.staff import LINK_LASTS
from kenner.web.console.visits import Required, Visit, Visiting, console_router

router = console_router()


@router.get("/team")
def show_team(visit: Visiting) -> Response:
    return _team(visit, None, None)


@router.post("/team")
def invite(visit: Visiting, name: Required) -> Response:
    """Answers with the page itself, since the link can be shown only now."""
    path = f"/enter?invitation={visit.services.staff.invite(name, visit.name)}"
    own_address = str(visit.request.url.replace(query="")).removesuffix("/team")
    return _team(visit, name, console_link(visit.services.settings, path) or own_address + path)


@router.post("/team/revoke")
def revoke(visit: Visiting, name: Required) -> Response:
    visit.services.staff.revoke(name)
    return visit.go("/team")


def _team(visit: Visit, invited: str | None, url: str | None) -> Response:
    invitations = visit.services.staff.invitations()
    return visit.page("team", invitations=invitations, invited=invited, url=url, now=now(), days=LINK_LASTS.days)
