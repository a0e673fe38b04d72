"""`kenner invite`."""

from typing import Annotated

import typer

from kenner.errors import NotFound

_DEFAULT_ADDRESS = "http://127.0.0.1:8000"


def invite(
    name: Annotated[str, typer.Argument(help="Their name, as customers will see it on replies.")],
    revoke: Annotated[bool, typer.Option("--revoke", help="Take their invitation back, and sign them out.")] = False,
) -> None:
    """Print a link that lets one person into the staff console."""
    from contextlib import closing

    from kenner.db.opening import open_database
    from kenner.desk.console_links import console_link
    from kenner.desk.staff import LINK_LASTS, Staff
    from kenner.settings import load_settings

    settings = load_settings()
    with closing(open_database(settings)) as db:
        if revoke:
            if not Staff(db).revoke(name):
                raise NotFound(f"Nobody named {name} is invited.")
            typer.echo(f"{name} is signed out, and cannot enter again.", err=True)
            return
        path = f"/enter?invitation={Staff(db).invite(name)}"
    typer.echo(console_link(settings, path) or f"{_DEFAULT_ADDRESS}/console{path}")
    hint = "" if settings.public_url else " If Kenner is served elsewhere, set KENNER_PUBLIC_URL."
    typer.echo(f"The link works once, within {LINK_LASTS.days} days.{hint}", err=True)
