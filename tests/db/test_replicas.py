"""Two servers on one store, with requests that race."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from urllib.parse import quote

import pytest
from sqlalchemy import func, select

from kenner import User
from kenner.db.columns import metadata
from kenner.db.tables.desk import customers, messages
from kenner.db.tables.memory import memories
from kenner.desk.erasure import owned_rows
from kenner.testing import ScriptedModel, ToolCall


def together(calls):
    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(lambda call: call(), calls))


def rows(db, table, *conditions):
    with db.read() as conn:
        return conn.scalar(select(func.count()).select_from(table).where(*conditions))


@pytest.fixture
def replicas(make_app):
    return [make_app(requests_per_hour=5), make_app(requests_per_hour=5)]


def test_a_limit_and_a_new_customer_are_counted_once(replicas, caller, db):
    adas = [caller("ada", on=one) for one in replicas]
    sent = together([partial(ada.request, "POST", "/api/agent/chat", {"message": "Hi"}) for ada in adas * 5])
    assert sorted(response.status_code for response in sent) == [200] * 5 + [429] * 5
    assert rows(db, customers) == 1


def test_one_key_sends_one_message(replicas, caller, db):
    adas = [caller("ada", on=one) for one in replicas]
    key = {"Idempotency-Key": "once"}
    replies = together([partial(ada.post, "/api/agent/chat", {"message": "Hi"}, key) for ada in adas * 3])
    assert len({reply["message_id"] for reply in replies}) == 1
    assert rows(db, messages, messages.c.role == "customer") == 1


def test_an_action_approved_on_both_runs_once(make_app, caller):
    refunded = []

    def refund(user: User, invoice_id: str) -> str:
        """Refund one invoice."""
        refunded.append(invoice_id)
        time.sleep(0.2)
        return "refunded"

    model = ScriptedModel(ToolCall("refund", {"invoice_id": "7"}), "Done.", "Done.")
    replicas = [make_app(model=model), make_app(model=model)]
    for one in replicas:
        one.tool(confirm=True)(refund)
    adas = [caller("ada", on=one) for one in replicas]
    offer = adas[0].chat("Please refund invoice 7.")
    replies = together([partial(ada.confirm, offer) for ada in adas * 3])
    assert refunded == ["7"]
    assert len({reply["message_id"] for reply in replies}) == 1


def test_a_reply_on_one_wakes_a_customer_who_waits_on_the_other(replicas, caller):
    ada, staff = caller("ada", on=replicas[0]), caller("sam", role="staff", on=replicas[1])
    ticket = ada.chat("Hi")["ticket_id"]
    seen = ada.get("/api/me/conversations")["version"]

    def reply():
        time.sleep(0.3)
        staff.post(f"/api/tickets/{ticket}/messages", {"text": "Hello, Ada."})

    woken, _ = together([partial(ada.get, f"/api/me/conversations?wait=25&after={quote(seen)}"), reply])
    assert woken["version"] != seen


def test_an_erasure_on_one_is_complete_on_the_other(replicas, caller, db):
    here, there = (caller("ada", on=one) for one in replicas)
    there.chat("We run Postgres 16 on Neon.")
    caller("sam", role="staff", on=replicas[1]).curate()
    question = {"message": "Our Postgres database on Neon is slow."}
    assert "Postgres 16" in there.post("/api/context", question)["block"]
    here.call("DELETE", "/api/me")
    assert rows(db, memories) == 0
    assert there.post("/api/context", question)["sources"] == []
    assert not getattr(replicas[1]._running.db.vectors, "_copies", None)


def test_an_erasure_amid_chats_and_curation_leaves_nothing(make_app, caller, db, caplog):
    replicas = [make_app(), make_app()]
    staff = caller("sam", role="staff", on=replicas[1])
    for n in range(4):
        here, there = (caller(f"ada{n}", on=one) for one in replicas)
        ticket = there.chat("We run Postgres 16 on Neon, and exports time out.")["ticket_id"]
        erased = staff.get(f"/api/tickets/{ticket}")["customer"]["id"]
        staff.post(f"/api/tickets/{ticket}/messages", {"text": "Raise the export timeout in the settings."})
        staff.post(f"/api/tickets/{ticket}/resolve", {})
        chat = partial(there.request, "POST", "/api/agent/chat", {"message": "We use Node 22.", "ticket_id": ticket})
        *chats, erasure = together([chat, chat, partial(here.request, "DELETE", "/api/me")])
        assert erasure.status_code == 200
        assert {response.status_code for response in chats} <= {200, 404, 409}
        staff.curate()
        owned = [(table, owned_rows(table, erased)) for table in metadata.sorted_tables]
        assert sum(rows(db, table, theirs) for table, theirs in owned if theirs is not None) == 0
    assert "deadlock" not in caplog.text
