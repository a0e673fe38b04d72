import pytest

from kenner.notes.repository import stale
from tests.notes.projects import commit, git, make_project


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = make_project(tmp_path_factory.mktemp("project"))
    (root / "src/app/old.py").write_text("class LegacyParser: ...\n")
    (root / "README.md").write_text("See LegacyParser and load_rates().")
    commit(root)
    (root / "src/app/old.py").unlink()
    commit(root)
    return root


@pytest.mark.parametrize(
    ("note", "gone"),
    [
        ("Dates are parsed in `src/app/old.py:12`", "src/app/old.py"),
        ("Dates are parsed in src/app/old.py.", "src/app/old.py"),
        ("Run `python tools/seed.py --all` first", "tools/seed.py"),
        ("`old.py` is slow", "old.py"),
        ("Fixtures live in `tests/fixtures/`", "tests/fixtures/"),
        ("`LegacyParser` chokes on tabs", "LegacyParser"),
        ("Call `load_rates()` once", "load_rates"),
        ("`app/billing.py` keeps `tax_table` in memory", "tax_table"),
        ("`compute_total()` in `src/app/billing.py` rounds down", None),
        ("`billing.py` is in `src/app/`", None),
        ("Totals end up in `report.json`", None),
        ("The bundle is `dist/main.js`", None),
        ("Raise `max_connections` on the server, and set `NODE_OPTIONS`", None),
        ("Never call `eval_string()`", None),
        ("`src/app/old.py` was removed", None),
        ("Node.js reads `/etc/app/conf.json` and/or `~/x/y.toml`, see https://a.io/b/c.html", None),
        ("Tests are `tests/<name>_test.py` or `tests/*.py`", None),
    ],
)
def test_what_is_gone_is_named(project, note, gone):
    assert stale(project, [note]) == [gone and f"the repository no longer has {gone}"]


def test_what_another_worktree_has_exists(tmp_path):
    root = make_project(tmp_path / "main")
    git(root, "worktree", "add", "../feature")
    (tmp_path / "feature/src/app/new.py").write_text("def fresh_idea(): ...")
    assert stale(root, ["`fresh_idea()` is in `src/app/new.py`"]) == [None]


def test_a_plain_folder_will_do(tmp_path):
    (tmp_path / "a.go").write_text("func parseDate() {}")
    assert [bool(one) for one in stale(tmp_path, ["Use `parseDate`", "Use `parseTime`"])] == [False, True]
