"""Looks in a repository for what notes speak of. What any of its worktrees has, exists."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from kenner.batches import batched
from kenner.errors import InvalidInput
from kenner.notes import git
from kenner.notes.files import walk
from kenner.notes.references import References, references
from kenner.notes.tracked import JOURNAL

_PROSE = (".md", ".mdx", ".txt", ".rst", ".bak")  # it goes on naming what the code has lost
_LARGEST_SOURCE = 2_000_000
_COMMITS = 500
_NAME = re.compile(r"\w+")
_FILE_NAME = re.compile(r"[\w.-]+")


@dataclass(frozen=True)
class Lack:
    """`gone`: git shows that all that a note names was there and went. Otherwise some of it is just not found."""

    reason: str
    gone: bool


def lacks(repository: Path, texts: Sequence[str]) -> list[Lack | None]:
    """For each note, what the repository does not have of it."""
    if not repository.is_dir():
        raise InvalidInput(f"The repository {repository} is not a folder. Name another with --repo.")
    found = [references(text) for text in texts]
    paths, symbols = {path for one in found for path in one.paths}, {name for one in found for name in one.symbols}
    present: set[str] = set()
    for root in git.counterparts(repository.resolve()):
        if paths or symbols:
            present.update(_strike_existing(root, paths, symbols))
    paths -= _ignored(repository, paths)
    went = _removed_paths(repository, paths, present) | _removed_symbols(repository, symbols)
    return [_lack(one, paths, symbols, went) for one in found]


def _lack(found: References, paths: set[str], symbols: set[str], went: set[str]) -> Lack | None:
    # A symbol that the code never had may be a library's, a server's or a tool's.
    ours = [name for name in found.symbols if name not in symbols or name in went or found.in_code]
    named = [*found.paths, *ours]
    if not (missing := [one for one in named if one in paths or one in symbols]):
        return None
    if went.issuperset(named):
        return Lack(f"the repository no longer has {', '.join(missing[:3])}", gone=True)
    return Lack(f"not found in the repository: {', '.join(missing[:3])}", gone=False)


def _endings(name: str) -> Iterator[str]:
    """A note may give a path from any folder on the way to it."""
    parts = name.split("/")
    for start in range(len(parts)):
        yield "/".join(parts[start:])
        yield from ("/".join(parts[start:end]) + "/" for end in range(start + 1, len(parts)))


def _removed_paths(root: Path, paths: set[str], present: set[str]) -> set[str]:
    """A file that was renamed, or has a namesake elsewhere, has only moved."""
    options = ("--diff-filter=D", "--find-renames", "--name-only")
    questions = (["diff", "HEAD"], ["log", "--format=", f"--max-count={_COMMITS}"]) if paths else ()
    deleted = (line for question in questions for line in git.lines(root, *question, *options))
    moved = {name.rpartition("/")[2] for name in present}
    return paths & {one for name in deleted if name.rpartition("/")[2] not in moved for one in _endings(name)}


def _strike_existing(root: Path, paths: set[str], symbols: set[str]) -> list[str]:
    """Returns the worktree's files."""
    names = _files(root)
    paths.difference_update(one for name in names for one in _endings(name))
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
    return names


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
        if not (name.lower().endswith(_PROSE) or f"{JOURNAL}/" in name) or name.endswith("CMakeLists.txt"):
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


def _removed_symbols(root: Path, symbols: set[str]) -> set[str]:
    """Those that recent changes took out of the code."""
    if not symbols or not git.answer(root, "rev-parse", "--verify", "--quiet", "HEAD"):
        return set()
    patch = ["--unified=0", "--no-color", "--no-ext-diff", "--no-textconv", "--", ".", *(f":!*{end}" for end in _PROSE)]
    patch.append(f":(top,exclude){JOURNAL}")
    first = git.answer(root, "rev-list", f"--max-count={_COMMITS}", "HEAD").split()[-1]
    found: set[str] = set()
    for question in (["diff", "HEAD"], ["log", "--format=", "--patch", f"{first}..HEAD"]):
        for line in git.lines(root, *question, *patch):
            if line.startswith("-"):
                found.update(symbols.intersection(_NAME.findall(line)))
    return found
