"""The notes as a command uses them: with no server, and with the files on this machine."""

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import count, takewhile
from pathlib import Path
from typing import Self

from filelock import FileLock

from kenner.db.opening import open_database
from kenner.encoders.local import open_encoders
from kenner.errors import Conflict, InvalidInput, NotFound
from kenner.llm.analyst import open_analyst
from kenner.memory.bank import Bank
from kenner.memory.store import Memory
from kenner.notes import files, git, hooks, pages, tracked
from kenner.notes.files import NoteFile, own_folder
from kenner.notes.lessons import numbered
from kenner.notes.notebook import Notebook
from kenner.notes.places import Place, forget_place, places, remember
from kenner.notes.shared import Shared
from kenner.notes.staleness import check_against
from kenner.settings import Settings, load_settings
from kenner.text.packaged import packaged


def shared_settings() -> Settings:
    """Unless they name a store, it is the one that all worktrees of the current repository share."""
    settings = load_settings()
    if "data_dir" in settings.model_fields_set or not (home := git.shared_folder(Path.cwd())):
        return settings
    return settings.model_copy(update={"data_dir": home / settings.data_dir})


class Workspace:
    def __init__(self, settings: Settings, folder: Path | None = None) -> None:
        """`folder` is where the command runs."""
        self._db, self._data_dir, self._folder = open_database(settings), settings.data_dir, folder
        self.notebook = Notebook(Memory(self._db, open_encoders(settings)), open_analyst(settings), settings, folder)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    def take_in(self, file: NoteFile, local: bool = False) -> int:
        """Records what is new in a file, and returns the number of those notes."""
        if pages.is_ours(file.text):
            known = {}
            with self.notebook.reading() as bank:
                for number in pages.numbers(file.text):
                    with suppress(NotFound, Conflict):
                        known[number] = numbered(bank, number).text
            file = files.parsed(file.name, pages.added(file.text, known))
        return self.notebook.recorder.record_new(file, local)

    def catch_up(self, progress: Callable[[int], object] = lambda done: None) -> int:
        """Picks up what was appended to adopted files, and works off the journal. Returns how many notes failed."""
        for file in self._adopted():
            self.take_in(file)
        return self.notebook.catch_up(progress)

    def check(self, repository: Path | None) -> None:
        """Checks for stale notes. A repository that was named once is used from then on."""
        if repository:
            check_against(self.notebook, repository)
            # A worktree may be removed; the main one stays.
            self._remember("repository", git.in_main_worktree(repository.resolve()))
        elif known := [path for path in self._places("repository") if path.is_dir()]:
            check_against(self.notebook, known[0])
        if isinstance(store := self.notebook.store(), Shared):
            store.write_verdicts()

    def export(self, folder: Path, budget: int, repository: Path | None = None) -> pages.Export:
        with FileLock(own_folder(self._data_dir) / "export.lock"):
            self.catch_up()
            earlier = self._exported_to(folder)
            if sum(self.take_in(file) for file in earlier):
                self.catch_up()
            self.check(repository)
            kept = self.notebook.active()
            export = pages.compose(kept, self.notebook.statuses(), budget)
            self._refuse_others(folder, list(export.files))
            self._remember("exported", folder.resolve())
            for name, text in export.files.items():
                self._replace(folder / name, text)
            for file in earlier:
                if Path(file.name).name not in export.files and pages.is_topic(file.text, Path(file.name).stem):
                    self._replace(Path(file.name), None)
            for file in self._adopted():
                if pages.is_ours(file.text, "pointer"):
                    self._replace(Path(file.name), pages.without_added(file.text))
            if isinstance(self.notebook.store(), Shared):
                _hide_from_git(folder)
            self.brief_hooks((folder.resolve(), budget, export.files[files.INDEX]))
        return export

    def brief_hooks(self, exported: tuple[Path, int, str] | None = None) -> None:
        """Gives the hooks the lessons as they now are."""
        lessons = [
            (one.id, one.line, one.text, one.paths, one.conflicts, one.pinned) for _, one in self.notebook.active()
        ]
        hooks.brief(own_folder(self._data_dir), lessons, exported)

    def share(self, budget: int) -> tuple[int, list[str]]:
        """Returns the number of notes that are now tracked, and the exported files that no longer are."""
        if not (root := git.top(self._folder or Path.cwd())):
            raise InvalidInput("Notes are shared through git, and this folder is in no repository.")
        self.catch_up()
        for file in self._exported_to(folder := root / tracked.FOLDER):
            self.take_in(file)
        self._refuse_others(folder, [files.INDEX])
        tracked.start(root)
        store = self.notebook.store()
        assert isinstance(store, Shared)
        published = store.publish()
        untracked: list[str] = []
        for place in {folder, *(one for one in self._places("exported") if one.is_relative_to(root))}:
            # Two branches would each rewrite them.
            ours = [file.name for file in self._exported_to(place)]
            untracked += git.lines(root, "ls-files", "--", *ours) if ours else ()
        if untracked:
            git.answer(root, "update-index", "--force-remove", "--", *untracked)
        self.export(folder, budget)
        return published, untracked

    def forget(self, note_id: int, actor: str) -> list[Path]:
        """Returns the files that are not Kenner's to change, and still hold the text."""
        self.catch_up()
        lesson = self.notebook.lesson(note_id)
        exports = [file for folder in self._places("exported") for file in self._exported_to(folder)]
        for file in exports:
            self.take_in(file)
        self.notebook.forget(note_id, actor)
        for file in exports:
            with self.notebook.reading() as bank:
                gone = [number for number in pages.numbers(file.text) if not _is_kept(bank, number)]
            if gone:
                files.write(Path(file.name), pages.without(file.text, gone))
        self.brief_hooks()
        root = git.top(self._folder or Path.cwd()) or Path.cwd()
        others = [path for adopted in self._places("adopted") for path in (adopted, *_backups(adopted))]
        end = " ".join(lesson.text.split()[-6:])
        sources = {*others, *([root / lesson.file] if lesson.file else ())}
        return sorted(
            one for one in sources if one.is_file() and end in " ".join(one.read_text("utf-8", "replace").split())
        )

    def adopt(self, memories: Sequence[NoteFile], folder: Path) -> dict[str, str]:
        """Records each file and leaves a pointer to `folder` in its place. Returns the backup of each."""
        needed = [files.INDEX, *(f"{one.name}.md" for one in self.notebook.topics())]
        self._refuse_others(folder, needed, adopting=[Path(file.name).resolve() for file in memories])
        backups = {}
        for file in memories:
            path = Path(file.name)
            if not pages.is_ours(file.text):
                backups[file.name] = str(_back_up(path))
            link = Path(os.path.relpath(folder.resolve(), path.resolve().parent)).as_posix()
            self._remember("adopted", path.resolve())
            self._replace(path, pages.pointer(file.agent, link))
        return backups

    def give_back(self, pointers: Sequence[NoteFile]) -> dict[str, str]:
        """Puts each file's latest backup in its place, with the lines that were added since. The lessons stay."""
        if lost := [file.name for file in pointers if not _backups(Path(file.name))]:
            raise InvalidInput(f"There is no backup beside {', '.join(lost)}. Take the file from git's history.")
        used = {}
        for file in pointers:
            backup, added = _backups(path := Path(file.name))[-1], pages.added(file.text, {}).strip()
            backup.replace(path.resolve())
            if added:
                files.write(path, f"{files.read(path).rstrip()}\n\n{added}\n")
            with self._db.write() as conn:
                forget_place(conn, "adopted", path.resolve())
            used[file.name] = str(backup)
        return used

    def _exported_to(self, folder: Path) -> list[NoteFile]:
        """The files of an earlier export."""
        paths = sorted(filter(_begins_as_ours, folder.glob("*.[mM][dD]")))
        return [files.parsed(str(path), files.read(path)) for path in paths]

    def _refuse_others(self, folder: Path, needed: Sequence[str], adopting: Sequence[Path] = ()) -> None:
        for path in sorted(folder.glob("*.[mM][dD]")):
            if path.name.lower() in map(str.lower, needed) and not (
                _begins_as_ours(path) or path.resolve() in adopting
            ):
                raise Conflict(f"Kenner did not write {path}, and leaves it alone. Adopt it, or use another folder.")

    def _adopted(self) -> list[NoteFile]:
        copies = [copy for path in self._places("adopted") for copy in git.counterparts(path)]
        return files.read_all([str(copy) for copy in copies if copy.is_file()])

    def _replace(self, path: Path, text: str | None) -> None:
        """An agent may have written to the file since it was last read, so it is read once more."""
        if path.exists():
            if (before := files.read(path)) == text:
                return
            self.take_in(files.parsed(str(path), before))
        files.write(path, text)

    def _places(self, kind: Place) -> list[Path]:
        with self._db.read() as conn:
            return places(conn, kind)

    def _remember(self, kind: Place, path: Path) -> None:
        with self._db.write() as conn:
            remember(conn, kind, path)


def _is_kept(bank: Bank | None, number: int) -> bool:
    with suppress(NotFound):
        return bool(numbered(bank, number))
    return False


def _hide_from_git(folder: Path) -> None:
    """A folder that has other Markdown, or rules of its own, is not Kenner's to hide."""
    if not (folder / ".gitignore").exists() and all(map(_begins_as_ours, folder.glob("*.md"))):
        files.write(folder / ".gitignore", packaged(__package__, "pages")["ignore"])


def _begins_as_ours(path: Path) -> bool:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as opened:
            return pages.is_ours(opened.read(500))
    except OSError:
        return False


def _backup_names(path: Path) -> Iterator[Path]:
    return (path.with_name(f"{path.name}{f'.{n}' if n else ''}.bak") for n in count())


def _backups(path: Path) -> list[Path]:
    return list(takewhile(Path.exists, _backup_names(path)))


def _back_up(path: Path) -> Path:
    backup = next(name for name in _backup_names(path) if not name.exists())
    try:
        shutil.copy2(path, backup)
    except OSError as error:
        raise InvalidInput(f"{path} cannot be backed up: {error.strerror}.") from None
    return backup
