"""The folders and files on this machine that a store of notes remembers."""

from pathlib import Path
from typing import Literal

from sqlalchemy import Connection, delete, select

from kenner.db.database import upsert
from kenner.db.tables.notes import note_places

Place = Literal["adopted", "exported", "repository", "journal", "replayed", "arranged"]
"""The last two are no paths: they tell up to where the journal is replayed, and the lessons are sorted into topics."""


def places(conn: Connection, kind: Place) -> list[Path]:
    return sorted(map(Path, conn.scalars(select(note_places.c.path).filter_by(kind=kind))))


def remember(conn: Connection, kind: Place, path: Path) -> None:
    if kind not in ("adopted", "exported"):
        conn.execute(delete(note_places).filter_by(kind=kind))
    conn.execute(upsert(conn, note_places).values(kind=kind, path=str(path)).on_conflict_do_nothing())


def forget_place(conn: Connection, kind: Place, path: Path) -> None:
    conn.execute(delete(note_places).filter_by(kind=kind, path=str(path)))
