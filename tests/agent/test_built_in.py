from datetime import date

import pytest

from kenner.agent.built_in.arguments import fill
from kenner.text.language import detect

FIX = {"problem": "The card reader does not turn on", "solution": "Hold the power button for ten seconds."}


def test_a_tool_is_found_by_meaning_in_both_languages(ada_with):
    ada = ada_with()
    for message in ("When will my delivery arrive?", "Wo bleibt meine Bestellung?"):
        assert [card["type"] for card in ada.chat(message)["cards"]] == ["order"]


def test_what_cannot_be_filled_is_asked_for_with_a_form(ada_with):
    ada = ada_with()
    asked = ada.chat("I want my money back for order A-1042")
    (form,) = asked["cards"]
    assert (form["type"], form["action"]["arguments"]) == ("form", {"order_id": "A-1042"})
    assert set(form["data"]["properties"]) == {"order_id", "amount"}
    assert ada.chat("20", after=asked)["confirmation"]["arguments"] == {"order_id": "A-1042", "amount": 20}


def test_a_known_fix_is_quoted_once_and_then_a_person_takes_over(caller, staff):
    solution_id, ada = staff.post("/api/solutions", FIX)["id"], caller("ada")
    reply = ada.chat("My card reader won't switch on")
    assert reply["text"].endswith(FIX["solution"])
    assert [source["id"] for source in reply["sources"]] == [solution_id]
    assert ada.chat("It made no difference at all", after=reply)["handoff"]
    assert staff.get(f"/api/solutions/{solution_id}")["outcomes"]["unhelpful"] == 1


def test_it_hands_over_in_the_customers_language_when_it_knows_nothing(caller):
    reply = caller("ada").chat("Der Drucker zieht das Papier schief ein.")
    assert reply["handoff"]
    assert reply["text"].startswith("Dafür kenne ich noch keine Lösung")


@pytest.mark.parametrize(
    ("fields", "text", "filled"),
    [
        ({"seats": {"type": "integer"}}, "Tisch für zwei", {"seats": 2}),
        ({"seats": {"type": "integer"}}, "2 or 3 seats", {}),
        ({"adults": {"type": "integer"}, "children": {"type": "integer"}}, "for 2", {}),
        ({"day": {"type": "string", "format": "date"}}, "Guten Morgen, bitte am 3.2.2027", {"day": "2027-02-03"}),
        ({"day": {"type": "string", "format": "date"}}, "tomorrow", {"day": "2027-01-02"}),
        ({"day": {"type": "string", "format": "date"}}, "on 01/02/2027", {}),
        (
            {"day": {"type": "string", "format": "date"}, "seats": {"type": "integer"}},
            "The day after tomorrow for twenty two people",
            {"day": "2027-01-03", "seats": 22},
        ),
        ({"size": {"enum": ["small", "extra_large"]}}, "An Extra Large one", {"size": "extra_large"}),
    ],
)
def test_an_argument_is_filled_only_beyond_doubt(fields, text, filled):
    assert fill({"properties": fields}, text, detect(text), date(2027, 1, 1)) == filled
