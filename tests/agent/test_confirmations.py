import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import pytest
from sqlalchemy import update

from kenner.db.columns import now
from kenner.db.tables.agent import confirmations
from kenner.testing import ToolCall

REFUND = {"tool": "refund", "arguments": {"order_id": "ada-1", "amount": 5}}
RAN = [("refund", "ada", "ada-1", 5)]

CRASHES = """
import asyncio, os, sys
from kenner import Kenner, User
from tests.agent.shop import Shop
shop = Shop()
shop.during_refund = lambda: os._exit(9)
asyncio.run(shop.equip(Kenner()).confirm(User("ada", scopes=["billing"]), sys.argv[1], approve=True))
"""


def answer(who, offer, approve=True):
    return who.request("POST", f"/api/agent/confirmations/{offer['confirmation']['id']}", {"approve": approve})


def let_time_pass(db):
    with db.write() as conn:
        conn.execute(update(confirmations).values(expires_at=now() - timedelta(seconds=1)))


def test_a_write_waits_for_approval_and_survives_a_restart(ada_with, shop):
    before = ada_with()
    offer = before.chat("Refund", action=REFUND)
    assert offer["confirmation"]["summary"] == "Refund an order (order id: ada-1, amount: 5)"
    assert shop.runs == []
    before.app._stop()
    assert ada_with().confirm(offer)["text"] == "Refunded 5."
    assert shop.runs == RAN


def test_many_clicks_on_two_processes_run_it_once(ada_with, shop):
    replicas = [ada_with(), ada_with()]
    offer = replicas[0].chat("Refund", action=REFUND)
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda ada: ada.confirm(offer), replicas * 4))
    assert shop.runs == RAN
    assert len({reply["message_id"] for reply in replies}) == 1


def test_a_declined_write_can_never_be_approved(ada_with, shop):
    ada = ada_with()
    offer = ada.chat("Refund", action=REFUND)
    assert "haven't done it" in ada.confirm(offer, approve=False)["text"]
    assert (answer(ada, offer).status_code, shop.runs) == (409, [])


def test_it_is_bound_to_its_user_and_expires(ada_with, caller, shop, db):
    ada = ada_with()
    bob = caller("bob", on=ada.app, scopes=["billing"])
    offer = ada.chat("Refund", action=REFUND)
    bob.chat("hi")
    assert answer(bob, offer).status_code == 404
    let_time_pass(db)
    assert (answer(ada, offer).status_code, shop.runs) == (410, [])


@pytest.mark.parametrize("withdrawn", ["scope", "authorize"])
def test_it_is_authorised_again_on_approval(ada_with, caller, shop, withdrawn):
    ada = ada_with()
    offer = ada.chat("Refund", action=REFUND)
    if withdrawn == "scope":
        ada = caller("ada", on=ada.app)
    else:
        shop.banned.add("ada")
    assert "isn't allowed" in ada.confirm(offer)["text"]
    assert shop.runs == []


def test_a_crash_in_mid_tool_is_an_unknown_outcome_and_never_rerun(ada_with, shop, settings, database_url, db):
    ada = ada_with()
    offer = ada.chat("Refund", action=REFUND)
    store = {"KENNER_DATA_DIR": str(settings.data_dir), "KENNER_DATABASE_URL": database_url or ""}
    env = os.environ | store | {"PYTHONPATH": str(Path(__file__).parents[2])}
    assert subprocess.run([sys.executable, "-c", CRASHES, offer["confirmation"]["id"]], env=env).returncode == 9
    let_time_pass(db)
    reply = ada.confirm(offer)
    assert reply["text"].startswith("Outcome unknown")
    assert (reply["handoff"], shop.runs) == (True, [])
    assert ada.get(f"/api/tickets/{offer['ticket_id']}")["status"] == "waiting"


def test_two_writes_in_one_turn_each_run_once(ada_with, shop):
    first, second = (ToolCall("refund", {"order_id": name, "amount": 5}) for name in ("ada-1", "ada-2"))
    ada = ada_with([first, second, first], "Please confirm both.", "One is done.", "Both are done.")
    offer = ada.chat("Refund both")
    following = ada.confirm(offer)
    assert ada.confirm(following)["confirmation"] is None
    assert ada.confirm(offer) == following
    assert shop.runs == [*RAN, ("refund", "ada", "ada-2", 5)]


def test_a_tools_own_refusal_is_shown_as_it_is(ada_with):
    ada = ada_with()
    reply = ada.confirm(ada.chat("Refund", action={"tool": "refund", "arguments": {"order_id": "a", "amount": 900}}))
    assert (reply["text"], reply["handoff"]) == ("At most 500 can be refunded.", False)
