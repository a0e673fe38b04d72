"""`kenner mcp`, and the commands of `kenner notes` that read, record, recall and export."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kenner.cli.hosting import AsJson
from kenner.errors import InvalidInput, Unavailable

if TYPE_CHECKING:
    from kenner.notes.files import NoteFile
    from kenner.notes.pages import Export
    from kenner.notes.workspace import Workspace

commands = typer.Typer(no_args_is_help=True, help="Shared notes for coding agents, in place of MEMORY.md files.")

BUDGET = 15_000

Files = Annotated[list[str], typer.Argument(metavar="FILE...", help="Memory files, or folders that hold them.")]
Repo = Annotated[
    Path | None, typer.Option(exists=True, file_okay=False, help="A note about what this repository lacks is stale.")
]
Agent = Annotated[str, typer.Option(envvar="KENNER_AGENT", help="The agent's name.")]
Paths = Annotated[
    list[str] | None, typer.Option("--path", metavar="GLOB", help="The note holds only for these files. Repeatable.")
]
Local = Annotated[bool, typer.Option("--local", help="Keep it on this machine, even if the notes are shared.")]
Budget = Annotated[int, typer.Option(min=1000, help="The most bytes to export, in all files together.")]


@commands.command()
def audit(paths: Files, repo: Repo = None, as_json: AsJson = False) -> None:
    """Show how much of some memory files is duplicate, stale or task log. Changes nothing."""
    from kenner.cli.notes_display import show_audit
    from kenner.cli.progress import stages
    from kenner.encoders.local import open_encoders
    from kenner.notes import audit as auditing
    from kenner.notes.files import read_all
    from kenner.settings import load_settings

    settings, files = load_settings(), read_all(paths)
    with stages() as stage:
        advance = stage("Auditing", sum(len(file.notes) for file in files))
        findings = auditing.audit(open_encoders(settings), files, repo, advance)
    report = auditing.report(files, findings)
    if as_json:
        typer.echo(json.dumps(report))
    else:
        show_audit(report, findings, checked_repository=repo is not None)


@commands.command("import")
def import_notes(paths: Files, repo: Repo = None, local: Local = False, as_json: AsJson = False) -> None:
    """Curate the notes in memory files. Safe to run again; the files stay as they are."""
    from kenner.notes.files import read_all

    files = read_all(paths)
    with open_workspace() as workspace:
        recorded = _learn(workspace, files, local)
        workspace.check(repo)
        workspace.brief_hooks()
        kept = sum(topic.count for topic in workspace.notebook.topics())
        if against := sum(bool(lesson.conflicts) for _, lesson in workspace.notebook.active()):
            typer.echo(f"{against} notes contradict each other. See `kenner notes list --conflicts`.", err=True)
    summary = f"Read {recorded} new notes from {len(files)} file(s). The topics now hold {kept}."
    typer.echo(json.dumps({"files": len(files), "new": recorded, "kept": kept}) if as_json else summary)


@commands.command()
def adopt(
    paths: Files,
    to: Annotated[
        Path | None,
        typer.Option(file_okay=False, help="Where to export; agent-notes in the repository's root if unset."),
    ] = None,
    repo: Repo = None,
    budget: Budget = BUDGET,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Put the files back as they were. The notes stay.")] = False,
    as_json: AsJson = False,
) -> None:
    """Import each MEMORY.md, back it up, and replace it with a pointer to the shared topics."""
    from kenner.notes import files, git, pages

    chosen = [one for one in files.read_all(paths) if one.name in paths or files.is_index(Path(one.name))]
    if undo:
        _give_back([one for one in chosen if pages.is_ours(one.text, "pointer")], as_json)
        return
    if not (memories := [one for one in chosen if not pages.is_ours(one.text, "export")]):
        raise InvalidInput(f"There is no {files.INDEX} to adopt there.")
    root = git.top(Path.cwd()) or Path.cwd()
    folder = to or root / "agent-notes"
    if not yes:
        typer.echo("\n".join(f"{one.name} ({one.size:,} bytes)" for one in memories), err=True)
        typer.confirm(f"Back these up and replace each with a pointer to {folder}?", abort=True, err=True)
    with open_workspace() as workspace:
        _learn(workspace, files.read_all([*paths, *(name for one in memories for name in files.named_in(one))]))
        backups = workspace.adopt(memories, folder)
        export = workspace.export(folder, budget, repo)
    advice = pages.instructions(Path(os.path.relpath(folder, root)).as_posix())
    if as_json:
        typer.echo(json.dumps({"backups": backups, "instructions": advice, **_figures(export)}))
        return
    for name, backup in backups.items():
        typer.echo(f"Adopted {name}. Its backup is {backup}.")
    typer.echo(f"{_exported(export, folder)}\n\nTell your agents, in CLAUDE.md or AGENTS.md:\n\n{advice}")


@commands.command()
def record(
    text: Annotated[str, typer.Argument(help="One lesson, or - to read it from standard input.")] = "",
    agent: Agent = "agent",
    topic: Annotated[str | None, typer.Option(help="Chosen by Kenner if unset.")] = None,
    status: Annotated[str | None, typer.Option(help="What the agent is doing. Overwrites its last status.")] = None,
    helpful: Annotated[int | None, typer.Option(metavar="NOTE", help="Rank this note up.")] = None,
    outdated: Annotated[int | None, typer.Option(metavar="NOTE", help="Retire this note.")] = None,
    paths: Paths = None,
    local: Local = False,
) -> None:
    """Hand a lesson to the curator. Quick, and safe from many processes at once."""
    from kenner.notes.shared import Shared

    if text == "-":
        text = typer.get_text_stream("stdin", encoding="utf-8-sig", errors="replace").read(100_000)
    with open_workspace() as workspace:
        recorder, store = workspace.notebook.recorder, workspace.notebook.store()
        if isinstance(store, Shared) and (helpful, outdated) != (None, None):
            store.catch_up()  # a fresh clone does not know the number yet
        if helpful is not None:
            recorder.mark(agent, helpful, "helpful")
        if outdated is not None:
            recorder.mark(agent, outdated, "outdated")
        if text or (status, helpful, outdated) == (None, None, None):
            recorder.record(agent, text, topic, paths=paths, local=local)
        if status is not None:
            recorder.set_status(agent, status)
    typer.echo("Recorded.")
    if isinstance(store, Shared) and not (store.journal.here or local):
        typer.echo("This checkout lacks the journal, so it stays here until you run `kenner notes share`.", err=True)


@commands.command()
def recall(
    query: Annotated[list[str], typer.Argument(metavar="QUERY")],
    limit: Annotated[int, typer.Option(min=1, max=200)] = 5,
    topic: Annotated[str | None, typer.Option(help="Search this topic only.")] = None,
    path: Annotated[str | None, typer.Option(help="Leave out notes that are limited to other files.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print the notes that best match a question."""
    from kenner.cli.notes_display import show_json, show_lessons

    with open_workspace() as workspace:
        workspace.catch_up()
        lessons = workspace.notebook.recall(" ".join(query), limit, topic, path)
    (show_json if as_json else show_lessons)(lessons)


