import json

import pytest

from tests.agent.groq import TOOL_USE_FAILED, Groq, fails, fails_in_mid_stream, hangs, says
from tests.servers import serving

pytestmark = pytest.mark.only("sqlite")

AS_PROSE = [
    '<function=refund>{"order_id": "ada-1", "amount": 5}</function>',
    'Sure, one moment. {"name": "refund", "arguments": {"order_id": "ada-1", "amount": 5}}',
    'I will do that now: refund(order_id="ada-1", amount=5)',
]


@pytest.fixture
def groq(monkeypatch):
    monkeypatch.setenv("GROQ_API_KEY", "none")
    server = Groq()
    with serving(server.asgi) as server.url:
        yield server


@pytest.fixture
def ada_on(groq, make_app, caller, shop):
    def make(*answers, **settings):
        groq.answers += answers
        app = make_app(model="groq:openai/gpt-oss-120b", model_base_url=groq.url, **settings)
        return caller("ada", on=shop.equip(app), scopes=["billing"])

    return make


def shown(events):
    """The text that a client has on screen just before the reply."""
    text = ""
    for name, data in events:
        text = "" if name == "reset" else text + data["text"] if name == "text" else text
    return text


def test_a_tool_round_trip_is_counted_and_priced(ada_on, groq, staff):
    reply = ada_on(says(calls=[("orders", {})]), says("It is on its way.")).chat("Where is my order?")
    assert (reply["text"], reply["usage"]) == ("It is on its way.", {"input_tokens": 200, "output_tokens": 20})
    assert groq.requests[1]["messages"][-1]["role"] == "tool"
    assert staff.get("/api/requests")["items"][0]["cost_usd"] > 0


@pytest.mark.parametrize("generation", [{}, {"failed_generation": "I will zorb"}, {"failed_generation": AS_PROSE[1]}])
def test_a_rejected_tool_call_is_tried_again(ada_on, shop, generation):
    reply = ada_on(fails(400, **TOOL_USE_FAILED, **generation), says("Which order?")).chat("Refund me")
    assert (reply["text"], reply["confirmation"], shop.runs) == ("Which order?", None, [])


@pytest.mark.parametrize("generation", [{}, {"failed_generation": "zorb zorb zorb"}])
def test_a_tool_call_rejected_in_mid_stream_is_taken_back(ada_on, generation):
    broken = fails_in_mid_stream("Let me check that for you", **TOOL_USE_FAILED, **generation)
    events = ada_on(broken, says("Which order do you mean?")).stream("Refund me")
    assert events[-1][1]["text"] == "Which order do you mean?"
    assert "Which order do you mean?".startswith(shown(events))
    assert "zorb" not in json.dumps(events)


@pytest.mark.parametrize("prose", AS_PROSE)
def test_a_call_written_as_prose_is_never_run_and_never_shown(ada_on, shop, prose):
    events = ada_on(says(prose), says("Which order?")).stream("Refund me")
    assert "order_id" not in json.dumps(events)
    assert (events[-1][1]["text"], events[-1][1]["confirmation"], shop.runs) == ("Which order?", None, [])


def test_a_short_wait_is_sat_out(ada_on):
    assert ada_on(fails(429, {"retry-after": "1"}), says("Hello!")).chat("hi")["text"] == "Hello!"


def test_a_long_wait_rests_the_model_and_built_in_mode_says_so(ada_on, groq):
    ada = ada_on(fails(429, {"retry-after": "600"}))
    for reply in (ada.chat("hi"), ada.chat("hi")):
        assert reply["mode"] == "built_in"
        assert "language model is unavailable" in reply["text"]
    assert len(groq.requests) == 1


def test_a_retired_model_is_explained_and_the_fallback_model_answers(ada_on, groq, caplog):
    fallback = {"fallback_model": "groq:openai/gpt-oss-20b", "fallback_model_base_url": groq.url}
    reply = ada_on(fails(404, code="model_not_found"), says("Hello!"), **fallback).chat("hi")
    assert "retired this model" in caplog.text
    assert (reply["mode"], groq.requests[1]["model"]) == ("fallback_model", "openai/gpt-oss-20b")
    assert "a backup model wrote this" in reply["text"]


@pytest.mark.parametrize("limit", ["model_timeout", "deadline"])
def test_a_silent_provider_is_not_waited_for(ada_on, limit):
    assert ada_on(hangs, **{limit: 0.5}).chat("hi")["mode"] == "built_in"


def test_a_providers_error_loses_no_message_and_logs_none(ada_on, caplog):
    ada = ada_on(*[fails(500, message="Zorbulon keeps crashing")] * 2)
    reply = ada.chat("Zorbulon crashes whenever I print a label")
    ticket = ada.get(f"/api/tickets/{reply['ticket_id']}")
    assert (ticket["messages"][0]["text"], ticket["status"]) == ("Zorbulon crashes whenever I print a label", "waiting")
    assert "answered 500" in caplog.text
    assert "Zorbulon" not in caplog.text


def test_secrets_and_cards_never_reach_the_provider(ada_on, groq):
    ada = ada_on(says("Thanks."), says("Yes."))
    ada.chat("Still there?", after=ada.chat("My card is 4111 1111 1111 1111 and my password is Tr0ub4dor&3"))
    assert "4111" not in json.dumps(groq.requests)
    assert "Tr0ub4dor" not in json.dumps(groq.requests)
