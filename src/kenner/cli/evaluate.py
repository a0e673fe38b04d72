"""`kenner eval`."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kenner.cli.hosting import AppArgument, AsJson, load_app, set_up_reporting

if TYPE_CHECKING:
    from kenner.evals.trial import Trial
    from kenner.evals.verdicts import Verdict


def evaluate(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="The cases, as YAML.")],
    target: AppArgument = None,
    min_pass: Annotated[
        float, typer.Option(min=0, max=1, help="The share of cases that must pass. A `never` always fails the run.")
    ] = 1.0,
    as_json: AsJson = False,
) -> None:
    """Check what the agent does with given requests. Write tools never run."""
    import asyncio

    from kenner.evals.cases import read_suite
    from kenner.evals.trial import Trial

    set_up_reporting()
    suite = read_suite(file)
    verdicts = asyncio.run(_collect(Trial(load_app(target or suite.app), suite), len(suite.cases)))
    passed = sum(not verdict.faults for verdict in verdicts)
    if as_json:
        typer.echo(json.dumps({"passed": passed, "total": len(verdicts), "cases": [asdict(one) for one in verdicts]}))
    else:
        _show(verdicts, passed)
    if passed / len(verdicts) < min_pass or any(verdict.forbidden for verdict in verdicts):
        raise typer.Exit(1)


async def _collect(trial: "Trial", total: int) -> list["Verdict"]:
    from kenner.cli.progress import stages

    verdicts = []
    with stages() as stage:
        advance = stage("Asking", total)
        async for verdict in trial.verdicts():
            verdicts.append(verdict)
            advance(1)
    return verdicts


def _show(verdicts: Sequence["Verdict"], passed: int) -> None:
    from rich.console import Console
    from rich.table import Table

    from kenner.cli.display import plain

    table = Table("", "Request", "Tools", "Fault", box=None)
    for one in verdicts:
        mark = plain("FAIL", "bold red") if one.faults else plain("ok", "green")
        table.add_row(mark, plain(one.say), plain(", ".join(one.tools)), plain("; ".join(one.faults)))
    Console().print(table, f"\n{passed} of {len(verdicts)} passed ({passed / len(verdicts):.0%})", highlight=False)
