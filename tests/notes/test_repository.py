import pytest

from kenner.notes.repository import Lack, lacks
from tests.notes.projects import commit, git, make_project


def gone(what):
    return Lack(f"the repository no longer has {what}", gone=True)


def not_found(what):
    return Lack(f"not found in the repository: {what}", gone=False)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = make_project(tmp_path_factory.mktemp("project"))
    (root / "src/app/old.py").write_text("class LegacyParser: ...\n")
    (root / "README.md").write_text("See LegacyParser and load_rates().")
    (root / "src/rates.py").write_text("RATES = {}\n")
    commit(root)
    (root / "src/app/old.py").unlink()
    (root / "src/rates.py").rename(root / "src/app/tariffs.py")
    commit(root)
    return root


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        ("Dates are parsed in `src/app/old.py:12`", gone("src/app/old.py")),
        ("Dates are parsed in src/app/old.py.", gone("src/app/old.py")),
        ("`old.py` is slow", gone("old.py")),
        ("`LegacyParser` chokes on tabs", gone("LegacyParser")),
        ("Keep `src/app/old.py` in step with `src/app/billing.py`", not_found("src/app/old.py")),
        ("Rates are in `src/rates.py`", not_found("src/rates.py")),
        ("Run `python tools/seed.py --all` first", not_found("tools/seed.py")),
        ("Fixtures live in `tests/fixtures/`", not_found("tests/fixtures/")),
        ("Call `load_rates()` once", not_found("load_rates")),
        ("`app/billing.py` keeps `tax_table` in memory", not_found("tax_table")),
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
def test_a_note_is_stale_only_where_git_shows_that_all_it_names_went(project, note, expected):
    assert lacks(project, [note]) == [expected]


def test_what_another_worktree_has_exists(tmp_path):
    root = make_project(tmp_path / "main")
    git(root, "worktree", "add", "../feature")
    (tmp_path / "feature/src/app/new.py").write_text("def fresh_idea(): ...")
    assert lacks(root, ["`fresh_idea()` is in `src/app/new.py`"]) == [None]


def test_a_plain_folder_will_do(tmp_path):
    (tmp_path / "a.go").write_text("func parseDate() {}")
    assert lacks(tmp_path, ["Use `parseDate()`", "Use `parseTime()`"]) == [None, not_found("parseTime")]
