"""Makes a small store in today's format, its backup, and a record of what the routes say of it.

Run `python -m tests.promises.sample` once for each new migration. The files of a released format are never changed.
"""

import json
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.testclient import TestClient

from kenner import Kenner, User
from kenner.db.backups import back_up
from kenner.db.opening import schema_of
from tests.agent.shop import Shop
from tests.callers import Caller

STORES = Path(__file__).with_name("stores")
# However old the files get, their tickets stay as they are.
SETTINGS = {"auth_secret": "a-secret-for-tests-of-at-least-32-bytes", "idle_days": 36_500}

ERASED = {"id": "t3", "customer": "gone", "messages": [{"role": "customer", "text": "Hello", "at": "2026-01-01"}]}
_READ = [
    "/api/tickets",
    "/api/customers/ada/export",
    "/api/customers/ada/decisions",
    "/api/solutions",
    "/api/solutions?status=review",
    "/api/solutions/decisions",
    "/api/requests",
    "/api/notes",
    "/api/notes/statuses",
    "/api/notes/decisions",
]


@contextmanager
def callers(app):
    with TestClient(app.asgi) as client:
        users = User("ada", name="Ada Byron", scopes=["billing"]), User("sam", name="Sam", role="staff")
        yield [Caller(client, app.token(user)) for user in users]


def _resolved(ticket_id, problem, fix):
    messages = [{"role": "customer", "text": problem}, {"role": "staff", "text": fix}]
    return {"id": ticket_id, "customer": "bob", "messages": messages}


def _fill(app, ada, staff):
    shared = _resolved("t1", "The printer prints blank labels.", "Insert the label roll with the coated side up.")
    held = _resolved("t2", "The zorbulonic sync hangs.", "Turn off zorbulonic in the settings and turn it on again.")
    staff.post("/api/tickets/import", {"items": [shared, held, ERASED]})
    staff.call("DELETE", "/api/customers/gone")
    staff.call("PUT", "/api/customers/ada/profile", {"plan": "Größe L"})
    staff.post(
        "/api/banks/b/memories",
        {"items": [{"text": "The gate code changes on Mondays.", "ref": "r1"}], "mode": "verbatim"},
    )
    recorder = app._start().notes.recorder
    recorder.record("builder", "Run `make clean` before switching branches, or stale objects break the link step.")
    recorder.set_status("builder", "Upgrading the linker")
    for message in (
        "We run Node 18 on Neon Postgres.",
        "We're on Node 22 now.",
        "My printer only prints empty labels.",
    ):
        staff.curate()
        reply = ada.chat(message)
    ada.post(f"/api/messages/{reply['message_id']}/feedback", {"helpful": True})
    ada.confirm(ada.chat("Refund", action={"tool": "refund", "arguments": {"order_id": "ada-1", "amount": 5}}))
    staff.curate()


def main():
    with TemporaryDirectory() as folder:
        app = Shop().equip(Kenner(data_dir=folder, database_url=None, model=None, **SETTINGS))
        with callers(app) as (ada, staff):
            _fill(app, ada, staff)
            answers, db = {path: staff.get(path) for path in _READ}, app._start().db
            del answers["/api/customers/ada/export"]["exported_at"]
            with db.read() as conn:
                name = STORES / schema_of(conn)
            with name.with_suffix(".backup").open("xb") as out:
                back_up(db, out)
        name.with_suffix(".json").write_text(json.dumps(answers) + "\n")
        with closing(sqlite3.connect(db.file)) as raw:
            raw.execute("PRAGMA page_size = 1024")
            raw.execute("VACUUM INTO ?", [str(name.with_suffix(".db"))])


if __name__ == "__main__":
    main()
