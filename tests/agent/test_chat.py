"""Prompts, strategies, streaming, retries and limits."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from zoneinfo import ZoneInfo

from kenner import User
from kenner.testing import ToolCall
from kenner.text.tokens import count_tokens
from tests.servers import serving, wait_until

KEY = {"Idempotency-Key": "k1"}


def test_hi_costs_one_model_call_and_recalls_nothing(ada_with, staff):
    staff.post("/api/solutions", {"problem": "The parcel arrived damaged", "solution": "Send us a photo."})
    ada = ada_with("Hello!")
    reply = ada.chat("hi")
    assert (len(ada.model.prompts), reply["sources"], reply["ai_generated"]) == (1, [], True)
    assert 2 <= len(reply["suggestions"]) <= 3


def test_the_prompt_has_the_tone_the_time_the_place_and_the_profile(ada_with, staff):
    staff.call("PUT", "/api/customers/ada/profile", {"name": "Ada", "tier": "gold"})
    ada = ada_with("Hallo!", instructions="Be cheerful.")
    ada.chat("Wo ist mein Paket?", timezone="Pacific/Auckland", location="Wellington")
    zone = f"{datetime.now(ZoneInfo('Pacific/Auckland')):%Z}"
    for part in ("Be cheerful.", zone, "Wellington", "Answer in German", "Name: Ada", "gold"):
        assert part in ada.model.prompts[0].text


def test_a_long_ticket_keeps_its_problem_and_what_was_tried_within_a_budget(ada_with):
    ada = ada_with(*["I see."] * 22)
    first = ada.chat("The label printer only prints blank labels.")
    ada.chat("I already tried a new roll.", after=first)
    for n in range(20):
        ada.chat(f"Remark {n}: " + "and so on " * 60, after=first)
    last = ada.model.prompts[-1].text
    assert "only prints blank labels" in last
    assert "Tried: I already tried a new roll." in last
    assert "Remark 3:" not in last
    assert count_tokens(last) < 2000


def test_the_cards_that_were_shown_are_data_in_the_next_prompt(ada_with):
    ada = ada_with(ToolCall("orders"), "Here it is.", "Yes.")
    ada.chat("Is that one insured?", after=ada.chat("Where is my order?"))
    assert '<data about="cards shown last">\n- [{"id": "ada-1"' in ada.model.prompts[-1].text


def test_the_router_makes_one_call_to_choose_and_one_to_word(ada_with):
    ada = ada_with(ToolCall("orders"), "It is on its way.", strategy="router")
    reply = ada.chat("Where is my order?")
    assert (reply["text"], reply["cards"][0]["type"]) == ("It is on its way.", "order")
    assert [bool(prompt.tools) for prompt in ada.model.prompts] == [True, False]


def test_the_model_can_search_solutions_remember_and_hand_over(ada_with, staff):
    staff.post("/api/solutions", {"problem": "The parcel arrived damaged", "solution": "Send us a photo."})
    remember = ToolCall("remember_preference", {"preference": "I'm vegetarian"})
    ada = ada_with([remember, ToolCall("search_solutions", {"query": "damaged parcel"})], ToolCall("hand_over"))
    reply = ada.chat("I'm vegetarian, by the way. Look at this!")
    assert "Send us a photo." in ada.model.prompts[1].text
    assert reply["handoff"]
    staff.curate()
    assert ["vegetarian" in fact for fact in ada.memories()] == [True]


def test_the_agent_is_silent_once_staff_have_replied(ada_with, staff):
    ada = ada_with("Hello!")
    first = ada.chat("hi")
    staff.post(f"/api/tickets/{first['ticket_id']}/messages", {"text": "Sam here."})
    reply = ada.chat("Hello Sam", after=first)
    stored = ada.get(f"/api/tickets/{first['ticket_id']}")["messages"][-1]
    assert (reply["text"], reply["handoff"], reply["message_id"]) == (None, True, stored["id"])


def test_a_reply_streams_in_pieces_and_ends_whole(ada_with):
    events = ada_with(ToolCall("orders"), "Your order is on its way.").stream("Where is my order?")
    names = [name for name, _ in events]
    assert (names[:2], names[-1]) == (["accepted", "tool"], "reply")
    assert names.count("text") > 2
    assert events[-1][1]["text"] == "Your order is on its way."


def test_a_retry_after_a_dropped_connection_waits_for_the_first_reply(make_app, caller):
    app, started, finish = make_app(), [], threading.Event()

    @app.tool
    def slow() -> str:
        """Take a while."""
        started.append(1)
        finish.wait(30)
        return "Finished."

    ada, body = caller("ada", on=app), '{"message": "go", "action": {"tool": "slow"}}'
    with serving(app.asgi) as url, ThreadPoolExecutor(1) as pool:
        with socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2]))) as dropped:
            head = f"Authorization: Bearer {app.token(User('ada'))}\r\nIdempotency-Key: k1\r\nHost: localhost"
            sized = f"Content-Type: application/json\r\nContent-Length: {len(body)}"
            dropped.sendall(f"POST /api/agent/chat HTTP/1.1\r\n{head}\r\n{sized}\r\n\r\n{body}".encode())
            wait_until(lambda: started)
        retry = pool.submit(ada.post, "/api/agent/chat", {"message": "go", "action": {"tool": "slow"}}, KEY)
        threading.Timer(0.3, finish.set).start()
        assert retry.result()["text"] == "Finished."
    assert (len(started), len(ada.get("/api/tickets")["items"])) == (1, 1)


def test_a_key_belongs_to_one_request_of_one_user(caller):
    ada, bob = caller("ada"), caller("bob")
    first, again, other = (who.post("/api/agent/chat", {"message": "hi"}, KEY) for who in (ada, ada, bob))
    assert first == again != other
    assert ada.request("POST", "/api/agent/chat", {"message": "bye"}, KEY).status_code == 409


def test_requests_are_limited_for_each_user_across_processes(ada_with, caller):
    one, other = ada_with(requests_per_hour=2), ada_with(requests_per_hour=2)
    # The hour may turn between two of these.
    answers = [who.request("POST", "/api/agent/chat", {"message": "hi"}) for who in (one, other, one, other, one)]
    assert [answer.status_code for answer in answers[:2]] == [200, 200]
    assert 0 < int(next(one for one in answers if one.status_code == 429).headers["Retry-After"]) <= 3600
    assert caller("bob", on=one.app).chat("hi")["text"]


def test_tokens_and_the_length_of_an_answer_are_limited(ada_with):
    ada = ada_with("word " * 2000, tokens_per_day=50, max_output_tokens=20)
    assert len(ada.chat("hi")["text"]) < 200
    refused = ada.request("POST", "/api/agent/chat", {"message": "hi"})
    assert (refused.status_code, refused.json()["detail"]) == (429, "The limit of 50 model tokens a day is reached.")
