"""Data that a release has stored opens, whole, in every later one."""

import json
import shutil
from contextlib import closing

import pytest

from kenner.db.backups import restore
from kenner.db.opening import schema_of
from kenner.services import Services
from kenner.solutions.store import indexed_in_an_old_way
from tests.promises.sample import ERASED, SETTINGS, STORES, callers
from tests.servers import wait_until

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


def test_solutions_of_format_0002_are_found_before_and_after_they_are_indexed_anew(settings, db):
    with (STORES / "0002.backup").open("rb") as backup:
        restore(db, backup)
    with closing(Services(settings)) as services:
        before = services.solutions.match("The printer prints blank labels.")
        assert [services.solutions.editor.index_anew() for _ in range(2)] == [True, False]
        assert services.solutions.match("The printer prints blank labels.") == before != []
        with services.db.read() as conn:
            assert {one.source for one in services.memory.find(conn, "solutions").entries()} == {"problem", "passage"}


def test_a_running_kenner_indexes_older_solutions_by_itself(make_app, db):
    def old():
        with db.read() as conn:
            return indexed_in_an_old_way(conn, 1)

    with (STORES / "0002.backup").open("rb") as backup:
        restore(db, backup)
    assert old()
    with callers(make_app(**SETTINGS)):
        wait_until(lambda: not old())


@pytest.mark.only("sqlite")
def test_todays_format_has_its_sample(db):
    with db.read() as conn:
        assert schema_of(conn) in FORMATS, "run `python -m tests.promises.sample`"
