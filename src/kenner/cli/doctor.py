"""`kenner doctor`."""

import json
from dataclasses import asdict

import typer

from kenner.cli.hosting import AppArgument, AsJson, load_app


def doctor(target: AppArgument = None, as_json: AsJson = False) -> None:
    """Check the settings, the database, the encoders and the model."""
    from kenner.doctor import examine

    findings = []
    for finding in examine(lambda: load_app(target)):
        findings.append(finding)
        if not as_json:
            mark = typer.style("ok  ", fg="green") if finding.ok else typer.style("FAIL", fg="red", bold=True)
            typer.echo(f"{mark}  {finding.part:<15}{finding.detail}")
    if as_json:
        typer.echo(json.dumps({"checks": [asdict(finding) for finding in findings]}))
    if not all(finding.ok for finding in findings):
        raise typer.Exit(1)