@commands.command()
def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", file_okay=False)],
    budget: Budget = BUDGET,
    repo: Repo = None,
    as_json: AsJson = False,
) -> None:
    """Write the best lessons to a file for each topic, with a MEMORY.md index."""
    with open_workspace() as workspace:
        written = workspace.export(folder, budget, repo)
    typer.echo(json.dumps(_figures(written)) if as_json else _exported(written, folder))


@commands.command()
def why(
    note: Annotated[list[str] | None, typer.Argument(help="A note's number, or words from it.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=10_000)] = 20,
    as_json: AsJson = False,
) -> None:
    """Show the curator's decisions and their reasons, newest first."""
    from kenner.cli.notes_display import show_decisions, show_json
    from kenner.db.paging import Paging

    wanted = " ".join(note or ())
    with open_workspace() as workspace:
        workspace.catch_up()
        if wanted.isdecimal() and len(wanted) < 20:
            page = workspace.notebook.decisions(Paging(limit), int(wanted))
        else:
            page = workspace.notebook.decisions_about(wanted, Paging(limit))
    (show_json if as_json else show_decisions)(page.items)


@commands.command()
def restore(
    note: Annotated[int | None, typer.Argument(help="The number of a retired or superseded note.")] = None,
    decision: Annotated[int | None, typer.Option(help="Undo this decision, such as a drop or a merge.")] = None,
) -> None:
    """Bring a note back. `kenner notes why` shows the numbers."""
    with open_workspace() as workspace:
        if note is not None and decision is None:
            workspace.notebook.restore(note, person())
            typer.echo(f"Restored note {note}.")
        elif decision is not None and note is None:
            workspace.notebook.undo(decision, person())
            typer.echo(f"Undid decision {decision}.")
        else:
            raise InvalidInput("Give either a note's number or --decision.")
        workspace.brief_hooks()


def mcp(agent: Agent = "agent") -> None:
    """Serve the shared notes to a coding agent over MCP, on standard input and output."""
    from kenner.connectors.mcp import Tools, build_server

    with open_workspace() as workspace:
        build_server(Tools(workspace.notebook, workspace.catch_up, agent)).run("stdio")


def open_workspace() -> "Workspace":
    from kenner.notes.workspace import Workspace, shared_settings

    return Workspace(shared_settings(), Path.cwd())


def person() -> str:
    from kenner.notes import git

    return git.answer(Path.cwd(), "config", "user.name") or "the command line"


def _learn(workspace: "Workspace", files: Sequence["NoteFile"], local: bool = False) -> int:
    from kenner.cli.progress import stages

    for file in files:
        for line, target in file.dead_links:
            typer.echo(f"Warning: {file.name}:{line} links to {target}, which does not exist.", err=True)
    recorded = sum(workspace.take_in(file, local) for file in files)
    with stages() as stage:
        failed = workspace.catch_up(stage("Curating", recorded))
    if failed:
        raise Unavailable(f"{failed} notes could not be curated. They stay in the journal and are tried again.")
    return recorded


def _give_back(pointers: Sequence["NoteFile"], as_json: bool) -> None:
    if not pointers:
        raise InvalidInput("There is no adopted file there.")
    with open_workspace() as workspace:
        backups = workspace.give_back(pointers)
    said = "\n".join(f"Put {name} back from {backup}." for name, backup in backups.items())
    typer.echo(json.dumps({"backups": backups}) if as_json else said)


def _figures(export: "Export") -> dict[str, object]:
    return {"files": sorted(export.files), "bytes": export.size, "notes": export.exported, "left_out": export.left_out}


def _exported(export: "Export", folder: Path) -> str:
    rest = f" {export.left_out} more did not fit, and `kenner notes recall` finds them." if export.left_out else ""
    return f"Exported {export.exported} notes to {folder}, in {export.size:,} bytes.{rest}"
