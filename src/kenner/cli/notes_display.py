"""Shows audits, notes and decisions in the terminal."""

from collections.abc import Mapping, Sequence
from typing import Any

import typer
from pydantic_core import to_json
from rich.console import Console
from rich.table import Table

from kenner.cli.display import plain
from kenner.memory.ledger import Record
from kenner.notes.audit import Finding, across_agents
from kenner.notes.lessons import Lesson

_VERDICTS = {
    "keep": ("useful", "green"),
    "duplicate": ("duplicate", "yellow"),
    "stale": ("stale", "magenta"),
    "task_log": ("task log", "red"),
}
_EXAMPLES, _BAR = 3, 30


def show_audit(report: Mapping[str, Any], findings: Sequence[Finding], checked_repository: bool) -> None:
    console = Console(highlight=False)
    size = f"{report['bytes']:,} bytes, about {report['tokens']:,} tokens"
    console.print(f"{report['files']} file(s), {size}, {len(findings):,} notes", style="bold")
    if not findings:
        return
    console.print(_shares(report["verdicts"], len(findings)))
    for verdict, (name, colour) in _VERDICTS.items():
        if alike := [one for one in findings if one.verdict == verdict]:
            console.print(f"\n{name.capitalize()}, for example", style=f"bold {colour}")
            for one in alike[:: max(len(alike) // _EXAMPLES, 1)][:_EXAMPLES]:
                _show_example(console, one)
    if shared := across_agents(findings):
        console.print(f"\nWritten down by several agents: {len(shared)}", style="bold")
        for one, agents in shared[: 2 * _EXAMPLES]:
            _show_line(console, one.text)
            _show_line(console, f"  {', '.join(agents)}", "dim")
    for link in report["dead_links"]:
        console.print(
            plain(f"\nDead link: {link['file']}:{link['line']} points to {link['target']}", "bold"), soft_wrap=True
        )
    if not checked_repository:
        console.print("\nAdd --repo . to find notes about files and symbols that are gone.", style="dim")


def show_lessons(lessons: Sequence[Lesson]) -> None:
    for lesson in lessons:
        typer.echo(plain(lesson.line).plain)
    if not lessons:
        typer.echo("There are no notes to search yet.", err=True)


def show_list(lessons: Sequence[Lesson]) -> None:
    for lesson in lessons:
        origin = f"{', '.join(lesson.agents)}, {lesson.recorded_at:%Y-%m-%d}" + f", from {lesson.file}" * bool(
            lesson.file
        )
        state = (
            f", evidence {lesson.evidence}" * (lesson.evidence > 1)
            + ", pinned" * lesson.pinned
            + ", local" * lesson.local
        )
        typer.echo(plain(f"{lesson.line}\n    {origin}{state}").plain)
    if not lessons:
        typer.echo("There are no such notes.", err=True)


def show_decisions(records: Sequence[Record]) -> None:
    for one in records:
        what = f"{one.action} note {one.memory_id}" if one.memory_id else one.action
        when = f"{one.created_at:%Y-%m-%d}" + (f", {one.actor}" if one.actor else "") + ", undone" * one.undone
        typer.echo(plain(f"Decision {one.id} ({when}): {what}: {one.reason}").plain)
        if one.text:
            typer.echo(plain(f"    {' '.join(one.text.split())}").plain)
    if not records:
        typer.echo("No decision matches.", err=True)


def show_json(items: Sequence[object]) -> None:
    typer.echo(to_json({"items": items}))


def _shares(verdicts: Mapping[str, Mapping[str, int]], total: int) -> Table:
    table = Table("", "notes", "share", "tokens", "", box=None)
    for column in table.columns[1:4]:
        column.justify = "right"
    for verdict, (name, colour) in _VERDICTS.items():
        notes, tokens = verdicts[verdict]["notes"], verdicts[verdict]["tokens"]
        bar = plain("█" * round(_BAR * notes / total), colour)
        table.add_row(name, f"{notes:,}", f"{notes / total:.0%}", f"{tokens:,}", bar)
    return table


def _show_example(console: Console, one: Finding) -> None:
    _show_line(console, one.text)
    if one.duplicate_of:
        _show_line(console, f"= {one.duplicate_of.text}")
    reason = f": {one.reason}" if one.verdict == "stale" else ""
    console.print(plain(f"    {one.file.name}:{one.note.line}{reason}", "dim"), soft_wrap=True)


def _show_line(console: Console, text: str, style: str = "") -> None:
    console.print(plain(f"  {text}".replace("\n", " "), style), no_wrap=True, overflow="ellipsis")
