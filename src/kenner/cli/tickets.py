"""`kenner tickets import`."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from kenner.cli.hosting import AsJson

commands = typer.Typer(no_args_is_help=True, help="Work with tickets.")


@commands.command("import")
def import_tickets(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", exists=True, dir_okay=False)],
    as_json: AsJson = False,
) -> None:
    """Import past tickets and learn from them. Safe to run again."""
    from contextlib import closing

    from rich.console import Console
    from rich.progress import Progress

    from kenner.desk.ticket_files import read_tickets
    from kenner.encoders.store import fetch_all
    from kenner.errors import Conflict
    from kenner.memory.journal import backlog
    from kenner.services import Services
    from kenner.settings import load_settings

    settings = load_settings()
    fetch_all(settings.models_dir)
    counts: Counter[str] = Counter()
    bad = []
    with closing(Services(settings)) as services, Progress(console=Console(stderr=True), transient=True) as progress:
        for row in progress.track((row for file in files for row in read_tickets(file)), description="Reading"):
            try:
                if isinstance(row.ticket, str):
                    raise Conflict(row.ticket)
                with services.db.write() as conn:
                    counts[services.importer.store(conn, row.ticket)] += 1
            except Conflict as error:
                bad.append(f"{row.place}: {error}")
        with services.db.read() as conn:
            task = progress.add_task("Learning", total=backlog(conn).waiting)
        failed = services.curator.work_off(progress=lambda done: progress.advance(task, done)).failed
    if as_json:
        typer.echo(json.dumps({**counts, "bad": bad, "failed": failed}))
    else:
        typer.echo("\n".join([*bad, ", ".join(f"{count} {result}" for result, count in counts.items())]))
    if bad or failed:
        raise typer.Exit(1)
