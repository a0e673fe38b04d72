"""Notes that travel by git: real clones, and plain git."""

import json
import random
import shutil
import subprocess
from contextlib import chdir
from pathlib import Path

import pytest
from typer.testing import CliRunner

from kenner.cli.commands import app
from kenner.errors import Conflict, InvalidInput, Misconfigured
from kenner.notes.comparing import Comparer
from tests.notes.projects import commit, git, make_project

DOCKER, AGAIN = "Integration tests need Docker running", "The integration tests need Docker to be running"
POETRY = "Install the dependencies with `poetry install`"
UV = "We no longer use Poetry; install the dependencies with `uv sync`"
PUSH, REDIS = "Never force-push to main", "Sessions are stored in Redis"
LOG = "Fixed the typo in the footer and merged PR #12"


class Clone:
    def __init__(self, root):
        self.root = root

    def notes(self, *arguments):
        with chdir(self.root):
            return CliRunner().invoke(app, ["notes", *map(str, arguments)], catch_exceptions=False).stdout

    def items(self, *arguments):
        return json.loads(self.notes(*arguments, "--json"))["items"]

    def lessons(self, *options):
        return {one["text"]: one for one in self.items("list", *options)}

    def records(self, *texts):
        for text in texts:
            self.notes("record", text, "--agent", self.root.name)
        commit(self.root)

    def clone(self, name):
        git(self.root, "clone", ".", f"../{name}")
        return Clone(self.root.with_name(name))

    def pull(self, other, how="--no-rebase"):
        git(self.root, "pull", how, "--no-edit", other.root)

    def files_with(self, text):
        files = (one for one in self.root.rglob("*") if one.is_file() and ".git" not in one.parts)
        return [one.name for one in files if text.encode() in one.read_bytes()]

    def changes(self):
        return subprocess.run(["git", "status", "--porcelain"], cwd=self.root, capture_output=True, text=True).stdout


@pytest.fixture
def ada(tmp_path):
    ada = Clone(make_project(tmp_path / "ada"))
    ada.notes("share")
    commit(ada.root)
    return ada


@pytest.mark.parametrize("how", ["--no-rebase", "--rebase", "--squash"])
def test_two_clones_record_and_a_fresh_one_has_the_same_lessons(ada, how):
    ada.records(POETRY)
    bo = ada.clone("bo")
    ada.records(DOCKER, PUSH)
    bo.records(AGAIN, UV, LOG)
    for one in (ada, bo):
        one.notes("export", "agent-notes")
        git(one.root, "add", "-A")
        git(one.root, "commit", "--allow-empty", "-m", "Export")
    git(ada.root, "config", "pull.rebase", "false")
    ada.pull(bo, how)
    git(ada.root, "commit", "--allow-empty", "-m", "Merge")
    lessons = ada.lessons()
    assert set(lessons) == {DOCKER, PUSH, UV}
    assert lessons[DOCKER]["agents"] == ["ada", "bo"]
    fresh = ada.clone("cy")
    assert fresh.items("recall", "dependencies") == ada.items("recall", "dependencies")
    assert fresh.lessons() == lessons
    assert fresh.changes() == ada.changes() == ""


def test_any_order_of_merging_gives_the_same_lessons(ada):
    chance, clones = random.Random(3), [ada.clone(name) for name in ("bo", "cy", "di")]
    texts = [
        DOCKER,
        AGAIN,
        f"{DOCKER}: `colima start`",
        POETRY,
        UV,
        PUSH,
        PUSH,
        REDIS,
        LOG,
        "Always force-push to main",
    ]
    for n, text in enumerate(chance.sample(texts, len(texts)) * 2):
        one = chance.choice(clones)
        one.notes("record", text)
        if n % 2 and (known := [*one.lessons().values()]):
            acts = [["pin"], ["record", "--helpful"], ["record", "--outdated"], ["edit", "--topic", "misc"]]
            one.notes(*chance.choice(acts), chance.choice(known)["id"])
        if n % 5 == 0:
            one.notes("export", "agent-notes")
        commit(one.root)
        if n % 7 == 0:
            one.pull(chance.choice(clones))
    results = []
    for n in range(3):
        merged = ada.clone(f"merged{n}")
        for one in chance.sample(clones, 3):
            merged.pull(one)
            merged.lessons()  # so that its cache has seen each state on the way
        results.append([merged.lessons("--status", status) for status in ("active", "superseded", "retired")])
    for one in clones:
        one.pull(merged)
        results.append([one.lessons("--status", status) for status in ("active", "superseded", "retired")])
    assert all(results[0]) and results == [results[0]] * 6


