import pytest

from tests.connectors.importing import as_csv, report, write

EMAIL = "oda@potters.example"
VERIFIED = {"email": EMAIL.title(), "email_verified": True}


@pytest.fixture
def bring(settings, tmp_path):
    def run(*options, ticket=7, text="We run PostgreSQL 14 on Debian."):
        rows = [["id", "customer id", "email", "date", "text"], [ticket, 123, EMAIL, "2024-03-04", text]]
        return report(settings, "tickets", "import", write(tmp_path / "t.csv", as_csv(rows)), *options)

    return run


def ticket_count(someone):
    return len(someone.get("/api/tickets")["items"])


def test_an_equal_id_or_an_unverified_address_links_nobody(bring, caller):
    bring()
    for stranger in (caller("123"), caller("eve", email=EMAIL)):
        assert "PostgreSQL" not in stranger.post("/api/context", {"message": "Which database do we run?"})["block"]
        assert ticket_count(stranger) == 0


def test_the_first_message_under_a_verified_address_recalls_what_was_imported(bring, caller):
    bring()
    oda = caller("oda", **VERIFIED)
    assert "PostgreSQL 14" in oda.post("/api/context", {"message": "Which database do we run?"})["block"]
    assert ticket_count(caller("oda")) == 1
    assert ticket_count(caller("another", **VERIFIED)) == 0


def test_a_later_import_joins_whoever_has_signed_in(bring, caller):
    oda = caller("oda", **VERIFIED)
    oda.chat("Hello")
    bring()
    assert ticket_count(oda) == 2
    assert "PostgreSQL 14" in " ".join(oda.memories())


def test_two_customers_with_a_past_become_one(bring, caller, staff):
    caller("oda").chat("We deploy with Kubernetes.")
    bring()
    bring("--source", "old-desk", text="Our shop runs on Shopify.")
    oda = caller("oda", **VERIFIED)
    assert ticket_count(oda) == 3
    staff.curate()
    assert sorted(oda.memories()) == sorted(set(oda.memories()))
    assert all(word in " ".join(oda.memories()) for word in ("Kubernetes", "PostgreSQL", "Shopify"))
    assert bring()["unchanged"] == 1


def test_linking_remembers_nothing_of_one_who_has_switched_memory_off(bring, caller, staff):
    caller("oda").call("PATCH", "/api/me", {"memory_enabled": False})
    bring()
    oda = caller("oda", **VERIFIED)
    assert ticket_count(oda) == 1
    staff.curate()
    assert oda.memories() == []


def test_erasure_covers_what_was_imported_and_what_is_imported_later(bring, caller, staff):
    bring()
    caller("oda", **VERIFIED).call("DELETE", "/api/me")
    assert sum(bring()["left_out"].values()) == 1
    assert sum(bring("--source", "old-desk")["left_out"].values()) == 1
    assert ticket_count(staff) == 0


@pytest.mark.parametrize("imported_before", [False, True])
def test_a_mapping_file_links(bring, caller, staff, tmp_path, imported_before):
    if imported_before:
        bring()
    links = write(tmp_path / "links.csv", "Customer;Sub\n123;oda\n123;eve\n")
    result = bring("--links", links)
    assert (result["linked"], [fault["line"] for fault in result["bad"]]) == (1, [3])
    assert "PostgreSQL 14" in " ".join(caller("oda").memories())
    assert ticket_count(caller("eve", **VERIFIED)) == 0

    caller("oda").call("DELETE", "/api/me")
    assert bring("--links", links, ticket=8)["imported"] == 0
    assert ticket_count(staff) == 0
