"""What is published, what is held, and what the gate leaves of a fix."""

import pytest
from sqlalchemy import select

from kenner.db.tables.memory import journal
from tests.solutions.desk import BLANK, BLANK_FIX, decisions, learn, listed, ticket, write

PAGE = "https://help.labelwerk.example/articles/4412-media-types"


def verdict(staff):
    latest = decisions(staff)[0]
    return latest["action"], latest["reason"]


@pytest.mark.parametrize(
    ("problem", "fix"),
    [
        ("The job called create_db fails on every import.", "Run create_db before the import, and pass --force."),
        ("Invoices no longer reach our accountant.", "Reconnect Xero under Integrations, then press Sync."),
    ],
)
def test_a_setting_and_a_public_product_pass_the_gate(staff, problem, fix):
    assert [one["solution"] for one in learn(staff, ticket("t1", problem, fix, "That worked, thanks."))] == [fix]


def test_a_link_to_the_manual_is_public_and_any_other_is_looked_at(staff):
    fix = f"Set the media type to thermal, as described at {PAGE}#thermal and print again."
    assert learn(staff, ticket("t1", BLANK, fix, "That worked.")) == []
    assert verdict(staff) == ("hold", "the gate has taken out a part of its fix")
    write(staff, "Media types", "The printer takes three kinds of paper.", PAGE)
    assert learn(staff, ticket("t2", BLANK, fix, "That worked."))[0]["solution"] == fix


def test_a_fix_that_the_gate_has_made_useless_is_held(staff):
    asked = f"{BLANK} It is on zorvex-till.fernhill.internal."
    assert learn(staff, ticket("t1", asked, "Restart zorvex-till.fernhill.internal.", "That worked.")) == []
    assert [one["solution"] for one in listed(staff, "review")] == ["Restart [host]."]


def test_opposite_fixes_do_not_merge(staff):
    stalls = "Our large uploads keep stalling at 99%."
    for ref, way in (("t1", "on"), ("t2", "off")):
        found = learn(staff, ticket(ref, stalls, f"Turn {way} chunked uploads under Network.", "That fixed it."))
    assert [(one["solution"], one["evidence"]) for one in found] == [("Turn on chunked uploads under Network.", 1)]
    assert verdict(staff) == ("hold", "it contradicts a published solution")


@pytest.mark.parametrize(
    "texts",
    [
        ["Mes étiquettes sortent toutes blanches.", "Retournez le rouleau, puis relancez l'impression.", "Ça marche !"],
        [
            "Mis etiquetas salen todas en blanco.",
            "Dé la vuelta al rollo y vuelva a imprimir.",
            "¡Ya funciona, gracias!",
        ],
    ],
)
def test_a_fix_waits_where_the_gate_has_not_been_measured(staff, texts):
    assert learn(staff, ticket("t1", *texts)) == []
    assert len(listed(staff, "review")) == 1


def test_a_password_typed_on_resolving_is_not_in_the_journal(app, staff, caller):
    ticket_id = caller("ada").chat(BLANK)["ticket_id"]
    staff.post(f"/api/tickets/{ticket_id}/resolve", {"solution": "Sign in with the password Tr0ub4dor-x and print."})
    with app._start().db.read() as conn:
        recorded = str(conn.execute(select(journal.c.details).filter_by(kind="resolved")).all())
    assert "Sign in with the password [secret]" in recorded


def test_an_edit_keeps_the_text_before_and_after_and_can_be_undone(staff):
    solution_id = write(staff, BLANK, BLANK_FIX)
    staff.call("PATCH", f"/api/solutions/{solution_id}", {"solution": "Use thermal labels."})
    edit = decisions(staff)[0]
    assert (edit["action"], edit["before"], edit["after"]) == ("edit", BLANK_FIX, "Use thermal labels.")
    undone = staff.post(f"/api/solutions/decisions/{edit['id']}/undo")
    assert (undone["solution"], undone["status"]) == (BLANK_FIX, "review")
