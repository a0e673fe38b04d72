"""French, which is only a folder of data, and the languages that have no folder."""

from typing import Literal

import pytest

from kenner.errors import Misconfigured

LABELS = {"fr": {"guests": "Convives", "place": "Emplacement"}}


@pytest.fixture
def ada(app, caller):
    @app.tool(
        confirm=True,
        title={"en": "Book a table", "fr": "Réserver une table"},
        labels=LABELS,
        examples=["A table for four, please", "Je voudrais réserver une table"],
    )
    def book(guests: int, place: Literal["terrasse", "salle"]) -> str:
        """Book a table in the restaurant."""
        return f"{guests} {place}"

    return caller("ada")


def test_a_tools_form_and_its_confirmation_are_in_the_customers_language(ada):
    asked = ada.chat("Pouvez-vous me réserver une table pour vingt-deux personnes ?")
    (form,) = asked["cards"]
    assert (form["title"], form["action"]["arguments"]) == ("Réserver une table", {"guests": 22})
    assert {name: field["title"] for name, field in form["data"]["properties"].items()} == LABELS["fr"]
    summary = ada.chat("En terrasse, s'il vous plaît", after=asked)["confirmation"]["summary"]
    assert summary == "Réserver une table (Convives: 22, Emplacement: terrasse)"
    assert ada.chat("I'd like to book a table")["cards"][0]["title"] == "Book a table"


def test_a_label_for_no_argument_is_refused(app):
    def book(seats: int) -> None:
        """Book a table."""

    with pytest.raises(Misconfigured, match="labels of book"):
        app.tool(labels=LABELS)(book)


def test_a_french_customer_is_answered_remembered_and_handed_over(ada, staff):
    fix = {"problem": "Les factures ne s'exportent pas en PDF", "solution": "Autorisez les fenêtres surgissantes."}
    staff.post("/api/solutions", fix)
    assert ada.chat("Impossible d'exporter ma facture en PDF")["text"].endswith(fix["solution"])
    noted = ada.chat("Je suis allergique aux noix.")
    assert noted["text"].startswith("C’est noté")
    staff.curate()
    assert ada.memories() == ["Je suis allergique aux noix"]
    assert ada.chat("Je veux parler à un conseiller", after=noted)["handoff"]


@pytest.mark.parametrize(
    ("message", "locale", "told"),
    [
        ("E4012", "fr-FR", "Answer in French"),
        ("E4012", "pt-BR", "code is pt"),
        ("Hola, no encuentro la factura de este mes en mi cuenta", "en-US", "code is es"),
        ("I cannot find this month's invoice", "fr-FR", "Answer in English"),
    ],
)
def test_a_model_is_told_the_customers_language(ada_with, message, locale, told):
    ada = ada_with("…")
    ada.chat(message, locale=locale)
    assert told in ada.model.prompts[0].text
