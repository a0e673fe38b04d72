import pytest

from tests.solutions.desk import BLANK, BLANK_FIX, decisions, learn, listed, search, ticket, write

AGAIN = "All labels from our label printer are blank."
AGAIN_FIX = "Please turn the roll over, the coated side must face up. Then press Feed twice."
DOUBTFUL = ["The export fails whenever we use zorbquil.", "Set export.engine=zorbquil in the settings and retry."]


def undo(staff, action):
    (decision,) = staff.get(f"/api/solutions/decisions?action={action}")["items"]
    return staff.request("POST", f"/api/solutions/decisions/{decision['id']}/undo")


def test_a_repeat_adds_evidence_and_a_wording_and_can_be_undone(staff):
    (one,) = learn(staff, ticket("t1", BLANK, BLANK_FIX), ticket("t2", AGAIN, AGAIN_FIX))
    assert (one["evidence"], sorted(one["ticket_refs"]), one["wordings"]) == (2, ["t1", "t2"], [AGAIN])

    split = undo(staff, "merge").json()
    assert (split["status"], split["problem"], split["ticket_refs"]) == ("review", AGAIN, ["t2"])
    assert [(one["evidence"], one["ticket_refs"], one["wordings"]) for one in listed(staff)] == [(1, ["t1"], [])]
    assert undo(staff, "merge").status_code == 409


@pytest.mark.only("sqlite")
@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Set print_density to 12 and print again.", "Set print_speed to 12 and print again."),
        (BLANK_FIX, "Clean the print head with alcohol and let it dry."),
    ],
)
def test_the_same_problem_with_another_fix_stays_apart(staff, one, other):
    assert len(learn(staff, ticket("t1", BLANK, one), ticket("t2", BLANK, other))) == 2


@pytest.mark.only("sqlite")
def test_one_template_with_other_steps_for_another_fault_stays_apart(staff):
    template = "Open the settings of the invoice export, {} and then start the export again."
    blank = ticket("t1", "The invoice export stays blank on tablets.", template.format("clear the cache"))
    slow = ticket("t2", "The invoice export times out on tablets.", template.format("reconnect the account"))
    assert len(learn(staff, blank, slow)) == 2


def test_a_skipped_ticket_has_its_reason(staff):
    assert learn(staff, ticket("t1", "The dashboard shows no data.", "I have escalated this to our developers.")) == []
    assert [(one["action"], one["ticket_ref"], one["reason"]) for one in decisions(staff)] == [
        ("skip", "t1", "staff gave no advice that others could use")
    ]


def test_a_doubtful_fix_waits_until_staff_approve_it(staff):
    assert learn(staff, ticket("t1", *DOUBTFUL)) == []
    (held,) = listed(staff, "review")
    assert "zorbquil" in " ".join(held["doubtful"])
    assert search(staff, "The export fails.") == []

    staff.post(f"/api/solutions/{held['id']}/approve")
    assert search(staff, "The export fails.") == [held["id"]]


def test_a_word_becomes_public_with_the_third_company_that_types_it(staff):
    firms = ["Alder Mills", "Alder Mills", "Birch Freight", "Cedar Foods"]
    asking = [ticket(f"a{n}", DOUBTFUL[0], "I have escalated this.", company=firm) for n, firm in enumerate(firms)]
    assert learn(staff, *asking[:3], ticket("t1", *DOUBTFUL)) == []
    assert [one["solution"] for one in learn(staff, asking[3], ticket("t2", *DOUBTFUL))] == [DOUBTFUL[1]]


def test_the_words_of_a_help_article_are_public(staff):
    write(staff, "What is zorbquil?", "It is our fast engine for large files.")
    assert DOUBTFUL[1] in [one["solution"] for one in learn(staff, ticket("t1", *DOUBTFUL))]


def test_every_learned_solution_can_be_made_to_wait(make_app, caller):
    staff = caller("sam", on=make_app(review="all"), role="staff")
    assert learn(staff, ticket("t1", BLANK, BLANK_FIX)) == []
    assert [one["solution"] for one in listed(staff, "review")] == [BLANK_FIX]


def test_resolving_again_with_a_typed_fix_replaces_the_selected_one(staff, caller):
    path = f"/api/tickets/{caller('ada').chat(BLANK)['ticket_id']}"
    staff.post(f"{path}/messages", {"text": BLANK_FIX})
    staff.post(f"{path}/resolve", {})
    staff.curate()
    staff.post(f"{path}/resolve", {"problem": "Blank labels", "solution": "Use thermal labels."})
    staff.curate()
    assert [(one["problem"], one["solution"]) for one in listed(staff)] == [("Blank labels", "Use thermal labels.")]
    assert [one["solution"] for one in listed(staff, "retired")] == [BLANK_FIX]


def test_editing_retiring_and_undoing_reach_the_search_at_once(staff):
    one = write(staff, BLANK, BLANK_FIX)
    change = {"problem": "The scale shows the wrong weight.", "solution": "Level the scale and press Tare."}
    staff.call("PATCH", f"/api/solutions/{one}", change)
    assert (search(staff, AGAIN), search(staff, "Our scale weighs wrongly.")) == ([], [one])

    staff.post(f"/api/solutions/{one}/retire")
    assert search(staff, "Our scale weighs wrongly.") == []
    assert undo(staff, "publish").status_code == 409
    assert undo(staff, "retire").json()["status"] == "review"


def test_erasing_a_customer_keeps_what_was_published_and_takes_their_drafts(staff, caller):
    learn(staff, ticket("t1", BLANK, BLANK_FIX), ticket("t2", *DOUBTFUL))
    for ref in ("t1", "t2"):
        caller(f"customer-{ref}").call("DELETE", "/api/me")
    assert [(one["solution"], one["ticket_refs"]) for one in listed(staff)] == [(BLANK_FIX, [])]
    assert listed(staff, "review") == []


@pytest.mark.only("sqlite")
def test_the_routes_refuse_customers_and_bad_input(staff, caller):
    assert caller("ada").request("GET", "/api/solutions").status_code == 403
    assert staff.request("POST", "/api/solutions/sol_0/approve").status_code == 404
    assert staff.request("POST", "/api/solutions", {"problem": " ", "solution": "x"}).status_code == 422
    link = {"problem": BLANK, "solution": BLANK_FIX, "url": "javascript:alert(1)"}
    assert staff.request("POST", "/api/solutions", link).status_code == 422
