import asyncio

import pytest

from kenner import User
from kenner.testing import ScriptedModel

pytestmark = pytest.mark.only("sqlite")


def test_a_request_beyond_the_script_fails_the_test(make_app):
    with pytest.raises(AssertionError, match="asked for another"), ScriptedModel() as model:
        asyncio.run(make_app(model=model).chat(User("ada"), "hi"))


def test_an_unused_step_fails_the_test(make_app):
    with pytest.raises(AssertionError, match="2 steps, and 1"), ScriptedModel("Hello!", "Bye!") as model:
        asyncio.run(make_app(model=model).chat(User("ada"), "hi"))
