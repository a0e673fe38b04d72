"""The examples in the README and the manual run as they are printed."""

import re
import sys
from pathlib import Path
from types import SimpleNamespace

from fastapi import FastAPI
from starlette.testclient import TestClient

from kenner import User
from tests.callers import Caller
from tests.commands import kenner

ROOT = Path(__file__).parents[1]


def run_example(page):
    code = re.search(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)[1]
    exec(code, names := {})
    return code, names


def test_the_readme_adds_a_tool_to_an_existing_app_in_fifteen_lines(tmp_path, monkeypatch):
    billing = SimpleNamespace(refund=lambda user_id, invoice_id: f"Refunded {invoice_id} to {user_id}.")
    monkeypatch.setitem(sys.modules, "myshop", SimpleNamespace(billing=billing, site=FastAPI()))
    monkeypatch.chdir(tmp_path)
    code, names = run_example("README.md")
    assert len(code.splitlines()) <= 15
    with TestClient(names["site"], "http://testserver/support") as client:
        ada = Caller(client, names["app"].token(User("ada", scopes=["billing"])))
        assert ada.confirm(ada.chat("Please refund invoice INV-7"))["text"] == "Refunded INV-7 to ada."
    names["app"]._stop()


def test_the_quick_starts_sheet_answers_its_question(settings, caller, tmp_path):
    page = (ROOT / "docs/quickstart.md").read_text(encoding="utf-8")
    (sheet := tmp_path / "tickets.csv").write_text(re.search(r"```csv\n(.*?)```", page, re.DOTALL)[1], encoding="utf-8")
    assert "Learned 1 solution" in kenner(settings, "tickets", "import", sheet).stdout
    assert "set Copies to 1" in caller("ada").chat(re.search("^You (.*)", page, re.MULTILINE)[1])["text"]


def test_the_scripted_model_example_passes(tmp_path):
    run_example("docs/testing.md")[1]["test_a_refund_waits_for_approval"](tmp_path)


def test_every_link_between_pages_leads_somewhere():
    links = [
        page.parent / target
        for page in (ROOT / "README.md", *ROOT.glob("docs/*.md"))
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert [link for link in links if not link.exists()] == []
