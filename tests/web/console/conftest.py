import pytest

from tests.web.console.browsing import Browsing


@pytest.fixture
def console(app):
    return Browsing(app.asgi).sign_in(app)


@pytest.fixture
def ada(caller):
    return caller("ada", name="Ada Lovelace", email="ada@example.com")


@pytest.fixture
def fix(staff):
    """A published solution."""
    words = {"problem": "The nightly export fails with a timeout error", "solution": "Raise the export timeout."}
    return staff.post("/api/solutions", words)
