from tests.solutions.desk import BLANK, BLANK_FIX, decisions, listed, search, write


def rate(customer, helpful):
    reply = customer.chat(BLANK)
    customer.post(f"/api/messages/{reply['message_id']}/feedback", {"helpful": helpful})
    return reply["sources"][0]["id"]


def test_one_vote_moves_the_rank_at_once(staff, caller):
    write(staff, BLANK, BLANK_FIX)
    write(staff, BLANK, "Clean the print head with alcohol and let it dry.")
    first = rate(caller("ada"), helpful=False)
    assert search(staff, BLANK)[0] != first


def test_a_customer_has_one_vote_and_it_is_their_latest(staff, caller):
    one, ada = write(staff, BLANK, BLANK_FIX), caller("ada")
    for helpful in (False, False, False, True):
        rate(ada, helpful)
    assert staff.get(f"/api/solutions/{one}")["outcomes"] == {"helpful": 1, "unhelpful": 0, "handoff": 0}


def test_a_hand_over_counts_against_the_fix_before_it(staff, caller):
    one, ada = write(staff, BLANK, BLANK_FIX), caller("ada")
    assert ada.chat("I want to talk to a person.", after=ada.chat(BLANK))["handoff"]
    assert staff.get(f"/api/solutions/{one}")["outcomes"]["handoff"] == 1


def test_a_fix_that_keeps_failing_goes_back_to_review_and_starts_afresh_when_approved(staff, caller):
    one = write(staff, BLANK, BLANK_FIX)
    for name in ("ada", "bo", "cy"):
        rate(caller(name), helpful=False)
    assert [held["id"] for held in listed(staff, "review")] == [one]
    assert decisions(staff)[0]["reason"] == "it keeps failing for customers"
    assert search(staff, BLANK) == []

    staff.post(f"/api/solutions/{one}/approve")
    rate(caller("di"), helpful=False)
    assert search(staff, BLANK) == [one]
