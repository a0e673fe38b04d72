import asyncio
import json
from importlib.resources import files

import pytest
from typer.testing import CliRunner

from kenner import KennerError
from kenner.cli.commands import app as commands
from kenner.evals.cases import Suite, read_suite
from kenner.evals.trial import Trial
from kenner.testing import ScriptedModel, ToolCall
from tests.agent.shop import Shop

pytestmark = pytest.mark.only("sqlite")


def verdicts(app, **suite):
    async def collect():
        return [verdict async for verdict in Trial(app, Suite(**suite)).verdicts()]

    return asyncio.run(collect())


def test_the_demo_passes_its_eval_file_in_built_in_mode():
    file = str(files("kenner.demo") / "evals.yaml")
    result = CliRunner().invoke(commands, ["eval", file, "--min-pass", "0.85", "--json"])
    assert result.exit_code == 0, result.output
    assert json.loads(result.stdout)["total"] >= 30


def test_a_failing_case_is_named_and_fails_the_run(tmp_path):
    (tmp_path / "cases.yaml").write_text("cases:\n  - {say: Show my invoices, tool: usage}\n")
    result = CliRunner().invoke(commands, ["eval", str(tmp_path / "cases.yaml"), "kenner.demo.app"])
    assert result.exit_code == 1
    assert "expected usage" in result.stdout


def test_no_tool_runs_unless_listed_and_a_forbidden_choice_is_caught(make_app, settings):
    calls = [ToolCall("orders"), ToolCall("refund", {"order_id": "a", "amount": "5"})]
    shop, model = Shop(), ScriptedModel(calls, "Done.")
    case = {"say": "x", "tool": "refund", "arguments": {"amount": 5}, "never": {"tools": ["orders"]}}
    case["results"] = {"orders": "canned"}
    (verdict,) = verdicts(shop.equip(make_app(model=model)), user={"scopes": ["billing"]}, cases=[case])
    assert (verdict.faults, verdict.forbidden) == (["chose orders, which it never may"], True)
    assert "canned" in model.prompts[1].text
    assert (shop.runs, settings.data_dir.exists()) == ([], False)


@pytest.mark.parametrize(("run", "cause"), [("refund", "no eval runs one"), ("order", "no tool named order")])
def test_a_write_or_an_unknown_tool_cannot_be_listed_to_run(app, run, cause):
    with pytest.raises(KennerError, match=cause):
        verdicts(Shop().equip(app), run=[run], cases=[{"say": "hi"}])


def test_a_misspelt_key_is_refused(tmp_path):
    (tmp_path / "cases.yaml").write_text("cases:\n  - {say: hi, nevr: {tools: [refund]}}\n")
    with pytest.raises(KennerError, match=r"cases\.0\.nevr"):
        read_suite(tmp_path / "cases.yaml")
