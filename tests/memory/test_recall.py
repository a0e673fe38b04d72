import pytest

from kenner.text.tokens import count_tokens

ITEMS = [
    {"ref": "reset", "text": "The upload stops with ERR_CONN_4417."},
    {"ref": "other", "text": "The upload stops with ERR_CONN_4471."},
    {"ref": "de", "text": "Die Rechnungen werden quartalsweise verschickt."},
    {"ref": "zh", "text": "我们的仓库在深圳南山区"},
    {"ref": "dog", "text": "My puppy chewed through the sofa."},
    {"ref": "asks", "text": "Which film did you watch at the cinema yesterday?", "thread": "t"},
    {"ref": "answers", "text": "The one with the whale. Loved it!", "thread": "t"},
    *({"ref": f"n{n}", "text": f"Meeting {n} was moved to room {n + 3}."} for n in range(20)),
]


@pytest.fixture
def recall(staff):
    staff.post("/api/banks/b/memories", {"items": ITEMS, "mode": "verbatim"})
    return lambda query, **more: staff.post("/api/banks/b/recall", {"query": query, **more})["items"]


@pytest.mark.parametrize("effort", ["fast", "thorough"])
def test_codes_stems_scripts_and_meaning_are_found(recall, effort):
    wanted = {"err_conn_4417": "reset", "Rechnung": "de", "仓库": "zh", "Der Hund hat Möbel zerstört": "dog"}
    assert {query: recall(query, effort=effort)[0]["ref"] for query in wanted} == wanted


def test_the_turn_after_a_matching_question_comes_with_it(recall):
    assert [item["ref"] for item in recall("film at the cinema", limit=2)] == ["asks", "answers"]


def test_the_token_budget_holds(recall):
    assert 0 < sum(count_tokens(item["text"]) for item in recall("meeting", max_tokens=30)) <= 30


def test_an_agent_reaches_only_its_banks_and_no_name_reaches_a_customers(recall, caller, staff):
    caller("ada").chat("Our backend runs on Zorbulon 7.")
    staff.curate()
    bot, query = caller("bot", role="agent", banks=["b"]), {"query": "backend"}
    assert bot.post("/api/banks/b/recall", query)["items"]
    assert bot.request("POST", "/api/banks/c/recall", query).status_code == 403
    for name in ("ada", staff.get("/api/customers/ada")["id"]):
        assert staff.post(f"/api/banks/{name}/recall", query)["items"] == []
