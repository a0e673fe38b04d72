"""Data that a release has stored opens, whole, in every later one."""

import json
import shutil

import pytest

from kenner.db.backups import restore
from kenner.db.opening import schema_of
from tests.promises.sample import ERASED, SETTINGS, STORES, callers

FORMATS = sorted(file.stem for file in STORES.glob("*.db"))


def as_far_as(recorded, current):
    """`current` without the fields that were added since."""
    if isinstance(recorded, dict) and isinstance(current, dict):
        return {key: as_far_as(value, current[key]) for key, value in recorded.items() if key in current}
    if isinstance(recorded, list) and isinstance(current, list) and len(recorded) == len(current):
        return list(map(as_far_as, recorded, current))
    return current


def assert_whole(app, name):
    with callers(app) as (ada, staff):
        for path, recorded in json.loads((STORES / f"{name}.json").read_bytes()).items():
            assert as_far_as(recorded, staff.get(path)) == recorded, path
        assert "Node 22" in ada.chat("What do you know about my setup?")["text"]
        assert "coated side up" in ada.chat("The printer prints blank labels.")["text"]
        assert staff.post("/api/banks/b/recall", {"query": "gate"})["items"][0]["ref"] == "r1"
        assert staff.post("/api/tickets/import", {"items": [ERASED]})["erased"] == 1


@pytest.mark.only("sqlite")
@pytest.mark.parametrize("name", FORMATS)
def test_a_stored_database_opens_whole(make_app, settings, name):
    settings.data_dir.mkdir()
    shutil.copy(STORES / f"{name}.db", settings.data_dir / "kenner.db")
    assert_whole(make_app(**SETTINGS), name)


@pytest.mark.parametrize("name", FORMATS)
def test_a_stored_backup_restores_whole(make_app, db, name):
    with (STORES / f"{name}.backup").open("rb") as backup:
        restore(db, backup)
    assert_whole(make_app(**SETTINGS), name)


@pytest.mark.only("sqlite")
def test_todays_format_has_its_sample(db):
    with db.read() as conn:
        assert schema_of(conn) in FORMATS, "run `python -m tests.promises.sample`"
