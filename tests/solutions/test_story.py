import pytest

FIX = "Raise the body limit with express.json({ limit: '5mb' }) and redeploy."


@pytest.fixture
def learned(caller, staff):
    first = caller("ada", name="Ada Quillfeather", company="Brambleworks").chat(
        "Hi! Lovely weather here today. We run Node 18 on Neon Postgres. "
        "Large webhooks fail with a 413, small ones arrive."
    )
    staff.post(
        f"/api/tickets/{first['ticket_id']}/messages", {"text": f"Hi Ada, sorry about that. {FIX}\n\nBest,\nSam"}
    )
    staff.post(f"/api/tickets/{first['ticket_id']}/resolve", {})
    staff.curate()
    return staff.get("/api/solutions")["items"]


def test_only_the_problem_and_the_fix_are_shared(learned):
    assert [(one["problem"], one["solution"]) for one in learned] == [
        ("Large webhooks fail with a 413, small ones arrive.", FIX)
    ]


@pytest.mark.parametrize(
    "message",
    [
        "Our endpoint rejects your webhooks when the payload is big.",
        "Große Webhooks schlagen bei uns fehl, kleine kommen an.",
        "Good morning! I just got back from two weeks in Portugal and my inbox is a mess. The kids loved the beach. "
        "Anyway, big webhook payloads get rejected. Thanks a lot, and have a nice weekend!",
    ],
)
def test_another_customer_gets_the_fix(learned, caller, message):
    bo = caller("bo")
    reply = bo.chat(message)
    if len(message) > 100 and not reply["sources"][0]["sure"]:  # amid so much else, an offer will do
        reply = bo.chat("1", after=reply)
    assert FIX in reply["text"]
    assert [source["id"] for source in reply["sources"]] == [learned[0]["id"]]


def test_another_question_gets_none(learned, staff):
    assert staff.post("/api/solutions/search", {"query": "Why was I charged twice this month?"})["items"] == []
