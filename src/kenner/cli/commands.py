"""Gathers the commands."""

import typer

from kenner.cli.scrub import scrub

app = typer.Typer(
    name="kenner",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    # A traceback with locals would print customers' text.
    pretty_exceptions_enable=False,
)


@app.callback()
def _kenner() -> None:
    """A self-hosted support agent that remembers."""


app.command()(scrub)
