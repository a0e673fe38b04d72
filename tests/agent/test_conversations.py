"""Built-in mode in whole conversations, with a manual and tools."""

import pytest

from tests.agent.manual import PAGES, given, offered, publish, url, with_billing
from tests.solutions.desk import BLANK, BLANK_FIX, learn, ticket, write

sqlite = pytest.mark.only("sqlite")


@pytest.fixture
def runs():
    return []


@pytest.fixture
def app(make_app, runs):
    return with_billing(make_app(), runs)


@pytest.fixture
def pages(staff):
    return publish(staff)


@pytest.fixture
def ada(caller, pages):
    return caller("ada")


def talk(customer, *messages):
    """The reply to the last."""
    reply = None
    for message in messages:
        reply = customer.chat(message, after=reply)
    return reply


def votes(staff, solution_id):
    return {how: count for how, count in staff.get(f"/api/solutions/{solution_id}")["outcomes"].items() if count}


def waiting(customer, reply):
    return customer.get(f"/api/me/conversations/{reply['ticket_id']}")["confirmation"]


def test_a_question_gets_the_passage_with_its_table_and_its_link(ada):
    reply = ada.chat("how big can an attachment be?")
    assert given(reply) == ["limits"]
    assert PAGES["limits"][1] in reply["text"]
    assert url("limits") in reply["text"]
    assert "fixed the same problem" not in reply["text"]


@pytest.mark.parametrize(
    ("messages", "page", "words"),
    [
        (["I want to link two dashboards"], "link", "On click"),
        (["We're on the Team plan and mails aren't sent"], "mail", "Verify it again"),
        (["Wie kann ich ein Projekt archivieren?"], "archive", "read-only"),
        (["QX-4410"], "sync", "boardsync repair --cache"),
        (["7.3.2"], "sync", "boardsync repair --cache"),
        (["thunderbird"], "sync", "Thunderbird"),
        (["How do I use a board offline?", "and on Android?"], "offline", "Press and hold"),
        (["How do I archive a project?", "how do I undo that?"], "archive", "Restore"),
        (["I have a problem", "it's with my spreadsheet"], "import", "merged cells"),
        (["How do I archive a project?", "How do I link dashboards?"], "link", "On click"),
    ],
)
@sqlite
def test_the_answer_is_found(ada, messages, page, words):
    reply = talk(ada, *messages)
    assert (given(reply), reply["confirmation"], reply["handoff"]) == ([page], None, False)
    assert words in reply["text"]


def test_two_questions_get_two_answers(ada):
    for message in (
        "How do I archive a project? And how big can an attachment be?",
        "how do i archive a project and what is the largest file i can attach",
    ):
        assert sorted(given(ada.chat(message))) == ["archive", "limits"]


@sqlite
def test_too_little_is_asked_about_twice_and_then_handed_over(ada):
    first = ada.chat("the app isnt working")
    second = ada.chat("asdfgh", after=first)
    for reply in (first, second, ada.chat("asdfgh")):
        assert ("?" in reply["text"], reply["sources"], reply["handoff"]) == (True, [], False)
    assert first["text"] != second["text"]
    assert ada.chat("qwertz", after=second)["handoff"]


@pytest.mark.parametrize("message", ["How do I turn off two-factor login?", "Desktop sync fails with QX-9001"])
@sqlite
def test_a_page_on_the_opposite_or_on_another_code_is_no_answer(ada, message):
    assert given(ada.chat(message)) == []


@pytest.mark.parametrize("choice", ["label", "2", "the second one please", "die zweite"])
@sqlite
def test_picking_from_an_offer_gives_that_answer_and_counts_for_it(ada, staff, pages, choice):
    offer = ada.chat("How can I export my data?")
    (card,) = offer["cards"]
    *labels, last = (button["label"] for button in card["buttons"])
    assert (given(offer), last) == ([], "None of these")
    assert labels == [PAGES[name][0] for name in offered(offer)]
    assert f"2. {labels[1]}" in offer["text"]

    second = offered(offer)[1]
    assert given(ada.chat(labels[1] if choice == "label" else choice, after=offer)) == [second]
    assert [votes(staff, pages[name]) for name in offered(offer)[:2]] == [{}, {"helpful": 1}]


def test_none_of_these_hands_over_and_counts_against_none(ada, staff, pages):
    offer = ada.chat("How can I export my data?")
    assert ada.chat("None of these", after=offer)["handoff"]
    assert [votes(staff, pages[name]) for name in offered(offer)] == [{}, {}, {}]


@sqlite
def test_a_picked_english_title_leaves_the_conversation_german(ada):
    offer = ada.chat("Wie kann ich den Two-Factor-Login deaktivieren?")
    assert ada.chat(offer["cards"][0]["buttons"][0]["label"], after=offer)["text"].startswith("Aus unserer Hilfeseite")


