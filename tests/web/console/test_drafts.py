import re

import pytest

from kenner.testing import ScriptedModel, ToolCall
from tests.web.console.browsing import Browsing

REFUND = {"tool": "refund", "arguments": {"invoice": "INV-7"}}


@pytest.fixture
def refunded():
    return []


@pytest.fixture
def with_refunds(make_app, refunded):
    def make(**options):
        app = make_app(**options)

        @app.tool(confirm=True, summary="Refund {invoice}")
        def refund(invoice: str) -> None:
            """Refund an invoice."""
            refunded.append(invoice)

        return app

    return make


@pytest.fixture
def app(with_refunds):
    return with_refunds(replies="draft")


def test_nothing_of_a_draft_reaches_the_customer(with_refunds, caller, refunded):
    model = ScriptedModel(ToolCall(*REFUND.values()), "Sorry, a zebra ate the invoice.")
    app = with_refunds(replies="draft", model=model)
    ada = caller("ada", on=app)
    events = ada.stream("Please refund INV-7", {"Idempotency-Key": "1"})
    assert [name for name, _ in events] == ["accepted", "reply"]
    reply = events[-1][1]
    assert (reply["text"], reply["confirmation"], reply["handoff"]) == (None, None, True)

    again = ada.stream("Please refund INV-7", {"Idempotency-Key": "1"})
    seen = [events, again, ada.get(f"/api/tickets/{reply['ticket_id']}"), export := ada.get("/api/me/export")]
    assert "zebra" not in str(seen)
    assert (export["agent"]["confirmations"], refunded) == ([], [])
    shown = Browsing(app.asgi).sign_in(app).read(f"/tickets/{reply['ticket_id']}")
    assert "Waiting" in shown and "zebra" in shown and "nothing was done: Refund INV-7" in shown


def test_an_offer_from_before_the_switch_no_longer_runs(with_refunds, caller, ada, refunded):
    offer = caller("ada", on=with_refunds()).chat("Refund", action=REFUND)["confirmation"]
    assert ada.request("POST", f"/api/agent/confirmations/{offer['id']}", {"approve": True}).status_code == 410
    assert ada.chat("Refund", action=REFUND)["confirmation"] is None
    assert refunded == []


def test_staff_edit_and_send_a_draft_once_and_the_agent_goes_on_drafting(console, ada, staff, fix):
    reply = ada.chat(fix["problem"])
    path, draft = f"/tickets/{reply['ticket_id']}", {"answers": reply["message_id"], "text": "Hi! Raise the timeout."}
    assert reply["sources"] == []
    assert fix["solution"] in console.read(path)
    console.do(f"{path}/send-draft", **draft)
    assert console.post(f"{path}/send-draft", **draft).status_code == 409
    (sent,) = ada.get(f"/api{path}")["messages"][1:]
    assert (sent["text"], sent["author"]) == (draft["text"], "Sam")
    assert fix["problem"] in console.read(f"/why/{sent['id']}")
    ada.post(f"/api/messages/{sent['id']}/feedback", {"helpful": True})
    assert staff.get(f"/api/solutions/{fix['id']}")["outcomes"]["helpful"] == 1

    thanks = ada.chat("Thank you!", after=reply)
    assert re.search("Waiting.*The agent's draft", console.read(path))
    console.do(f"{path}/discard-draft", answers=thanks["message_id"])
    assert "The agent's draft" not in console.read(path)
