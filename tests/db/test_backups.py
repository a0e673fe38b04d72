import gzip
import io
import json
import stat
from contextlib import closing

import numpy as np
import pytest
from sqlalchemy import JSON, BigInteger, Boolean, Float, Integer, Text, func, insert, select

from kenner.db.backups import _CODECS, back_up, restore
from kenner.db.columns import metadata, new_id, now
from kenner.db.opening import open_database
from kenner.db.tables.desk import customers, tombstones
from kenner.errors import Conflict, InvalidInput
from kenner.memory.entries import Draft
from kenner.settings import load_settings
from tests import databases
from tests.commands import kenner


@pytest.fixture
def filled(app, caller, staff, memory):
    ada = caller("ada", name="Ada Müller")
    first = ada.chat("We run Postgres 16 on Neon.\nGrüße \u2028 🙂 \\N")
    staff.post(f"/api/tickets/{first['ticket_id']}/messages", {"text": "Raise the export timeout in the settings."})
    staff.post(f"/api/tickets/{first['ticket_id']}/resolve", {})
    staff.post("/api/solutions", {"problem": "Exports time out", "solution": "Export one month at a time."})
    staff.curate()
    app._running._runner.stop()
    with memory.db.write() as conn:
        bank = memory.bank(conn, "named", "b")
        old, new = (bank.add(Draft(text, memory.embed("named", [text])[0], now())) for text in ("old", "new"))
        bank.set_status(old.id, "superseded", new.id)
    return memory.db


def packed(db):
    back_up(db, out := io.BytesIO())
    return out.getvalue()


def contents(db):
    with db.read() as conn:
        return {
            table.name: sorted(
                repr([value.tolist() if isinstance(value, np.ndarray) else value for value in row])
                for row in conn.execute(select(table))
            )
            for table in metadata.sorted_tables
        }


def sqlite(folder):
    return closing(open_database(load_settings(data_dir=folder)))


def test_every_row_comes_back(filled, tmp_path):
    with sqlite(tmp_path / "copy") as copy:
        restore(copy, io.BytesIO(packed(filled)))
        assert contents(copy) == contents(filled)


def test_every_column_is_of_a_type_that_json_holds_or_that_has_a_codec():
    kinds = {type(column.type) for table in metadata.sorted_tables for column in table.c}
    assert kinds - _CODECS.keys() <= {BigInteger, Boolean, Float, Integer, JSON, Text}


@pytest.mark.only("sqlite")
def test_an_install_moves_to_postgres_and_goes_on_there(filled, settings, make_app, caller, tmp_path):
    done = kenner(settings, "backup", file := tmp_path / "kenner.backup", "--json")
    assert json.loads(done.stdout)["rows"]["customers"] == 1
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    with databases.database() as url:
        moved = make_app(database_url=url)
        done = kenner(moved._settings, "restore", "-", input=file.read_bytes(), text=False)
        assert b"1 customer, 1 ticket," in done.stdout
        with closing(open_database(moved._settings)) as db:
            assert contents(db) == contents(filled)
            assert db.digest("a") == filled.digest("a")
        ada, staff = caller("ada", on=moved), caller("sam", on=moved, role="staff")
        ada.chat("We deploy with Terraform on Hetzner.")
        staff.curate()
        assert all(word in " ".join(ada.memories()) for word in ("Neon", "Terraform"))
        assert staff.post("/api/solutions/search", {"query": "Exports time out"})["items"]
        moved._stop()


def test_a_backup_is_of_one_moment_and_holds_up_no_writer(db):
    class Busy(io.BytesIO):
        def write(self, data):
            if self.tell() > 10:  # past gzip's own header
                with db.write() as conn:
                    conn.execute(insert(tombstones).values(digest=new_id("any"), created_at=now()))
            return super().write(data)

    with db.write() as conn:  # enough to reach the file before the later tables are read
        noise = {"noise": np.random.default_rng(1).bytes(500_000).hex()}
        conn.execute(insert(customers).values(id="a", profile=noise, memory_enabled=True, created_at=now()))
    assert back_up(db, Busy())["tombstones"] == 0
    with db.read() as conn:
        assert conn.scalar(select(func.count()).select_from(tombstones)) > 0


def test_a_store_that_holds_anything_is_refused(filled):
    before = contents(filled)
    with pytest.raises(Conflict, match="not empty"):
        restore(filled, io.BytesIO(packed(filled)))
    assert contents(filled) == before


def test_a_damaged_backup_restores_nothing(db, tmp_path):
    with sqlite(tmp_path / "source") as source:
        with source.write() as conn:
            conn.execute(insert(tombstones), [{"digest": f"d{n}", "created_at": now()} for n in range(3)])
        whole = packed(source)
    lines, before = gzip.decompress(whole).splitlines(keepends=True), contents(db)
    damaged = [
        (b"", "cut off"),
        (whole[:-20], "cut off"),
        (gzip.compress(b"".join(lines[:-1])), "cut off"),
        (b"SQLite format 3\0", "not a file from"),
        (whole[:-8] + bytes(4) + whole[-4:], "damaged"),
        (gzip.compress(b"".join(line for line in lines if b'"d1"' not in line)), "damaged"),
        (gzip.compress(b"".join(lines).replace(b'"d1"', b'"d2"')), "damaged"),
        (gzip.compress(b"".join(lines).replace(b'"schema":"', b'"schema":"9')), "version that made it"),
    ]
    for data, cause in damaged:
        with pytest.raises(InvalidInput, match=cause):
            restore(db, io.BytesIO(data))
    assert contents(db) == before


@pytest.mark.only("sqlite")
def test_a_mistyped_data_folder_is_not_backed_up_as_empty(settings, tmp_path):
    done = kenner(settings, "backup", tmp_path / "kenner.backup")
    assert (done.returncode, "There is no store" in done.stderr) == (1, True)
    assert list(tmp_path.iterdir()) == []
