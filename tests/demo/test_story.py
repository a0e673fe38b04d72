import asyncio
import shutil

import pytest

from kenner.demo.company import build_app, seed
from kenner.demo.story import STEPS, play
from kenner.settings import sandbox
from kenner.testing import ScriptedModel


@pytest.fixture(scope="module")
def seeded(tmp_path_factory):
    seed(folder := tmp_path_factory.mktemp("demo"))
    return folder


@pytest.fixture
def tell(seeded, tmp_path):
    async def replies(**options):
        app = build_app(**sandbox(shutil.copytree(seeded, tmp_path / "copy")), **options)
        async with app.lifespan():
            return [reply async for _, reply in play(app) if reply]

    return lambda **options: asyncio.run(replies(**options))


def test_the_story_in_built_in_mode(tell):
    unsure, unknown, german, offer, picked, how_to, follow_up, billing, before, update, after = tell()
    assert ([one.sure for one in offer.sources], offer.cards[0].type) == ([False] * 3, "offer")
    assert "consent date" in picked.text
    assert "press **Pause**" in how_to.text
    assert "press **Resume**" in follow_up.text and "press **Pause**" not in follow_up.text
    assert unknown.handoff and not any(one.sure for one in unsure.sources)
    assert "express.json({ limit: '5mb' })" in german.text
    assert ([source.kind for source in german.sources], german.handoff) == (["solution"], False)
    for private in ("Priya", "Raman", "Tidewater", "Neon", "Node 18", "weekend"):
        assert private not in german.model_dump_json()
    assert (billing.cards[0].type, billing.sources) == ("invoice", [])
    assert "Node 18" in before.text and "Neon" in before.text
    assert not update.handoff
    assert "Node 22" in after.text and "Neon" in after.text
    for gone in ("18", "weekend", "rain", "webhook"):
        assert gone not in after.text


def test_a_model_gets_the_fix_and_the_facts_and_never_an_old_ticket(tell):
    with ScriptedModel(*["I see."] * (len(STEPS) - 1)) as model:
        tell(model=model)
    _, _, german, *_, billing, before, _, _ = (prompt.text for prompt in model.prompts)
    assert "express.json" in german and "Priya" not in german
    for old in ("413", "express", "weekend", "Node"):
        assert old not in billing
    assert "Node 18" in before