def test_a_revert_takes_a_note_back_even_from_the_export_and_a_worktree_behind(ada):
    ada.records(POETRY)
    ada.records(UV)
    git(ada.root, "worktree", "add", "../feature")
    assert list(ada.lessons()) == [UV]
    ada.notes("export", "agent-notes")
    git(ada.root, "revert", "--no-edit", "HEAD")
    ada.notes("export", "agent-notes")
    assert list(ada.lessons()) == [POETRY]
    assert "uv sync" not in (ada.root / "agent-notes/general.md").read_text()
    Clone(ada.root.with_name("feature")).notes("record", PUSH)
    assert set(ada.lessons()) == {POETRY, PUSH}


def test_a_fresh_clone_takes_the_verdicts_from_the_journal(ada, monkeypatch):
    for text in (POETRY, DOCKER, AGAIN, UV, LOG):
        ada.notes("record", text)
    ada.notes("export", "agent-notes")
    commit(ada.root)
    monkeypatch.delattr(Comparer, "relation")
    monkeypatch.delattr("kenner.notes.reading.verdicts")
    assert ada.clone("bo").lessons() == ada.lessons() != {}


def test_sharing_keeps_what_a_store_had_with_its_numbers_and_reasons(tmp_path):
    ada = Clone(make_project(tmp_path / "ada"))
    for text in (POETRY, DOCKER, DOCKER, PUSH, UV, LOG):
        ada.notes("record", text)
    ada.notes("record", REDIS, "--local")
    before = ada.lessons()
    ada.notes("record", "--outdated", before[PUSH]["id"])
    ada.notes("export", "agent-notes")
    commit(ada.root)
    assert "no longer tracks agent-notes/MEMORY.md" in ada.notes("share")
    commit(ada.root)
    assert {text: one["evidence"] for text, one in ada.lessons().items()} == {DOCKER: 2, UV: 1, REDIS: 1}
    bo = ada.clone("bo")
    assert set(bo.lessons()) == {DOCKER, UV} and not (bo.root / "agent-notes/MEMORY.md").exists()
    for one in (ada, bo):
        one.notes("pin", before[DOCKER]["id"])
        one.notes("record", PUSH)
        assert one.lessons()[DOCKER]["pinned"] and PUSH not in one.lessons()
    ada.notes("restore", 1)
    ada.notes("restore", "--decision", ada.items("why", "typo footer")[0]["id"])
    assert {POETRY, LOG} < set(ada.lessons())


def test_a_pull_that_brings_a_journal_neither_loses_nor_publishes_ones_own_notes(tmp_path):
    ada = Clone(make_project(tmp_path / "ada"))
    bo = ada.clone("bo")
    bo.notes("record", REDIS)
    ada.notes("share")
    ada.records(PUSH)
    bo.pull(ada)
    assert (set(bo.lessons()), bo.changes()) == ({PUSH, REDIS}, "")
    bo.notes("share")
    commit(bo.root)
    assert set(bo.clone("cy").lessons()) == {PUSH, REDIS}


def test_secrets_addresses_and_local_notes_are_not_tracked(ada):
    token = "ghp_" + "a1B2" * 9
    note = (
        f"Releases need {token} and a word with jo.ames@corp.example on +44 20 7946 0958; push to git@host.example:a/b"
    )
    ada.notes("record", note, "--agent", "ada@corp.example")
    ada.notes("record", REDIS, "--local")
    ada.notes("record", "--helpful", ada.lessons()[REDIS]["id"])
    ada.notes("export", "agent-notes")
    commit(ada.root)
    bo = ada.clone("bo")
    assert [bo.files_with(text) for text in (token, "corp.example", "7946", "Redis")] == [[]] * 4
    assert "push to git@host.example:a/b" in next(iter(bo.lessons()))
    assert ada.lessons()[REDIS]["local"]


