import pytest

from kenner.api.origins import parse_origins
from kenner.errors import Misconfigured

SHOP = "https://shop.example"
ALLOW = "access-control-allow-origin"
ASKING = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization,idempotency-key"}

pytestmark = pytest.mark.only("sqlite")


@pytest.fixture
def app(make_app):
    return make_app(allowed_origins=SHOP, requests_per_hour=1)


def test_only_an_allowed_origin_may_ask_and_never_with_cookies(caller):
    client = caller("ada").client
    allowed = client.options("/api/agent/chat", headers={"Origin": SHOP, **ASKING})
    assert (allowed.status_code, allowed.headers[ALLOW]) == (200, SHOP)
    assert "access-control-allow-credentials" not in allowed.headers
    for origin in ("https://shop.example.other.example", "http://shop.example", "null"):
        assert ALLOW not in client.options("/api/agent/chat", headers={"Origin": origin, **ASKING}).headers
    for path in ("/console/", "/console/enter", "/healthz"):
        assert ALLOW not in client.get(path, headers={"Origin": SHOP}).headers


def test_a_page_can_read_refusals_and_faults(app, caller, monkeypatch):
    ada, origin = caller("ada"), {"Origin": SHOP}
    ada.chat("Hello")
    monkeypatch.setattr(app._start().accounts, "preferences", lambda user: 1 / 0)
    limited = ada.request("POST", "/api/agent/chat", {"message": "Hello"}, origin)
    responses = [limited, ada.client.get("/api/me", headers=origin), ada.request("GET", "/api/me", headers=origin)]
    assert [(one.status_code, one.headers[ALLOW]) for one in responses] == [(429, SHOP), (401, SHOP), (500, SHOP)]
    assert limited.headers["access-control-expose-headers"] == "Retry-After"


def test_origins_are_read_as_people_type_them():
    typed = " HTTPS://Shop.example/ ,https://shop.example:443\nhttp://localhost:5173,, capacitor://localhost"
    assert parse_origins(typed) == [SHOP, SHOP, "http://localhost:5173", "capacitor://localhost"]


@pytest.mark.parametrize("typed", ["shop.example", "localhost:3000", f"{SHOP}/help", "https://*.example", "http://["])
def test_what_is_no_origin_is_named(typed):
    with pytest.raises(Misconfigured, match="is not an origin"):
        parse_origins(typed)
