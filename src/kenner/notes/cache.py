"""Keeps readings on disk, so that after a merge only the new notes are read. It holds no text, and can be deleted."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from kenner.notes.events import Verdict
from kenner.notes.reading import Readings

_TABLE = "CREATE TABLE IF NOT EXISTS readings (kind, one, other, value, PRIMARY KEY (kind, one, other))"


@contextmanager
def cached(file: Path, readings: Readings) -> Iterator[Readings]:
    """Fills `readings` from the file, and then makes the file hold what they do."""
    with closing(sqlite3.connect(file)) as db:
        db.execute("PRAGMA secure_delete = ON")
        db.execute(_TABLE)
        stored = set()
        for kind, one, other, value in db.execute("SELECT * FROM readings"):
            stored.add((kind, one, other))
            if kind == "vector":
                readings.vectors[one] = np.frombuffer(value, np.float32)
            elif kind == "verdict":
                readings.verdicts[one] = Verdict.model_validate_json(value)
            else:
                readings.relations[one, other] = value
        yield readings
        rows: dict[tuple[str, int, int], object] = {("vector", n, 0): one for n, one in readings.vectors.items()}
        rows |= {("verdict", n, 0): one.model_dump_json() for n, one in readings.verdicts.items()}
        rows |= {("relation", *pair): one for pair, one in readings.relations.items()}
        with db:
            db.executemany("DELETE FROM readings WHERE (kind, one, other) = (?, ?, ?)", stored - rows.keys())
            db.executemany(
                "INSERT INTO readings VALUES (?, ?, ?, ?)", ((*key, rows[key]) for key in rows.keys() - stored)
            )
