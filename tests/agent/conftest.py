import pytest

from tests.agent.shop import Shop


@pytest.fixture
def shop():
    return Shop()


@pytest.fixture
def ada_with(make_app, caller, shop):
    """Ada, chatting with the shop's agent under a model that takes the given steps, or in built-in mode."""
    from kenner.testing import ScriptedModel

    def make(*steps, scopes=("billing",), **settings):
        model = ScriptedModel(*steps) if steps else None
        app = shop.equip(make_app(**({"model": model} if model else {}), **settings))
        ada = caller("ada", on=app, scopes=scopes)
        ada.app, ada.model = app, model
        return ada

    return make
