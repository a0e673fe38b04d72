import json
import subprocess
import sys
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import pytest
from typer.testing import CliRunner

from kenner.cli.commands import app
from kenner.errors import Conflict, InvalidInput
from tests.notes.projects import commit, git, make_project

DOCKER = "Integration tests need Docker running"
PUSH = "Never force-push to main"
BILLING = "Totals are rounded in `src/app/billing.py`, so never round them again"
LOG = "Fixed the typo in the footer and merged PR #12"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(root := make_project(tmp_path / "main"))
    return root


def notes(*arguments, given=None):
    return CliRunner().invoke(app, ["notes", *map(str, arguments)], input=given, catch_exceptions=False).stdout


def report(*arguments):
    return json.loads(notes(*arguments, "--json"))


def memory_file(agent, *lines):
    file = Path(".claude/agent-memory", agent, "MEMORY.md")
    file.parent.mkdir(parents=True)
    file.write_text("# Memory\n\n" + "".join(f"- {line}\n" for line in lines), encoding="utf-8")
    return file


def append(file, text):
    with Path(file).open("a", encoding="utf-8") as opened:
        opened.write(text)


def exported(*options):
    notes("export", "out", *options)
    return {file.name: file.read_text(encoding="utf-8") for file in Path("out").iterdir()}


def recalled(query="anything"):
    return {item["text"]: item for item in report("recall", query, "--limit", 200)["items"]}


def test_an_audit_gives_each_note_a_verdict_and_changes_nothing(project):
    Path("src/app/old.py").write_text("DATES = 1")
    commit(project)
    Path("src/app/old.py").unlink()
    first = memory_file("ada", DOCKER, LOG, "Dates are always parsed in `src/app/old.py`")
    memory_file("bo", "The integration tests need Docker to be running", BILLING)
    found = report("audit", f"./{first}", ".", "--repo", ".")
    assert [entry["verdict"] for entry in found["entries"]] == ["keep", "task_log", "stale", "duplicate", "keep"]
    assert found["entries"][3]["duplicate_of"] == {"file": f"./{first}", "line": 3}
    assert found["across_agents"][0]["agents"] == ["ada", "bo"]
    assert "ada, bo" in notes("audit", ".")
    assert not Path(".kenner").exists()


@pytest.mark.parametrize("content", ["- Größe".encode("latin-1"), "- note".encode("utf-16"), b"a\x00b", None])
def test_a_file_that_cannot_be_read_is_named_and_stops_the_import(content):
    if content:
        Path("bad.md").write_bytes(content)
    with pytest.raises(InvalidInput, match=r"bad\.md"):
        notes("import", memory_file("ada", DOCKER), "bad.md")
    assert recalled() == {}


def test_importing_again_takes_only_what_is_new():
    file = memory_file("ada", DOCKER, LOG)
    assert report("import", file) == {"files": 1, "new": 2, "kept": 1}
    append(file, f"- {PUSH}\n")
    assert report("import", file) == {"files": 1, "new": 1, "kept": 2}
    assert recalled()[DOCKER]["evidence"] == 1


def test_an_export_keeps_its_budget_puts_the_best_first_and_says_what_is_left():
    notes("import", memory_file("ada", *(f"Worker {n} must listen on port {7000 + n}" for n in range(120))))
    notes("record", "Worker 99 must listen on port 7099", "--agent", "bo", "--status", "on the workers")
    before = exported("--budget", 2000)
    assert 1900 < sum(len(text.encode()) for text in before.values()) <= 2000
    assert any(text.split("\n")[3].endswith("7099") for text in before.values())
    left = 120 - sum(text.count("must listen") for text in before.values())
    assert f"{left} more notes" in before["MEMORY.md"]
    assert "bo: on the workers" in before["MEMORY.md"]
    notes("record", LOG)
    assert exported("--budget", 2000) == before
    assert len(recalled()) == 120


