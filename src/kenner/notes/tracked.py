"""The shared journal's files: one for each event, written once, so that git merges them without a conflict."""

import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from kenner.errors import InvalidInput, Misconfigured
from kenner.notes import git
from kenner.notes.events import Event, number_of
from kenner.notes.files import write
from kenner.privacy.detectors import find_patterns
from kenner.privacy.spans import replace
from kenner.text.storable import storable

FOLDER = "agent-notes"
JOURNAL = f"{FOLDER}/journal"

_FORMAT = "1"
_LARGEST, _LARGEST_VERDICTS = 200_000, 20_000_000
_PERSONAL = ("secret", "card", "iban", "tax id", "email", "phone", "address")

logger = logging.getLogger(__name__)


def is_shared(root: Path) -> bool:
    if not (marker := root / JOURNAL / "FORMAT").is_file():
        return False
    if marker.read_text(encoding="utf-8", errors="replace").strip() != _FORMAT:
        raise Misconfigured(f"{marker.parent} was written by a newer Kenner. Upgrade Kenner.")
    return True


def start(root: Path) -> None:
    """Every clone writes the same bytes, so two that do this at once merge."""
    write(root / JOURNAL / "FORMAT", f"{_FORMAT}\n")
    if git.answer(root, "check-ignore", f"{JOURNAL}/FORMAT", f"{JOURNAL}/0/0.json"):
        (root / JOURNAL / "FORMAT").unlink()
        raise InvalidInput(f"git ignores files in {JOURNAL}, so they would not travel. Take that rule out first.")


def public(text: str) -> str:
    """Without secrets, and without people's addresses and numbers. `git@host:path` is nobody's."""
    spans = (span for span in find_patterns(text) if span.kind in _PERSONAL)
    return replace(text, [span for span in spans if not span.of(text).startswith("git@")])


def wordings(note: Event) -> set[str]:
    """As it was recorded, and as it would be tracked."""
    return {note.text, public(note.text)}


def is_among(note: Event, numbers: set[int]) -> bool:
    return bool(numbers) and not numbers.isdisjoint(map(number_of, wordings(note)))


@dataclass(frozen=True)
class Journal:
    """`root` is the repository's main worktree, and `here` the one to write in, if that has the journal."""

    root: Path
    here: Path | None

    def files(self) -> dict[str, Path]:
        """By name, from all worktrees. One that lags behind does not bring back what another has reverted."""
        worktrees = {root: dict(_listed(root / JOURNAL)) for root in git.counterparts(self.root)}
        found = {name: path for files in worktrees.values() for name, path in files.items()}
        for root, files in worktrees.items():
            if lacking := found.keys() - files.keys():
                log = ("log", "--diff-filter=D", "--no-renames", "--name-only", "--format=", "--", JOURNAL)
                deleted = {line.removeprefix(f"{JOURNAL}/") for line in git.lines(root, *log)}
                found = {name: path for name, path in found.items() if name not in lacking & deleted}
        return found

    def append(self, event: Event) -> None:
        assert self.here is not None
        texts = {
            name: public(text) for name in ("text", "by", "body", "when", "file") if (text := getattr(event, name))
        }
        clean = event.model_copy(update=texts | {"context": [public(one) for one in event.context]})
        if kept := event.kept:
            names = {name: [public(one) for one in getattr(kept, name)] for name in ("agents", "helped")}
            clean.kept = kept.model_copy(update=names)
        # On one line: git takes files with many lines in common for renames, and those can conflict.
        write(self.here / JOURNAL / event.named().name, clean.model_dump_json(exclude_defaults=True) + "\n")

    def remove(self, names: Iterable[str]) -> None:
        """From this worktree. The others follow when they merge."""
        for name in names if self.here else ():
            write(Path(self.here or "", JOURNAL, name), None)

    def has_uncommitted_files(self) -> bool:
        return bool(self.here and git.answer(self.here, "status", "--porcelain", "--", JOURNAL))


def read(files: Iterable[tuple[str, Path]]) -> Iterator[Event]:
    """One bad file must not cost a team all its notes, so it is reported and passed over."""
    for name, path in files:
        try:
            with path.open("rb") as opened:
                content = opened.read(_LARGEST_VERDICTS if name.endswith("-verdicts.json") else _LARGEST)
            event = Event.model_validate_json(content)
        except (OSError, ValidationError):
            logger.warning("%s is no entry of the journal, and is passed over. Mend or delete it.", path)
            continue
        if b"\\u0000" in content:
            event = Event.model_validate(storable(event.model_dump()))
        if event.text.strip() or not event.is_a_text:
            yield event.model_copy(update={"name": name, "local": False})


def _listed(folder: Path) -> Iterator[tuple[str, Path]]:
    for parent, _, names in os.walk(folder):
        paths = (Path(parent, name) for name in names if name.endswith(".json") and not name.startswith("."))
        month = Path(parent).relative_to(folder).as_posix()
        yield from ((f"{month}/{path.name}", path) for path in paths if not path.is_symlink())
