"""Finds, reads and writes agents' memory files."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from kenner.errors import InvalidInput, TooLarge
from kenner.notes import git
from kenner.notes.blocks import FRONT_MATTER
from kenner.notes.markdown import Note, joined, parse

INDEX = "MEMORY.md"

_LARGEST = 5_000_000
_ONE_MEMORY = 900  # characters up to which a topic file of Claude Code's is one note
_NAMED_AS_NOTES = re.compile(r"(?:memory|progress|notes|learnings|lessons)\b.*\.(?:md|txt)", re.IGNORECASE)
_POINTER = re.compile(r"[*_]{0,2}\[[^\[\]\n]{1,200}\]\(<?([^()<>:#\n]{1,200}\.md)(?:#[^()\s]{0,200})?>?\)")
_NOT_OURS = {".git", ".kenner", ".venv", "venv", "node_modules", "__pycache__", ".tox"}


@dataclass(frozen=True)
class NoteFile:
    """`name` is the path as it was given, and `origin` one that gives nothing of this machine away.

    `paths` are those that its front matter limits it to. `pointers` are an index's links to the files beside it.
    """

    name: str
    agent: str
    size: int
    text: str
    notes: Sequence[Note]
    paths: Sequence[str] = ()
    pointers: Sequence[tuple[int, Path]] = ()

    @property
    def origin(self) -> str:
        path = Path(self.name).resolve()
        root = git.top(path.parent)
        return path.relative_to(root).as_posix() if root and path.is_relative_to(root) else path.name

    @property
    def dead_links(self) -> list[tuple[int, Path]]:
        return [(line, target) for line, target in self.pointers if not target.is_file()]


def read_all(paths: Sequence[str]) -> list[NoteFile]:
    """Each file once, with those in each folder and those that an index points to. An unreadable one stops all."""
    names: dict[Path, str] = {}
    for name in (found for path in paths for found in _find(path)):
        names.setdefault(Path(name).resolve(), name)
    files = [parsed(name, read(Path(name))) for name in names.values()]
    targets = {target.resolve(): target for file in files for _, target in file.pointers if target.is_file()}
    return files + [parsed(str(target), read(target)) for place, target in targets.items() if place not in names]


def named_in(file: NoteFile) -> list[str]:
    """The Markdown files beside a MEMORY.md that it points to. They hold the notes that it only lists."""
    names = set(re.findall(r"[\w.-]+", file.text))
    beside = sorted(Path(file.name).parent.glob("*.md"))
    return [str(one) for one in beside if names & {one.name, f"{one.name}."} and not one.stem.isupper()]


def parsed(name: str, text: str) -> NoteFile:
    path, about = Path(name), front_matter(text)
    title = tuple(
        str(about[key]).replace("_", " ")[:120] for key in ("name", "type") if about.get(key) and about.get("type")
    )
    said = (value for key, value in about.items() if key != "name" and isinstance(value, str))
    try:
        notes = parse(text, title) or parse(" ".join(one for one in said if len(one.split()) > 3), title)
    except TooLarge as error:
        raise TooLarge(f"{name}, {error}.") from None
    if about.get("name") and about.get("type") and sum(len(one.body) for one in notes) <= _ONE_MEMORY:
        notes = [reduce(joined, notes)] if notes and len({one.context for one in notes}) == 1 else notes
    # The line that points to a file only repeats it. Where the file is gone, that line is all that is left.
    pointers = {note: target for note in notes if is_index(path) and (target := _pointed_to(path, note))}
    notes = [note for note in notes if note not in pointers or not pointers[note].is_file()]
    scope = about.get("paths") or ()
    paths = [one.strip(" \"'[]") for one in (scope.split(", ") if isinstance(scope, str) else scope)]
    size, places = path.stat().st_size or len(text.encode()), [(note.line, one) for note, one in pointers.items()]
    return NoteFile(name, _agent_of(path), size, text, notes, paths, places)


def front_matter(text: str) -> dict[str, Any]:
    """Read as lines, since agents write descriptions that are no valid YAML. Nesting is ignored, and lists are kept."""
    about: dict[str, Any] = {}
    key = ""
    for line in map(str.strip, found[1].splitlines() if (found := FRONT_MATTER.match(text)) else ()):
        if line.startswith("- ") and isinstance(about.get(key), list):
            about[key].append(line[2:].strip(" \"'"))
        else:
            key, _, value = line.partition(":")
            about.setdefault(key, value.strip(" \"'") or [])
    return about


def _pointed_to(index: Path, note: Note) -> Path | None:
    """A Markdown file in or below the index's folder, but not the project's README or its like."""
    if not (link := _POINTER.match(note.body)):
        return None
    target = index.parent / unquote(link[1]).replace("\0", "")
    inside = target.resolve().is_relative_to(index.resolve().parent)
    return target if inside and not target.stem.isupper() else None


def read(file: Path) -> str:
    try:
        with file.open(encoding="utf-8-sig") as opened:
            text = opened.read(_LARGEST + 1)
    except UnicodeDecodeError:
        raise InvalidInput(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise InvalidInput(f"{file} cannot be read: {error.strerror}.") from None
    if len(text) > _LARGEST:
        raise TooLarge(f"{file} has more than {_LARGEST:,} characters. Split it.")
    if "\x00" in text:
        raise InvalidInput(f"{file} holds NUL bytes, so it is not UTF-8 text. Save it as UTF-8.")
    return text


def write(path: Path, text: str | None) -> None:
    """All at once, so that an agent never reads half a file. None deletes it."""
    try:
        if text is None:
            path.unlink(missing_ok=True)
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{target.name}.{os.getpid()}")
        draft.write_text(text, encoding="utf-8", newline="\n")
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InvalidInput(f"{path} cannot be written: {error.strerror}.") from None


def own_folder(data_dir: Path) -> Path:
    """For what is derived from the notes, and for locks. With PostgreSQL there may be no data folder yet."""
    if not (ignore := data_dir / "notes" / ".gitignore").exists():
        write(ignore, "*\n")
    return ignore.parent


def _agent_of(file: Path) -> str:
    """A MEMORY.md and the files beside it belong to the agent that their folder is named for."""
    folder = file.resolve().parent
    if not is_index(file) and not (folder / INDEX).exists():
        return file.stem
    return (folder.parent if folder.name.lower() in ("memory", ".claude") else folder).name or file.stem


def is_index(file: Path) -> bool:
    return file.name.lower() == INDEX.lower()


def walk(folder: Path) -> Iterator[tuple[Path, list[str]]]:
    """Each folder below with its files' names, apart from installed packages and the like."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(set(folders) - _NOT_OURS)
        yield Path(parent), sorted(names)


def _find(path: str) -> list[str]:
    if not Path(path).is_dir():
        return [path]
    memories, markdown = [], []
    for folder, names in walk(Path(path)):
        lower = {name.lower() for name in names}
        # Beside a project's own MEMORY.md lie its README and other documents, which are nobody's memory.
        agents_own = INDEX.lower() in lower and "readme.md" not in lower and not (folder / ".git").exists()
        here = [name for name in names if name.lower().endswith(".md")]
        markdown += [str(folder / name) for name in here]
        memories += [
            str(folder / one) for one in names if _NAMED_AS_NOTES.fullmatch(one) or (agents_own and one in here)
        ]
    if found := memories or (not Path(path, ".git").exists() and markdown):
        return found
    raise InvalidInput(f"There is no {INDEX} or other file of notes in {path}.")
