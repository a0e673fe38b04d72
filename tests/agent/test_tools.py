import asyncio
import logging
from datetime import date

import pytest

from kenner import KennerError, User
from kenner.testing import ScriptedModel, ToolCall
from tests.servers import wait_until

pytestmark = pytest.mark.only("sqlite")

ADA = User("ada")


def test_an_async_tool_gets_typed_values_and_stays_callable(make_app):
    with ScriptedModel(ToolCall("weekday", {"day": "2027-01-01"}), "A Friday.") as model:
        app = make_app(model=model)

        @app.tool
        async def weekday(day: date) -> str:
            """Name the weekday of a date."""
            return f"{day:%A}"

        assert asyncio.run(app.chat(ADA, "New Year?")).text == "A Friday."
    assert model.prompts[1].text.endswith("Friday")
    assert asyncio.run(weekday(date(2027, 1, 2))) == "Saturday"


def test_a_result_is_cut_to_its_limit_and_its_secrets_are_masked(make_app):
    app = make_app(model=(model := ScriptedModel(ToolCall("dump"), "Done.")))

    @app.tool(max_result_chars=60)
    def dump() -> str:
        """Dump it all."""
        return "card 4111 1111 1111 1111 " + "more " * 1000

    asyncio.run(app.chat(ADA, "dump"))
    assert model.prompts[1].text.endswith("… (cut off)")
    assert model.prompts[1].text.count("more") < 15
    assert "4111" not in model.prompts[1].text


@pytest.mark.parametrize("fault", ["hangs", "raises"])
def test_a_failing_tool_is_reported_without_its_message(make_app, caplog, fault):
    app = make_app(model=(model := ScriptedModel(ToolCall("look_up"), "It failed.")))

    @app.tool(timeout=0.05)
    async def look_up(user: User) -> str:
        """Look something up."""
        await asyncio.sleep(60 if fault == "hangs" else 0)
        raise ValueError(user.name)

    asyncio.run(app.chat(User("ada", name="Zorbulon"), "go"))
    assert model.prompts[1].text.endswith("Do not call it again.")
    assert "look_up failed" in caplog.text
    assert "Zorbulon" not in caplog.text


def test_authorize_can_look_at_arguments_and_denies_when_it_fails(make_app):
    calls = [ToolCall("read", {"owner": owner}) for owner in ("ada", "bob", "nobody")]
    app, ran = make_app(model=ScriptedModel(calls, "Done.")), []

    @app.tool(authorize=lambda user, owner: {"ada": "ada", "bob": "bob"}[owner] == user.id)
    def read(owner: str) -> None:
        """Read a file."""
        ran.append(owner)

    asyncio.run(app.chat(ADA, "read all"))
    assert ran == ["ada"]


def test_a_wrong_declaration_is_refused_with_its_cause(app):
    def untyped(thing):
        """Has no types."""

    def undescribed(thing: int): ...

    def hand_over():
        """Clashes."""

    for function, cause in [(untyped, "type"), (undescribed, "description"), (hand_over, "already")]:
        with pytest.raises(KennerError, match=cause):
            app.tool(function)


def test_overlapping_descriptions_are_warned_of_at_start(app, caplog):
    @app.tool
    def bills() -> None:
        """List the customer's invoices."""

    @app.tool
    def invoices() -> None:
        """Show the invoices of the customer."""

    with caplog.at_level(logging.WARNING):
        app._start()
        assert wait_until(lambda: "bills and invoices are described almost alike" in caplog.text)
