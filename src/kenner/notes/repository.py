"""Looks in a repository for what notes speak of. What any of its worktrees has, exists."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from kenner.batches import batched
from kenner.errors import InvalidInput
from kenner.notes import git
from kenner.notes.files import walk
from kenner.notes.references import References, references

_PROSE = (".md", ".mdx", ".txt", ".rst", ".bak")  # it goes on naming what the code has lost
_LARGEST_SOURCE = 2_000_000
_COMMITS = 500
_NAME = re.compile(r"\w+")
_FILE_NAME = re.compile(r"[\w.-]+")


def stale(repository: Path, texts: Sequence[str]) -> list[str | None]:
    """For each note, why it is stale, or None."""
    if not repository.is_dir():
        raise InvalidInput(f"The repository {repository} is not a folder. Name another with --repo.")
    found = [references(text) for text in texts]
    paths, symbols = {path for one in found for path in one.paths}, {name for one in found for name in one.symbols}
    for root in git.counterparts(repository.resolve()):
        if paths or symbols:
            _strike_existing(root, paths, symbols)
    paths -= _ignored(repository, paths)
    once_there = _once_there(repository, symbols)
    return [_reason(one, paths, symbols, once_there) for one in found]


def _reason(found: References, paths: set[str], symbols: set[str], once_there: set[str]) -> str | None:
    # A symbol that the code never had may be a library's, a server's or a tool's.
    gone = [path for path in found.paths if path in paths]
    gone += [name for name in found.symbols if name in symbols and (found.in_code or name in once_there)]
    return f"the repository no longer has {', '.join(gone[:3])}" if gone else None


def _strike_existing(root: Path, paths: set[str], symbols: set[str]) -> None:
    names = _files(root)
    for name in names:
        # A note may give a path from any folder on the way to it.
        parts = name.split("/")
        for start in range(len(parts)):
            paths.discard("/".join(parts[start:]))
            paths.difference_update("/".join(parts[start:end]) + "/" for end in range(start + 1, len(parts)))
    paths -= {path for path in paths if _exists(root / path)}
    # A bare file name that the code mentions is something that it reads or writes.
    bare = {path for path in paths if "/" not in path}
    for source in _sources(root, names):
        if not symbols and not bare:
            break
        symbols.difference_update(_NAME.findall(source))
        mentioned = bare.intersection(_FILE_NAME.findall(source)) if bare else set()
        bare -= mentioned
        paths -= mentioned


def _files(root: Path) -> list[str]:
    if listed := list(git.lines(root, "ls-files", "--cached", "--others", "--exclude-standard")):
        submodules = [name for name in listed if (root / name).is_dir()]
        inside = [f"{folder.rstrip('/')}/{name}" for folder in submodules for name in _walked(root / folder)]
        return [name for name in listed if _exists(root / name)] + inside
    return _walked(root)


def _walked(root: Path) -> list[str]:
    return [(folder / name).relative_to(root).as_posix() for folder, names in walk(root) for name in names]


def _sources(root: Path, names: Sequence[str]) -> Iterator[str]:
    for name in names:
        file = root / name
        if not name.lower().endswith(_PROSE) or name.endswith("CMakeLists.txt"):
            try:
                if file.is_file() and file.stat().st_size <= _LARGEST_SOURCE:
                    yield file.read_text(encoding="utf-8", errors="replace")
            except OSError:
                continue  # deleted or locked since it was listed


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:
        return False


def _ignored(root: Path, paths: set[str]) -> set[str]:
    """What git ignores is built or local, so its absence says nothing."""
    batches = batched(sorted(paths), 100)
    return {path for batch in batches for path in git.lines(root, "check-ignore", "--", *batch)}


def _once_there(root: Path, symbols: set[str]) -> set[str]:
    """Those that recent changes took out of the code. Where there is no history to ask, all of them."""
    if not symbols or not git.answer(root, "rev-parse", "--verify", "--quiet", "HEAD"):
        return symbols
    patch = ["--unified=0", "--no-color", "--no-ext-diff", "--no-textconv", "--", ".", *(f":!*{end}" for end in _PROSE)]
    first = git.answer(root, "rev-list", f"--max-count={_COMMITS}", "HEAD").split()[-1]
    found: set[str] = set()
    for question in (["diff", "HEAD"], ["log", "--format=", "--patch", f"{first}..HEAD"]):
        for line in git.lines(root, *question, *patch):
            if line.startswith("-"):
                found.update(symbols.intersection(_NAME.findall(line)))
    return found