def test_an_export_leaves_other_files_alone_and_picks_up_lines_added_to_its_own():
    notes("record", "Reset the database like this:\n```sh\n# all of it\n\nmake reset\n```", "--topic", "meta")
    Path("out").mkdir()
    Path("out/MEMORY.md").write_text("mine")
    with pytest.raises(Conflict, match=r"MEMORY\.md"):
        exported()
    assert [file.read_text() for file in Path("out").iterdir()] == ["mine"]
    Path("out/MEMORY.md").rename("out/mine.md")
    exported()
    append("out/meta.md", f"- {PUSH}\n")
    append("out/MEMORY.md", f"{DOCKER}\n")
    files = exported()
    assert (files["mine.md"], PUSH in "".join(files.values())) == ("mine", True)
    assert [item["evidence"] for item in recalled().values()] == [1, 1, 1]
    for text in (PUSH, DOCKER):
        notes("record", "--outdated", recalled()[text]["id"])
    assert set(exported()) == {"MEMORY.md", "meta.md", "mine.md"}


def test_every_export_checks_for_stale_notes_again(project):
    def is_exported():
        return BILLING in "".join(exported().values())

    notes("import", memory_file("ada", BILLING), "--repo", ".")
    assert is_exported()
    git(project, "rm", "src/app/billing.py")
    assert not is_exported()
    assert "no longer has src/app/billing.py" in notes("why", "totals rounded")
    git(project, "checkout", "HEAD", "src")
    assert is_exported()
    git(project, "rm", "src/app/billing.py")
    assert not is_exported()
    notes("restore", report("why")["items"][0]["memory_id"])
    assert is_exported()


def test_what_is_only_not_found_is_marked_and_stays():
    notes("record", "Seeds are always loaded by `tools/seed.py`")
    assert "(Kenner: not found in the repository: tools/seed.py)" in "".join(exported("--repo", ".").values())
    exported()
    assert [item["evidence"] for item in recalled().values()] == [1]


def test_a_pinned_note_and_a_new_one_reach_a_full_export():
    lines = [f"Worker {n} must listen on port {7000 + n}" for n in range(40)]
    notes("import", memory_file("ada", *lines), memory_file("bo", *lines))
    for text in (PUSH, BILLING):
        notes("record", text)
    assert BILLING in "".join(exported("--budget", 1500).values())
    assert lines[-1] not in "".join(exported("--budget", 1500).values())
    notes("pin", recalled()[lines[-1]]["id"])
    assert lines[-1] in "".join(exported("--budget", 1500).values())


def test_people_list_edit_and_forget_without_being_asked():
    file = memory_file("ada", DOCKER)
    notes("import", file)
    assert f"{DOCKER}\n    ada, {datetime.now(UTC):%Y-%m-%d}, from {file}" in notes("list")
    with pytest.raises(InvalidInput, match="Give the new text"):
        notes("edit", 1)
    assert "It is now note 2" in notes("edit", 1, given=f"{DOCKER} and healthy\n")
    notes("edit", 2, "--topic", "Testing", "--path", "tests/")
    assert "and healthy\n  (Kenner: only in tests/)" in exported()["testing.md"]
    assert f"{file} has it too" in notes("forget", 1)
    notes("forget", 2)
    assert [one for one in Path().rglob("*") if one.is_file() and b"Docker" in one.read_bytes()] == [file]
    notes("import", memory_file("bo", DOCKER))
    assert recalled() == {}


def test_topics_come_from_files_headings_and_clusters():
    file = memory_file("ada", PUSH)
    append(file, "## Payments\n- Refunds are always asynchronous\n- Amounts are kept in cents\n")
    file.with_name("deploys.md").write_text("- Deploys need two approvals\n- Never deploy on a Friday\n")
    notes("import", file.parent)
    for text in ("Redis evicts keys above 2 GB", "Redis needs TLS outside the VPC", "Use Redis streams for the outbox"):
        notes("record", text)
    topics = Counter(item["topic"] for item in report("list")["items"])
    assert (topics["payments"], topics["redis"], topics["deploys"] >= 2) == (2, 3, True)


