import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from kenner.api.conversations import changes as watching
from kenner.testing import ScriptedModel, ToolCall
from tests.servers import wait_until

LIST = "/api/me/conversations"


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.setattr(watching, "_TICK_SECONDS", 0.02)


def test_a_reply_through_another_process_ends_the_wait(app, make_app, caller):
    ada, sam = caller("ada"), caller("sam", on=make_app(), role="staff", name="Sam")
    ticket_id = ada.chat("Talk to a person")["ticket_id"]
    version = ada.get(LIST)["version"]
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(ada.get, f"{LIST}?after={version}&wait=25")
        wait_until(lambda: hasattr(app.asgi.state, "changes"))
        caller("bob").chat("Hello")
        assert not waiting.done()
        sam.post(f"/api/tickets/{ticket_id}/messages", {"text": "Sam here."})
        (ticket,) = waiting.result()["items"]
    assert (ticket["with_staff"], ticket["last"]["author"], ticket["last"]["text"]) == (True, "Sam", "Sam here.")


def test_the_version_changes_with_every_message_and_status(caller, staff):
    ada = caller("ada")
    versions = [ada.get(LIST)["version"]]
    ticket = f"/api/tickets/{ada.chat('Hello')['ticket_id']}"
    for step in (
        lambda: None,
        lambda: ada.post(f"{ticket}/handoff"),
        lambda: ada.post(f"{ticket}/close"),
        lambda: staff.post(f"{ticket}/resolve"),
    ):
        step()
        versions.append(ada.get(f"{LIST}?after={versions[-1]}&wait=25")["version"])
    assert len(set(versions)) == 5
    assert ada.get(f"{LIST}?after={versions[-1]}&wait=1")["version"] == versions[-1]


def test_all_who_wait_share_one_query(db, monkeypatch):
    asked = []
    monkeypatch.setattr(watching, "versions", lambda conn, ids: asked.append(len(ids)) or dict.fromkeys(ids, "new"))

    async def wait():
        changes = watching.Changes(db)
        waits = [changes.after(f"customer {n}", "old") for n in range(500)]
        waits.pop().cancel()
        await asyncio.gather(*waits)

    asyncio.run(wait())
    assert asked == [499]


def test_neither_a_note_nor_anothers_ticket_is_shown(app, caller):
    ada, bob = caller("ada"), caller("bob")
    reply, services = ada.chat("Hello"), app._start()
    with services.db.write() as conn:
        services.conversations.add_note(conn, reply["ticket_id"], "A difficult customer.", "Sam")
    assert ada.get(LIST)["items"][0]["last"]["id"] == reply["message_id"]
    assert [one["role"] for one in ada.get(f"{LIST}/{reply['ticket_id']}")["messages"]] == ["customer", "agent"]
    assert bob.get(LIST)["items"] == []
    bob.chat("Hello")
    assert bob.request("GET", f"{LIST}/{reply['ticket_id']}").status_code == 404
    assert bob.request("POST", f"/api/tickets/{reply['ticket_id']}/handoff").status_code == 404


def test_a_hand_over_asks_no_model_and_is_safe_to_repeat(make_app, caller):
    with ScriptedModel("Ich helfe gern.") as model:
        ada = caller("ada", on=make_app(model=model))
        ticket_id = ada.chat("Ich kann mich nicht mehr anmelden.")["ticket_id"]
        first, again = (ada.post(f"/api/tickets/{ticket_id}/handoff") for _ in range(2))
    assert first == again
    assert (first["status"], first["messages"][-1]["text"]) == ("waiting", "Mit einem Menschen sprechen")


def test_a_reopened_ticket_asks_for_the_same_approval_as_the_last_reply(make_app, caller):
    app = make_app(model=ScriptedModel([ToolCall("refund", {"invoice": n}) for n in (1, 12)], "Done.", "Done."))

    @app.tool(confirm=True, summary="Refund invoice {invoice}")
    def refund(invoice: int) -> str:
        """Refund an invoice."""
        return "ok"

    ada = caller("ada", on=app)
    reply = ada.chat("Refund both.")
    for invoice in (1, 12):
        assert ada.get(f"{LIST}/{reply['ticket_id']}")["confirmation"] == reply["confirmation"]
        assert reply["confirmation"]["arguments"] == {"invoice": invoice}
        reply = ada.confirm(reply, approve=False)
    assert ada.get(f"{LIST}/{reply['ticket_id']}")["confirmation"] is None


def test_a_later_offer_is_not_taken_for_an_earlier_one_that_begins_alike(make_app, caller):
    app = make_app()

    @app.tool(confirm=True, summary="Refund invoice {invoice}")
    def refund(invoice: int) -> str:
        """Refund an invoice."""
        return "ok"

    ada, reply = caller("ada", on=app), None
    for invoice in (1, 12, 1):
        reply = ada.chat("Refund", after=reply, action={"tool": "refund", "arguments": {"invoice": invoice}})
        assert ada.get(f"{LIST}/{reply['ticket_id']}")["confirmation"] == reply["confirmation"]


def test_a_reopened_reply_names_its_solution_while_that_is_published(caller, staff):
    problem = "The CSV export is empty when a date filter is set."
    solution = staff.post("/api/solutions", {"problem": problem, "solution": "Set the end date a day later."})
    ada = caller("ada")
    path = f"{LIST}/{ada.chat(problem)['ticket_id']}"
    assert [one["text"] for one in ada.get(path)["messages"][-1]["sources"]] == [problem]
    staff.post(f"/api/solutions/{solution['id']}/retire")
    assert ada.get(path)["messages"][-1]["sources"] == []