@sqlite
def test_an_acknowledgement_is_no_vote_and_a_new_question_is_none_either(ada, staff, pages):
    reply = talk(ada, "How do I archive a project?", "thanks, I'll try that later")
    assert (reply["handoff"], reply["sources"]) == (False, [])
    assert ada.chat("Do you sell gift vouchers for schools in Portugal?", after=reply)["handoff"]
    assert votes(staff, pages["archive"]) == {}


@sqlite
def test_only_a_learned_fix_has_fixed_it_before(caller, staff):
    learn(staff, ticket("t1", BLANK, BLANK_FIX, "That worked, thanks!"))
    write(staff, "The scale shows the wrong weight", "Press Tare with nothing on it.")
    assert "fixed the same problem before" in caller("ada").chat(BLANK)["text"]
    assert "fixed the same" not in caller("ada").chat("The scale shows the wrong weight")["text"]


@sqlite
def test_the_customers_platform_breaks_a_tie(caller, staff):
    for system in ("Windows", "macOS"):
        write(
            staff, f"Install the desktop app on {system}", f"Download the {system} installer and open it.", url(system)
        )
    for system in ("Windows", "macOS"):
        customer = caller(system)
        customer.chat(f"We use {system}.")
        staff.curate()
        pages = [one["url"] for one in customer.chat("How do I install the desktop app?")["sources"] if one["url"]]
        assert pages[0] == url(system)


@sqlite
def test_the_manual_outranks_an_old_ticket_that_says_the_same(caller, staff):
    learn(staff, ticket("t1", BLANK, BLANK_FIX, "That worked, thanks!"))
    write(staff, "Labels come out blank", BLANK_FIX, url("blank"))
    assert [one["url"] for one in caller("ada").chat(BLANK)["sources"]] == [url("blank")]


@sqlite
def test_only_a_request_starts_a_write(ada, runs):
    paid = ada.chat("Has INV-1002 been paid?")
    for reply in (paid, ada.chat("I don't want a refund for it", after=paid), ada.chat("I don't want a refund for it")):
        assert (reply["confirmation"], reply["handoff"]) == (None, False)
        assert "form" not in [card["type"] for card in reply["cards"]]
    assert set(runs) == {("invoice", "INV-1002")}
    assert talk(ada, "Has INV-1002 been paid?", "please refund it")["confirmation"]["arguments"] == {
        "invoice_id": "INV-1002"
    }


@pytest.mark.parametrize(
    "correction", ["sorry, I meant INV-1003", "not INV-1002, INV-1003", "Please refund INV-1003 instead"]
)
def test_a_correction_replaces_the_action_that_waits(ada, runs, correction):
    first = ada.chat("Please refund INV-1002")
    second = ada.chat(correction, after=first)
    assert waiting(ada, second) == second["confirmation"]
    assert (
        ada.request("POST", f"/api/agent/confirmations/{first['confirmation']['id']}", {"approve": True}).status_code
        == 409
    )
    ada.confirm(second)
    assert runs == [("refund", "INV-1003")]


def test_calling_off_withdraws_the_action(ada, runs):
    first = ada.chat("Please refund INV-1002")
    second = ada.chat("never mind", after=first)
    assert (waiting(ada, second), second["handoff"]) == (None, False)
    assert (
        ada.request("POST", f"/api/agent/confirmations/{first['confirmation']['id']}", {"approve": True}).status_code
        == 409
    )
    assert ada.confirm(first, approve=False) == second
    assert runs == []


@sqlite
def test_a_typed_yes_is_pointed_to_the_button(ada, runs):
    first = ada.chat("Please refund INV-1002")
    second = ada.chat("yes please", after=first)
    assert ("button" in second["text"], second["confirmation"], runs) == (True, first["confirmation"], [])
    assert waiting(ada, second) == first["confirmation"]


@sqlite
def test_one_who_waits_is_told_that_the_team_has_it(ada):
    assert "Our team has your ticket" in talk(ada, "I want to talk to a person", "hello?")["text"]


@sqlite
def test_a_question_about_their_setup_is_answered_from_memory(caller, staff):
    ada = caller("ada")
    ada.chat("We run Node 18.")
    staff.curate()
    assert "Node 18" in ada.chat("which Node version are we on?")["text"]


def test_last_time_is_their_own_last_ticket_with_its_outcome(ada, caller, staff):
    asked = "What did we talk about last time?"
    assert "no earlier conversation" in ada.chat(asked)["text"]
    earlier = talk(ada, "hi", "Our logo is blurry on printed invoices")["ticket_id"]
    staff.post(f"/api/tickets/{earlier}/messages", {"text": "Upload it as SVG."})
    staff.post(f"/api/tickets/{earlier}/resolve", {})
    for _ in range(2):
        text = ada.chat(asked)["text"]
        assert all(part in text for part in ("logo is blurry", "solved", "Upload it as SVG"))
    assert "logo" not in caller("bob").chat(asked)["text"]
    ada.call("PATCH", "/api/me", {"memory_enabled": False})
    assert "logo" not in ada.chat(asked)["text"]
