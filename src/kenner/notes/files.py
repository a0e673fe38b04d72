"""Finds and reads agents' memory files."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from kenner.errors import InvalidInput, TooLarge
from kenner.notes.markdown import Note, parse

INDEX = "MEMORY.md"

_LARGEST = 5_000_000
_NAMED_AS_NOTES = re.compile(r"(?:memory|progress|notes|learnings|lessons)\b.*\.(?:md|txt)", re.IGNORECASE)
_NOT_OURS = {".git", ".kenner", ".venv", "venv", "node_modules", "__pycache__", ".tox"}


@dataclass(frozen=True)
class NoteFile:
    """`name` is the path as it was given."""

    name: str
    agent: str
    size: int
    text: str
    notes: Sequence[Note]


def read_all(paths: Sequence[str]) -> list[NoteFile]:
    """Each file once, and the memory files in each folder. One that cannot be read stops all of them."""
    names: dict[Path, str] = {}
    for name in (found for path in paths for found in _find(path)):
        names.setdefault(Path(name).resolve(), name)
    return [parsed(name, read(Path(name))) for name in names.values()]


def named_in(file: NoteFile) -> list[str]:
    """The Markdown files beside a MEMORY.md that it points to. They hold the notes that it only lists."""
    names = set(re.findall(r"[\w.-]+", file.text))
    beside = sorted(Path(file.name).parent.glob("*.md"))
    return [str(one) for one in beside if names & {one.name, f"{one.name}."} and not one.stem.isupper()]


def parsed(name: str, text: str) -> NoteFile:
    try:
        return NoteFile(name, _agent_of(Path(name)), Path(name).stat().st_size or len(text.encode()), text, parse(text))
    except TooLarge as error:
        raise TooLarge(f"{name}, {error}.") from None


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
