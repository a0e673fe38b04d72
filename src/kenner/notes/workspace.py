"""The notes as a command uses them: with no server, and with the files on this machine."""

import os
import shutil
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path
from typing import Literal, Self

from sqlalchemy import delete, select

from kenner.db.database import upsert
from kenner.db.opening import open_database
from kenner.db.tables.notes import note_places
from kenner.encoders.local import open_encoders
from kenner.errors import Conflict, InvalidInput
from kenner.llm.analyst import open_analyst
from kenner.memory.curator import Curator
from kenner.memory.journal import backlog
from kenner.memory.store import Memory
from kenner.notes import files, git, pages
from kenner.notes.files import NoteFile
from kenner.notes.notebook import Notebook
from kenner.notes.staleness import check_against
from kenner.settings import Settings, load_settings

Place = Literal["adopted", "repository"]


def shared_settings() -> Settings:
    """Unless they name a store, it is the one that all worktrees of the current repository share."""
    settings = load_settings()
    if settings.database_url or "data_dir" in settings.model_fields_set or not (home := git.shared_folder(Path.cwd())):
        return settings
    return settings.model_copy(update={"data_dir": home / settings.data_dir})


class Workspace:
    def __init__(self, settings: Settings) -> None:
        self._db = open_database(settings)
        memory = Memory(self._db, open_encoders(settings))
        self.notebook = Notebook(memory, open_analyst(settings), settings)
        self._curator = Curator(memory, {"topics": self.notebook.policy})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    def take_in(self, file: NoteFile) -> int:
        """Records what is new in a file, and returns the number of those notes."""
        if pages.is_ours(file.text):
            with self.notebook.reading() as bank:
                entries = bank.by_id(pages.numbers(file.text)).values() if bank else ()
            file = files.parsed(file.name, pages.added(file.text, entries))
        return self.notebook.recorder.record_new(file.agent, file.notes)

    def catch_up(self, progress: Callable[[int], object] = lambda done: None) -> int:
        """Picks up what was appended to adopted files, and works off the journal. Returns how many notes failed."""
        for file in self._adopted():
            self.take_in(file)
        self._curator.work_off(progress=progress)
        with self.notebook.reading() as bank:
            return backlog(bank.conn, bank.id).failed if bank else 0

    def check(self, repository: Path | None) -> None:
        """Checks for stale notes. A repository that was named once is used from then on."""
        if repository:
            check_against(self.notebook, repository)
            # A worktree may be removed; the main one stays.
            self._remember("repository", git.in_main_worktree(repository.resolve()))
        elif known := [path for path in self._places("repository") if path.is_dir()]:
            check_against(self.notebook, known[0])

    def export(self, folder: Path, budget: int, repository: Path | None = None) -> pages.Export:
        earlier = self._exported_to(folder)
        for file in earlier:
            self.take_in(file)
        self.catch_up()
        self.check(repository)
        with self.notebook.reading() as bank:
            entries = bank.entries() if bank else []
        export = pages.compose(entries, self.notebook.statuses(), budget)
        for name, text in export.files.items():
            self._replace(folder / name, text)
        for file in earlier:
            if Path(file.name).name not in export.files and pages.is_topic(file.text, Path(file.name).stem):
                self._replace(Path(file.name), None)
        for file in self._adopted():
            if pages.is_ours(file.text, "pointer"):
                self._replace(Path(file.name), pages.without_added(file.text))
        return export

    def adopt(self, memories: Sequence[NoteFile], folder: Path) -> dict[str, str]:
        """Records each file and leaves a pointer to `folder` in its place. Returns the backup of each."""
        self._exported_to(folder, adopting=[Path(file.name).resolve() for file in memories])
        backups = {}
        for file in memories:
            path = Path(file.name)
            if not pages.is_ours(file.text):
                backups[file.name] = str(_back_up(path))
            link = Path(os.path.relpath(folder.resolve(), path.resolve().parent)).as_posix()
            self._remember("adopted", path.resolve())
            self._replace(path, pages.pointer(file.agent, link))
        return backups

    def _exported_to(self, folder: Path, adopting: Sequence[Path] = ()) -> list[NoteFile]:
        """The files of an earlier export. Refuses a folder in which somebody else's file has a name that it needs."""
        needed = {name.lower() for name in (files.INDEX, *(f"{one.name}.md" for one in self.notebook.topics()))}
        ours = []
        for path in sorted(folder.glob("*.[mM][dD]")):
            if _begins_as_ours(path):
                ours += files.read_all([str(path)])
            elif path.name.lower() in needed and path.resolve() not in adopting:
                raise Conflict(f"Kenner did not write {path}, and leaves it alone. Adopt it, or use another folder.")
        return ours

    def _adopted(self) -> list[NoteFile]:
        copies = [copy for path in self._places("adopted") for copy in git.counterparts(path)]
        return files.read_all([str(copy) for copy in copies if copy.is_file()])

    def _replace(self, path: Path, text: str | None) -> None:
        """An agent may have written to the file since it was last read, so it is read once more."""
        for before in files.read_all([str(path)] if path.exists() else []):
            if before.text == text:
                return
            self.take_in(before)
        try:
            _write(path, text)
        except OSError as error:
            raise InvalidInput(f"{path} cannot be written: {error.strerror}.") from None

    def _places(self, kind: Place) -> list[Path]:
        with self._db.read() as conn:
            return sorted(map(Path, conn.scalars(select(note_places.c.path).filter_by(kind=kind))))

    def _remember(self, kind: Place, path: Path) -> None:
        with self._db.write() as conn:
            if kind == "repository":
                conn.execute(delete(note_places).filter_by(kind=kind))
            conn.execute(upsert(conn, note_places).values(kind=kind, path=str(path)).on_conflict_do_nothing())


def _begins_as_ours(path: Path) -> bool:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as opened:
            return pages.is_ours(opened.read(500))
    except OSError:
        return False


def _write(path: Path, text: str | None) -> None:
    """All at once, so that an agent never reads half a file."""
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


def _back_up(path: Path) -> Path:
    names = (path.with_name(f"{path.name}{f'.{n}' if n else ''}.bak") for n in count())
    backup = next(name for name in names if not name.exists())
    try:
        shutil.copy2(path, backup)
    except OSError as error:
        raise InvalidInput(f"{path} cannot be backed up: {error.strerror}.") from None
    return backup
