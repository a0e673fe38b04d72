import asyncio
import re
import runpy
from pathlib import Path

import pytest
from starlette.testclient import TestClient

from tests.callers import Caller


@pytest.fixture
def example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return runpy.run_path(str(Path(__file__).parents[2] / "examples" / "events" / "app.py"))


@pytest.fixture
def ada(example):
    with TestClient(example["site"]) as client:
        token = re.search(r'token="(.+?)"', client.get("/").text)[1]
        client.base_url = "http://testserver/support"
        yield Caller(client, token)


def test_an_event_is_found_and_booked_after_confirmation(ada, example):
    found = ada.chat("Are there any concerts coming up?")
    (button,) = (button for card in found["cards"] for button in card["buttons"])
    form = ada.chat(button["label"], after=found, action=button["action"])
    offer = ada.chat("two", after=form)
    assert (offer["confirmation"]["summary"], example["bookings"]) == ("Book 2 seats at E-101 (meal: standard)", [])
    assert ada.confirm(offer)["cards"][0]["title"] == "Jazz on the roof"
    assert [(who, booking.seats) for who, booking in example["bookings"]] == [("ada", 2)]


def test_a_diet_is_remembered_and_recalled_for_a_dinner(ada, example):
    assert not ada.chat("I'm vegetarian")["handoff"]
    asyncio.run(example["support"].curate())
    assert "vegetarian" in ada.chat("What do you know about me?")["text"]
    assert "vegetarian" in ada.post("/api/context", {"message": "Book me a seat at the harvest dinner"})["block"]
