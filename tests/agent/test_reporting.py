import json

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from kenner.testing import ToolCall


def test_the_log_and_the_metrics_hold_figures_and_no_text(ada_with, caller):
    ada = ada_with(ToolCall("orders"), "Zorbulon is on its way.", "You are welcome.")
    staff = caller("sam", on=ada.app, role="staff")
    ada.chat("Thanks a lot, that worked", after=ada.chat("Where is my Zorbulon?"))
    log, metrics = staff.get("/api/requests")["items"], staff.request("GET", "/metrics").text
    assert (log[1]["tools"], log[1]["model_calls"]) == ([{"name": "orders", "status": "done"}], 2)
    assert [entry["satisfied"] for entry in log] == [None, True]
    assert 'kenner_tool_calls_total{status="done",tool="orders"} 1.0' in metrics
    assert "Zorbulon" not in json.dumps(log) + metrics


def test_only_ones_own_replies_can_be_rated_or_reported(caller, staff):
    ada, bob = caller("ada"), caller("bob")
    rated, reported = (f"/api/messages/{ada.chat('hi')['message_id']}" for _ in range(2))
    bob.chat("hi")
    assert bob.request("POST", f"{rated}/feedback", {"helpful": False}).status_code == 404
    ada.post(f"{rated}/feedback", {"helpful": True})
    ada.post(f"{reported}/report", {"reason": "Rude"})
    assert [entry["satisfied"] for entry in staff.get("/api/requests")["items"]] == [None, False, True]


@pytest.mark.only("sqlite")
def test_spans_hold_no_text(ada_with):
    exporter, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    trace.set_tracer_provider(provider)
    ada_with(ToolCall("orders"), "Zorbulon is on its way.").chat("Where is my Zorbulon?")
    spans = exporter.get_finished_spans()
    provider.shutdown()
    assert {"kenner.chat", "kenner.model", "kenner.tool"} <= {span.name for span in spans}
    assert "Zorbulon" not in "".join(span.to_json() for span in spans)
