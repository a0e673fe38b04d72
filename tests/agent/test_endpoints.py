import hmac
import json

import pytest
import yaml
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from kenner import KennerError
from tests.servers import serving

pytestmark = pytest.mark.only("sqlite")

SECRET = "a-signing-secret-of-at-least-32-bytes"
SEATS = {"type": "object", "properties": {"seats": {"type": "integer", "minimum": 1}}, "required": ["seats"]}


class Host:
    def __init__(self):
        self.calls, self.answer = [], JSONResponse({"id": "b1", "seats": 2})

    async def book(self, request):
        self.calls.append((request.headers, await request.body()))
        return self.answer


@pytest.fixture
def host():
    return Host()


@pytest.fixture
def declare(tmp_path, host):
    with serving(Starlette(routes=[Route("/book", host.book, methods=["POST"])])) as url:

        def write(**more):
            tool = {"name": "book", "description": "Book seats.", "url": f"{url}/book", "parameters": SEATS}
            (tmp_path / "kenner.yaml").write_text(yaml.safe_dump({"tools": [tool | more]}))
            return tmp_path / "kenner.yaml"

        yield write


@pytest.fixture
def book(make_app, caller, declare):
    def press(arguments, **more):
        ada = caller("ada", on=make_app(config=declare(**more), signing_secret=SECRET), name="Ada")
        return ada, ada.chat("Book", action={"tool": "book", "arguments": arguments})

    return press


def test_a_call_is_signed_and_carries_the_user_and_a_key(book, host):
    ada, offer = book({"seats": 2}, confirm=True)
    assert host.calls == []
    assert ada.confirm(offer)["cards"][0]["data"] == {"id": "b1", "seats": 2}
    ((headers, body),) = host.calls
    signed = hmac.digest(SECRET.encode(), f"{headers['x-kenner-timestamp']}.".encode() + body, "sha256")
    assert headers["x-kenner-signature"] == f"sha256={signed.hex()}"
    sent = json.loads(body)
    assert (sent["user"]["id"], sent["arguments"]) == ("ada", {"seats": 2})
    assert sent["idempotency_key"] == headers["idempotency-key"] == offer["confirmation"]["id"]


@pytest.mark.parametrize("arguments", [{}, {"seats": 0}, {"seats": 2, "url": "/elsewhere"}])
def test_arguments_outside_the_schema_never_reach_the_host(book, host, arguments):
    _, reply = book(arguments)
    assert ([card["type"] for card in reply["cards"]], host.calls) == (["form"], [])


def test_the_hosts_refusal_is_shown(book, host):
    host.answer = JSONResponse({"error": "Sold out."}, 409)
    assert book({"seats": 2})[1]["text"] == "Sold out."


def test_a_redirect_is_not_followed(book, host):
    host.answer = JSONResponse({}, 307, {"Location": "/book"})
    assert book({"seats": 2})[1]["handoff"]
    assert len(host.calls) == 1


@pytest.mark.parametrize(
    ("more", "cause"), [({"confrim": True}, "confrim"), ({"parameters": {"type": 5}}, "JSON Schema"), ({}, "SIGNING")]
)
def test_a_wrong_file_is_refused_with_its_cause(make_app, declare, more, cause):
    with pytest.raises(KennerError, match=cause):
        make_app(config=declare(**more), signing_secret=SECRET if more else None)
