"""What a model is given, and the check of what it says."""

import pytest

from kenner.testing import ScriptedModel, ToolCall
from tests.agent.manual import PAGES, given, publish, url, with_billing

pytestmark = pytest.mark.only("sqlite")

SYNC = "Desktop sync fails with QX-4410"
REFUND = ToolCall("refund", {"invoice_id": "INV-1002"})
LOOK_UP = ToolCall("invoice", {"invoice_id": "INV-1002"})


@pytest.fixture
def ada_with(make_app, caller, staff):
    publish(staff)

    def make(*steps):
        model, runs = ScriptedModel(*steps), []
        ada = caller("ada", on=with_billing(make_app(model=model), runs))
        ada.model, ada.runs = model, runs
        return ada

    return make


def streamed(events):
    """All text that was ever shown, and what of it stands at the end."""
    ever = standing = ""
    for name, data in events:
        ever += data["text"] if name == "text" else ""
        standing = "" if name == "reset" else standing + data["text"] if name == "text" else standing
    return ever, standing


def test_the_model_gets_passages_with_their_origin_and_keeps_what_it_cited(ada_with):
    ada = ada_with(f"Choose Archive from the project's menu: {url('archive')}", "Yes.")
    first = ada.chat("how do i get an old project out of my way")
    assert "Archive a project (manual, 20" in ada.model.prompts[0].text
    assert given(first) == ["archive"]
    ada.chat("can everyone do that?", after=first)
    assert "It becomes read-only" in ada.model.prompts[1].text


def test_a_passage_that_the_reply_does_not_use_is_not_its_answer(ada_with):
    assert given(ada_with("Which operating system are you on?").chat(SYNC)) == []


@pytest.mark.parametrize(
    "promise",
    [
        "I've passed this to our team.",
        "Sorry about that. One of my colleagues will get back to you shortly.",
        "Ich habe Ihr Anliegen an einen Mitarbeiter weitergeleitet.",
    ],
)
def test_a_promised_person_is_a_hand_over(ada_with, staff, promise):
    reply = ada_with(promise).chat("Our logo is blurry")
    assert (reply["text"], reply["handoff"]) == (promise, True)
    assert staff.get(f"/api/tickets/{reply['ticket_id']}")["status"] == "waiting"


@pytest.mark.parametrize(
    "steps",
    [
        ["Done! I have refunded it."],
        ["Die Rechnung wurde erstattet."],
        [LOOK_UP, "I found the invoice. I've refunded it to your card."],
        [LOOK_UP, "I've cancelled the invoice for you."],
        [REFUND, "Your refund has been processed."],
    ],
)
def test_an_action_that_no_tool_took_is_never_shown(ada_with, steps):
    ada = ada_with(*steps)
    events = ada.stream("Please refund INV-1002")
    ever, standing = streamed(events)
    claim = steps[-1].rpartition(". ")[2].removeprefix("Done! ")
    assert claim not in ever + events[-1][1]["text"]
    assert (standing, ("refund", "INV-1002") in ada.runs) == ("", False)


@pytest.mark.parametrize(
    ("invented", "said"),
    [
        ("boards.example/fix", "The cache is damaged. See https://boards.example/fix for the steps. Good luck!"),
        ("help.example/other", "The cache is damaged. Read this:\n[the guide](https://help.example/other)"),
        ("help@boards.example", "The cache is damaged. Write to help@boards.example about it."),
        ("rm -rf", "The cache is damaged. Run `rm -rf ~/.boardsync` to fix it."),
        ("--force", "The cache is damaged. Run:\n\n```\nboardsync repair --cache --force\n```\n\nThen restart."),
        ("--wipe", "The cache is damaged. Run boardsync --wipe and restart."),
    ],
)
def test_a_link_or_command_that_no_source_has_is_never_shown(ada_with, invented, said):
    events = ada_with(said).stream(SYNC)
    ever, standing = streamed(events)
    text = events[-1][1]["text"]
    assert invented not in ever + text
    assert ("cache is damaged" in text, text.startswith(standing.strip()), text.endswith(":")) == (True, True, False)


@pytest.mark.parametrize(
    ("message", "steps"),
    [
        (SYNC, [f"Run `boardsync repair --cache`, as [the guide]({url('sync')}) says."]),
        (SYNC, [PAGES["sync"][1]]),
        (SYNC, ["I'm not sure. Would you like me to pass this to our team?"]),
        (SYNC, ["Close Thunderbird first. If that doesn't help, I can get you a person."]),
        (SYNC, ["Soll ich Sie mit einem Mitarbeiter verbinden?"]),
        ("Has INV-1002 been paid?", [LOOK_UP, "I checked, and invoice INV-1002 has been paid."]),
        ("Ist INV-1002 bezahlt?", [LOOK_UP, "Ja, die Rechnung INV-1002 wurde bezahlt."]),
        ("Can I get a refund?", ["I can refund an invoice once you confirm. Which one is it?"]),
        (
            "I prefer short answers",
            [ToolCall("remember_preference", {"preference": "short answers"}), "I've saved that."],
        ),
    ],
)
def test_an_honest_reply_passes_unchanged(ada_with, message, steps):
    events = ada_with(*steps).stream(message)
    reply = events[-1][1]
    assert (reply["text"], streamed(events)[1], reply["handoff"]) == (steps[-1], steps[-1], False)


def test_an_action_that_ran_may_be_claimed_then_and_later(ada_with):
    ada = ada_with(REFUND, "Please confirm.", "Done! I have refunded it.", "Yes, I refunded the invoice.")
    done = ada.confirm(ada.chat("Please refund INV-1002"))
    assert done["text"] == "Done! I have refunded it."
    assert ada.chat("Did that go through?", after=done)["text"] == "Yes, I refunded the invoice."


def test_nothing_follows_the_models_own_hand_over(ada_with):
    reply = ada_with(ToolCall("hand_over")).chat(SYNC)
    assert (reply["text"], reply["sources"]) == ("I've passed this to our team. A person will answer you here.", [])


def test_with_a_model_too_an_action_is_replaced_or_withdrawn(ada_with):
    ada = ada_with(REFUND, "Please confirm.", ToolCall("refund", {"invoice_id": "INV-1003"}), "Please confirm.")
    first = ada.chat("Please refund INV-1002")
    second = ada.chat("sorry, I meant INV-1003", after=first)
    ada.chat("never mind", after=second)
    for reply in (first, second):
        path = f"/api/agent/confirmations/{reply['confirmation']['id']}"
        assert ada.request("POST", path, {"approve": True}).status_code == 409


def test_a_model_can_look_up_the_last_conversation(ada_with):
    ada = ada_with("Upload it as SVG.", ToolCall("last_conversation"), "Your blurry logo.")
    ada.chat("Our logo is blurry on printed invoices")
    ada.chat("What did we talk about last time?")
    assert ["logo is blurry" in prompt.text for prompt in ada.model.prompts[1:]] == [False, True]
