"""The commands of `kenner notes` by which people steer the notes, share them, and set up their agents."""

import os
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from kenner.cli.hosting import AsJson
from kenner.cli.notes import BUDGET, Budget, Paths, commands, open_workspace, person
from kenner.errors import InvalidInput

__all__ = ["commands"]

Number = Annotated[int, typer.Argument(metavar="NOTE", help="The note's number.")]


@commands.command("list")
def list_notes(
    topic: Annotated[str | None, typer.Option(help="This topic only.")] = None,
    status: Literal["active", "superseded", "retired"] = "active",
    conflicts: Annotated[bool, typer.Option("--conflicts", help="Only notes that contradict each other.")] = False,
    as_json: AsJson = False,
) -> None:
    """Print the notes by topic, with who recorded each, when, and from which file."""
    from kenner.cli.notes_display import show_json, show_list
    from kenner.db.paging import Paging

    with open_workspace() as workspace:
        workspace.catch_up()
        found = workspace.notebook.page(topic, Paging(10**9), status).items
    lessons = sorted((one for one in found if one.conflicts or not conflicts), key=lambda one: (one.topic, one.id))
    (show_json if as_json else show_list)(lessons)


@commands.command()
def edit(
    note: Number,
    text: Annotated[str | None, typer.Argument(help="The new text, or - for standard input. Else your editor.")] = None,
    topic: Annotated[str | None, typer.Option(help="Move it to this topic.")] = None,
    paths: Paths = None,
) -> None:
    """Reword a note, or change its topic or paths. The curator then leaves it as it is."""
    with open_workspace() as workspace:
        workspace.catch_up()
        before = workspace.notebook.lesson(note).text
        if text == "-" or (text, topic, paths) == (None, None, None):
            at_a_terminal = text is None and sys.stdin.isatty()
            stream = typer.get_text_stream("stdin", encoding="utf-8-sig", errors="replace")
            text = _from_the_editor(before) if at_a_terminal else stream.read(100_000)
            if not text.strip():
                raise InvalidInput("Give the new text as an argument or on standard input. Nothing was changed.")
        lesson = workspace.notebook.edit(note, person(), text, topic, paths)
        workspace.brief_hooks()
    typer.echo(f"Edited note {note}." + f" It is now note {lesson.id}." * (lesson.id != note))


@commands.command()
def pin(note: Number, undo: Annotated[bool, typer.Option("--undo", help="Unpin it.")] = False) -> None:
    """Always export a note, and never let the curator retire it."""
    with open_workspace() as workspace:
        workspace.catch_up()
        workspace.notebook.pin(note, person(), not undo)
        workspace.brief_hooks()
    typer.echo(f"{'Unpinned' if undo else 'Pinned'} note {note}.")


@commands.command()
def forget(note: Number, yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False) -> None:
    """Take a note's text out of the journal, the store and the exports. This cannot be undone."""
    from kenner.cli.display import plain

    with open_workspace() as workspace:
        workspace.catch_up()
        if not yes and sys.stdin.isatty():
            typer.confirm(f"{plain(workspace.notebook.lesson(note).text).plain}\nForget this?", abort=True, err=True)
        others = workspace.forget(note, person())
    typer.echo(f"Forgot note {note}. If it was ever committed, git's history keeps its text.")
    for path in others:
        typer.echo(
            f"{os.path.relpath(path)} has it too. Kenner leaves that file to you, and will not read it in again."
        )


@commands.command()
def share(budget: Budget = BUDGET, as_json: AsJson = False) -> None:
    """Keep the journal in agent-notes/, so that the notes travel with the repository. Safe to run again."""
    import json

    with open_workspace() as workspace:
        published, untracked = workspace.share(budget)
    if as_json:
        typer.echo(json.dumps({"notes": published, "untracked": untracked}))
        return
    typer.echo(
        f"Wrote {published} notes to agent-notes/journal. Commit agent-notes, and commit it along with your work."
    )
    if published:
        typer.echo("They have new numbers, the same in every clone. The old ones keep working.")
    if untracked:
        typer.echo(f"Each clone writes its own export, so git no longer tracks {', '.join(untracked)}.")


@commands.command()
def setup(undo: Annotated[bool, typer.Option("--undo", help="Take out what this command added.")] = False) -> None:
    """Set up Claude Code for this project: the MCP server in .mcp.json, and hooks in .claude/settings.json."""
    from kenner.notes import claude_code, git

    root = git.top(Path.cwd()) or Path.cwd()
    changed = " and ".join(os.path.relpath(path) for path in claude_code.set_up(root, undo))
    if undo:
        typer.echo(f"Took Kenner out of {changed}. The notes stay." if changed else "There was nothing to take out.")
        return
    added = f"Added Kenner to {changed}. Claude Code asks each person once whether to trust it."
    typer.echo(added if changed else "Claude Code is already set up.")
    for warning in claude_code.warnings(root):
        typer.echo(f"Warning: {warning}", err=True)


@commands.command()
def hook() -> None:
    """Answer one of Claude Code's hooks, whose JSON comes on standard input."""
    from kenner.notes import hooks

    hooks.run()


def _from_the_editor(text: str) -> str:
    import shlex
    import subprocess
    from tempfile import TemporaryDirectory

    editor = shlex.split(os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi")
    with TemporaryDirectory() as folder:
        (file := Path(folder, "note.md")).write_text(f"{text}\n", encoding="utf-8")
        try:
            subprocess.run([*editor, file], check=True)
        except (OSError, subprocess.CalledProcessError):
            raise InvalidInput(f"The editor {editor[0]} failed. Set EDITOR. Nothing was changed.") from None
        return file.read_text(encoding="utf-8-sig")
