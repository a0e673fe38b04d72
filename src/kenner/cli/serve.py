"""`kenner serve`, `kenner token` and `kenner models`."""

from typing import Annotated

import typer

from kenner.cli.hosting import AppArgument, listen, load_app, run_server, set_up_reporting
from kenner.user import Role, User


def serve(
    target: AppArgument = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")] = 8000,
) -> None:
    """Serve the HTTP API."""
    from kenner.encoders.store import fetch_all

    set_up_reporting()
    app = load_app(target)
    fetch_all(app._settings.models_dir)
    with listen(host, port) as listener:
        app._start()  # here, so that a wrong setting is one line and not a traceback
        mode = app._settings.model or "built-in mode"
        typer.echo(f"{app.name} is serving on http://{host}:{listener.getsockname()[1]} ({mode})", err=True)
        run_server(app.asgi, listener)


def token(
    sub: Annotated[str, typer.Argument(help="The user's id in your app.")],
    role: Annotated[Role, typer.Option(help="Who they are.")] = "customer",
    name: Annotated[str | None, typer.Option(help="Their name.")] = None,
    scope: Annotated[list[str] | None, typer.Option(help="A scope that tools ask for. Repeatable.")] = None,
    bank: Annotated[
        list[str] | None, typer.Option(help="A named bank that an agent may use, or *. Repeatable.")
    ] = None,
    hours: Annotated[int, typer.Option(min=1, help="How long it is valid.")] = 24,
) -> None:
    """Print a token, signed with this install's secret."""
    from kenner.auth import Tokens
    from kenner.settings import load_settings

    user = User(sub, role=role, name=name, scopes=scope or (), banks=bank or ())
    typer.echo(Tokens(load_settings()).mint(user, hours * 3600))


def models() -> None:
    """Download the local encoders now, fit the classifiers, and print their folder."""
    from kenner.encoders.local import open_encoders
    from kenner.encoders.store import fetch_all
    from kenner.meaning.examples import RECIPES, warm_up
    from kenner.settings import load_settings

    settings = load_settings()
    fetch_all(settings.models_dir)
    warm_up(open_encoders(settings), *RECIPES)
    typer.echo(settings.models_dir)