def test_what_is_forgotten_leaves_every_clone_and_does_not_come_back(ada):
    ada.records(DOCKER, AGAIN, PUSH)
    bo, number = ada.clone("bo"), ada.lessons()[DOCKER]["id"]
    cy = ada.clone("cy")
    for one in (ada, bo, cy):
        one.notes("export", "agent-notes")
    bo.records(DOCKER, REDIS)
    for one in (ada, cy):
        assert "git's history keeps" in one.notes("forget", number)
        assert one.files_with("Docker") == []
        commit(one.root)
    bo.pull(ada)
    bo.pull(cy)
    bo.notes("export", "agent-notes")
    assert (set(bo.lessons()), bo.files_with("Docker")) == ({PUSH, REDIS}, [])
    with pytest.raises(Conflict, match="forgotten"):
        bo.notes("record", DOCKER)


def test_edits_that_cross_conflict_and_none_outlives_a_forgetting(ada):
    ada.records(DOCKER, PUSH)
    bo, numbers = ada.clone("bo"), {text: one["id"] for text, one in ada.lessons().items()}
    ada.notes("forget", numbers[DOCKER])
    bo.notes("edit", numbers[DOCKER], f"{DOCKER} first")
    for one in (ada, bo):
        one.notes("edit", numbers[PUSH], f"{PUSH}, says {one.root.name}")
        commit(one.root)
    bo.pull(ada)
    assert set(bo.lessons()) == set(bo.lessons("--conflicts")) == {f"{PUSH}, says ada", f"{PUSH}, says bo"}
    assert bo.files_with("Docker") == []


def test_a_reversal_is_undone_for_everyone(ada):
    ada.records(POETRY, UV)
    (decision,) = (one for one in ada.items("why") if one["action"] == "supersede")
    ada.notes("restore", "--decision", decision["id"])
    commit(ada.root)
    assert set(ada.clone("bo").lessons()) == {POETRY, UV}


def test_a_file_is_imported_once_for_all_clones_and_its_task_log_is_not_tracked(ada):
    (ada.root / "notes.md").write_text(f"- {DOCKER}\n- {LOG}\n")
    ada.notes("import", "notes.md")
    commit(ada.root)
    bo = ada.clone("bo")
    assert bo.files_with("typo") == ["notes.md"]
    bo.notes("import", "notes.md")
    assert [(one["evidence"], one["file"]) for one in bo.lessons().values()] == [(1, "notes.md")]


def test_a_bad_file_is_named_and_a_hostile_one_writes_nowhere_else(ada, caplog):
    ada.records(PUSH)
    folder = ada.root / "agent-notes/journal/2026-01"
    folder.mkdir(exist_ok=True)
    (folder / "torn.json").write_text("<<<<<<< HEAD\n")
    hostile = {"kind": "note", "at": "2026-01-01T00:00:00Z", "by": "x", "text": f"{REDIS}\0", "topic": "../../README"}
    (folder / "hostile.json").write_text(json.dumps(hostile))
    ada.notes("export", "agent-notes")
    assert len(ada.lessons()) == 2 and "torn.json is no entry" in caplog.text
    assert list(ada.root.parent.glob("*.md")) == list(ada.root.glob("*.md")) == []
    (ada.root / "agent-notes/journal/FORMAT").write_text("2\n")
    with pytest.raises(Misconfigured, match="newer Kenner"):
        ada.lessons()


def test_the_cache_can_be_deleted(ada):
    ada.records(DOCKER, AGAIN)
    before = ada.lessons()
    shutil.rmtree(ada.root / ".kenner")
    assert ada.lessons() == before


def test_sharing_needs_a_repository_that_would_track_the_journal(tmp_path):
    Path(plain := tmp_path / "plain").mkdir()
    with pytest.raises(InvalidInput, match="no repository"):
        Clone(plain).notes("share")
    ignoring = Clone(make_project(tmp_path / "ignoring"))
    (ignoring.root / ".gitignore").write_text("agent-notes/\n")
    with pytest.raises(InvalidInput, match="git ignores"):
        ignoring.notes("share")


@pytest.mark.only("postgres")
def test_the_cache_may_be_postgres(ada, database_url, monkeypatch):
    ada.records(POETRY, DOCKER, UV)
    lessons = ada.lessons()
    monkeypatch.setenv("KENNER_DATABASE_URL", database_url)
    assert ada.lessons() == lessons
    ada.notes("forget", lessons[UV]["id"])
    assert list(ada.lessons()) == [DOCKER]