def test_claude_codes_layout_is_read_as_an_index_and_its_memories():
    file = memory_file(
        "ada", "[Real database](feedback_db.md) — no mocks", "[Freeze](gone.md) — never merge on Fridays"
    )
    body = "Tests must hit a real database.\n\n**Why:** mocks hid a broken migration.\n\nUse the `db` fixture."
    about = "name: Real database\ndescription: Tests: no mocks\nmetadata:\n  type: feedback\npaths:\n  - 'tests/**'"
    file.with_name("feedback_db.md").write_text(f"---\n{about}\n---\n{body}\n")
    assert report("audit", file)["dead_links"] == [
        {"file": str(file), "line": 4, "target": str(file.with_name("gone.md"))}
    ]
    assert "gone.md, which does not exist" in CliRunner().invoke(app, ["notes", "import", str(file)]).stderr
    found = recalled()
    assert found.pop(" ".join(body.split()))["paths"] == ["tests/**"]
    assert ["never merge on Fridays" in text for text in found] == [True]


def test_adoption_is_undone_with_what_was_added_since():
    file = memory_file("ada", DOCKER)
    original = file.read_text()
    notes("adopt", file, "--yes")
    append(file, f"- {PUSH}\n")
    notes("adopt", ".", "--undo")
    assert (file.read_text(), list(file.parent.glob("*.bak"))) == (f"{original}\n- {PUSH}\n", [])
    assert list(recalled()) == [DOCKER]


def test_why_explains_a_drop_and_restore_undoes_it():
    notes("record", "-", given=LOG)
    (decision,) = report("why", "typo footer")["items"]
    assert (decision["action"], decision["text"]) == ("drop", LOG)
    notes("restore", "--decision", decision["id"])
    assert "kept by hand" in notes("why", recalled()[LOG]["id"])


def test_adoption_asks_backs_up_and_goes_on_picking_up():
    file = memory_file("ada", DOCKER, LOG)
    original = file.read_bytes()
    notes("adopt", ".", given="n\n")
    assert (file.read_bytes(), Path(".kenner").exists()) == (original, False)
    assert "agent-notes/MEMORY.md" in notes("adopt", ".", given="y\n")
    pointer = file.read_text()
    assert "../../../agent-notes/MEMORY.md" in pointer
    append(file, f"\n## Git\n- {PUSH}\n")
    assert {text: item["agents"] for text, item in recalled().items()} == {DOCKER: ["ada"], f"Git: {PUSH}": ["ada"]}
    notes("export", "agent-notes")
    assert file.read_text() == pointer
    assert report("adopt", ".", "--yes")["backups"] == {}
    assert [backup.read_bytes() for backup in file.parent.glob("*.bak")] == [original]


def test_adoption_takes_in_the_files_that_a_memory_lists():
    file = memory_file("ada", "[Git](git.md), and see README.md")
    file.with_name("git.md").write_text(f"---\nname: git\n---\n{PUSH}\n")
    file.with_name("README.md").write_text(DOCKER)
    notes("adopt", file, "--yes")
    assert {PUSH, DOCKER} & recalled().keys() == {PUSH}
    assert PUSH in file.with_name("git.md").read_text()


def test_a_file_that_is_put_back_after_adoption_is_not_changed_again():
    file = memory_file("ada", DOCKER)
    original = file.read_bytes()
    notes("adopt", file, "--yes")
    file.write_bytes(original)
    exported()
    assert file.read_bytes() == original


def test_worktrees_share_one_store_unless_a_data_folder_is_set(project, tmp_path, monkeypatch):
    file = memory_file("ada", DOCKER)
    notes("adopt", file, "--yes")
    commit(project)
    git(project, "worktree", "add", "../feature")
    append(tmp_path / "feature" / file, f"- {PUSH}\n")
    monkeypatch.chdir(tmp_path / "feature/src")
    notes("record", BILLING)
    monkeypatch.chdir(project)
    assert set(recalled()) == {DOCKER, PUSH, BILLING}
    monkeypatch.setenv("KENNER_DATA_DIR", str(tmp_path / "own"))
    assert recalled() == {}


def test_many_processes_record_at_once_without_a_model_or_the_server():
    program = (
        "import sys, atexit; from kenner.cli import main;"
        "atexit.register(lambda: print({'fastapi', 'kenner.services', 'ctranslate2'} & sys.modules.keys())); main()"
    )
    commands = [[sys.executable, "-c", program, "notes", "record", DOCKER, "--agent", f"a{n}"] for n in range(4)]
    running = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for command in commands]
    assert [process.communicate()[0] for process in running] == ["Recorded.\nset()\n"] * 4
    assert sorted(recalled()[DOCKER]["agents"]) == ["a0", "a1", "a2", "a3"]
