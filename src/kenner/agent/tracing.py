"""OpenTelemetry spans. They cost nothing until an SDK is set up, and never hold message text."""

from collections.abc import Iterator
from contextlib import contextmanager

from opentelemetry import trace

_tracer = trace.get_tracer("kenner")


@contextmanager
def span(name: str, **attributes: str) -> Iterator[trace.Span]:
    named = {f"kenner.{key}": value for key, value in attributes.items()}
    # An exception's message may quote a customer, so only its type is recorded.
    with _tracer.start_as_current_span(
        name, attributes=named, record_exception=False, set_status_on_exception=False
    ) as current:
        try:
            yield current
        except Exception as error:
            current.set_status(trace.StatusCode.ERROR, type(error).__name__)
            raise
