"""What Kenner asks of git. Outside a repository, or without git, each answer is empty."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path


def lines(folder: Path, *arguments: str) -> Iterator[str]:
    # A hook runs with these set, and they would point every question at the hook's own worktree.
    env = {name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_INDEX_FILE")}
    command = ["git", "-c", "core.quotePath=false", "-C", str(folder), *arguments]
    try:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=env
        )
    except FileNotFoundError:
        return
    with process:
        for line in process.stdout or ():
            yield os.fsdecode(line).rstrip("\r\n")


def answer(folder: Path, *arguments: str) -> str:
    return "\n".join(lines(folder, *arguments))


def top(folder: Path) -> Path | None:
    """The root of the worktree that `folder` is in."""
    return Path(found) if (found := answer(folder, "rev-parse", "--show-toplevel")) else None


def shared_folder(folder: Path) -> Path | None:
    """The one folder that all worktrees agree on: the main worktree, or the git folder where there is none."""
    if not (found := answer(folder, "rev-parse", "--git-common-dir")):
        return None
    common = (folder / found).resolve()
    return common.parent if common.name == ".git" else common


def counterparts(path: Path) -> list[Path]:
    """`path`, and the same place in each other worktree."""
    folder = path if path.is_dir() else path.parent
    if (root := top(folder)) is None or not path.is_relative_to(root):
        return [path]
    listed = [line.removeprefix("worktree ") for line in lines(folder, "worktree", "list", "--porcelain")]
    others = [Path(line) / path.relative_to(root) for line in listed if Path(line).is_absolute()]
    return list(dict.fromkeys([path, *(other for other in others if other.exists())]))


def in_main_worktree(folder: Path) -> Path:
    """The same place in the main worktree, if there is one."""
    root, home = top(folder), shared_folder(folder)
    if root and home and (home / ".git").exists() and folder.is_relative_to(root):
        return home / folder.relative_to(root)
    return folder
