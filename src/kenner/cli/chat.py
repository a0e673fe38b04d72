"""`kenner chat`."""

from typing import Annotated

import typer

from kenner.cli.hosting import AppArgument, load_app, set_up_reporting
from kenner.user import User


def chat(
    target: AppArgument = None,
    user: Annotated[str, typer.Option(help="The customer to chat as.")] = "me",
    scope: Annotated[list[str] | None, typer.Option(help="A scope that the customer has. Repeatable.")] = None,
) -> None:
    """Chat with the agent in the terminal, and see what it recalls."""
    from kenner.cli.terminal_chat import TerminalChat
    from kenner.encoders.store import fetch_all

    set_up_reporting()
    app = load_app(target)
    fetch_all(app._settings.models_dir)
    TerminalChat(app, User(user, scopes=scope or ())).run()
