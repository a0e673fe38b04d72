"""Schemathesis sends what the OpenAPI spec allows, and what it forbids."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from kenner import User
from tests.servers import serving

SCHEMATHESIS = Path(sys.executable).with_name("schemathesis")
CUSTOMERS_ROUTES = r"^/api/(agent|context|messages|me)\b|/(close|handoff)$"


@pytest.mark.parametrize(("role", "choice"), [("customer", "--include-path-regex"), ("staff", "--exclude-path-regex")])
def test_no_request_is_a_server_error(make_app, caller, tmp_path, role, choice):
    app = make_app(requests_per_hour=100_000)
    ada = caller("ada", on=app)
    reply = ada.chat("We run Node 18.")
    # With real ids, a request gets past "there is no such thing".
    known = {"ticket_id": reply["ticket_id"], "message_id": reply["message_id"], "customer_id": "ada"}
    (tmp_path / "schemathesis.toml").write_text(
        "[parameters]\n" + "".join(f'"path.{k}" = {json.dumps(v)}\n' for k, v in known.items())
    )
    with serving(app.asgi) as url:
        options = ["--checks", "not_a_server_error", "--phases", "fuzzing", "--max-examples", "8", "--seed", "1"]
        options += ["--header", f"Authorization: Bearer {app.token(User('ada', role=role))}", choice, CUSTOMERS_ROUTES]
        options += ["--generation-database", "none", "--suppress-health-check", "all", "--request-timeout", "60"]
        done = subprocess.run(
            [SCHEMATHESIS, "run", f"{url}/openapi.json", *options], cwd=tmp_path, capture_output=True, text=True
        )
    assert done.returncode == 0, done.stdout[-5000:]
