import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import insert, select, text

from kenner.db.columns import metadata
from kenner.db.database import after_commit, after_rollback
from kenner.db.opening import migrate, open_database
from kenner.db.paging import Paging, paged
from kenner.db.tables.install import properties
from kenner.errors import InvalidInput, Misconfigured, StorageUnavailable
from kenner.settings import load_settings


def test_the_migrations_build_exactly_the_tables(db):
    def ours(name, kind, parents):
        return not (name or "").startswith("procrastinate_")

    with db.read() as conn:
        context = MigrationContext.configure(conn, opts={"version_table": "kenner_version", "include_name": ours})
        assert compare_metadata(context, metadata) == []


def test_a_store_from_a_newer_version_is_refused(db):
    with db.write() as conn:
        conn.execute(text("UPDATE kenner_version SET version_num = '9999'"))
    with pytest.raises(Misconfigured, match="newer Kenner"):
        migrate(db)


def test_an_unusable_data_folder_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StorageUnavailable, match="KENNER_DATA_DIR"):
        open_database(load_settings(data_dir=tmp_path / "file" / "data"))


def test_a_new_data_folder_is_hidden_from_git_and_a_shared_one_is_not(tmp_path):
    open_database(load_settings(data_dir=tmp_path / "new")).close()
    open_database(load_settings(data_dir=tmp_path)).close()
    assert [(file.parent.name, file.read_text()) for file in tmp_path.rglob(".gitignore")] == [("new", "*\n")]


def test_a_failed_transaction_leaves_nothing_and_runs_only_its_rollback_hooks(db):
    ran = []
    with pytest.raises(ZeroDivisionError), db.write() as conn:
        conn.execute(insert(properties).values(name="a", value="b"))
        after_commit(conn, lambda: ran.append("commit"))
        after_rollback(conn, lambda: ran.append("rollback"))
        raise ZeroDivisionError
    with db.read() as conn:
        assert conn.scalar(select(properties.c.value).filter_by(name="a")) is None
    assert ran == ["rollback"]


def test_digests_last_over_a_restart_and_keep_their_parts_apart(db, settings):
    again = open_database(settings)
    assert db.digest("a", "bc") == again.digest("a", "bc") != db.digest("ab", "c")
    again.close()


def test_pages_cover_every_row_once(db):
    query = select(properties.c.name).filter_by(value="row")
    with db.write() as conn:
        conn.execute(insert(properties), [{"name": str(n), "value": "row"} for n in range(5)])
        first = paged(conn, query, [properties.c.name], Paging(3), lambda row: row.name)
        second = paged(conn, query, [properties.c.name], Paging(3, first.next), lambda row: row.name)
        assert ([*first.items, *second.items], second.next) == (list("43210"), None)
        with pytest.raises(InvalidInput, match="cursor"):
            paged(conn, query, [properties.c.name], Paging(3, "nonsense"), tuple)
