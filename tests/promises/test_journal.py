"""A journal of notes that a release has written gives the same lessons in every later one."""

import json
import shutil
from pathlib import Path

from tests.notes.projects import make_project
from tests.notes.test_sharing import Clone
from tests.promises.test_stores import as_far_as

SAMPLE = Path(__file__).with_name("journal-1")


def test_format_1(tmp_path):
    clone = Clone(make_project(tmp_path / "clone"))
    shutil.copytree(SAMPLE / "journal", clone.root / "agent-notes/journal")
    recorded = {one["text"]: one for one in json.loads((SAMPLE / "lessons.json").read_bytes())["items"]}
    found = clone.lessons()
    assert found.keys() == recorded.keys() and as_far_as(recorded, found) == recorded
