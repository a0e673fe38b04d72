import json

import pytest
from sqlalchemy import select

from kenner.db.tables.memory import memories
from kenner.encoders.local import Encoders, open_encoders
from kenner.errors import Misconfigured
from kenner.memory import reindex
from kenner.memory.recall import recall
from kenner.memory.reindex import Reindex
from kenner.memory.store import Memory
from tests.commands import kenner

OTHER = "sentence-transformers/all-MiniLM-L6-v2"
TEXTS = ["The invoice is overdue", "Our cat sleeps all day", "Deploys fail on Fridays", "Rain tomorrow", "A red bike"]


@pytest.fixture
def other(settings):
    return open_encoders(settings.model_copy(update={"embedder": OTHER}))


@pytest.fixture
def stored(app, staff, db):
    """The number of entries."""
    staff.post("/api/banks/b/memories", {"items": [{"text": text} for text in TEXTS], "mode": "verbatim"})
    staff.post("/api/solutions", {"problem": "Exports time out", "solution": "Export one month at a time."})
    app._running._runner.stop()
    with db.read() as conn:
        return len(conn.execute(select(memories.c.id)).all())


@pytest.mark.only("sqlite")
def test_the_wrong_embedder_stops_the_start_until_the_store_is_reindexed(stored, settings, make_app, caller, staff):
    changed = make_app(embedder=OTHER)
    refused = kenner(changed._settings, "serve", "--port", "0")
    assert (refused.returncode, refused.stderr.count("\n"), "kenner reindex" in refused.stderr) == (1, 1, True)
    assert json.loads(kenner(changed._settings, "reindex", "--json").stdout) == {"banks": 2, "entries": stored}
    after = caller("sam", role="staff", on=changed)
    assert after.post("/api/banks/b/recall", {"query": "a lazy kitten"})["items"][0]["text"] == TEXTS[1]
    assert after.post("/api/solutions/search", {"query": "Exports time out"})["items"]
    assert kenner(changed._settings, "notes", "record", "Run the linter before every commit.").returncode == 0
    assert "linter" in kenner(changed._settings, "notes", "recall", "lint").stdout
    assert staff.request("POST", "/api/banks/b/recall", {"query": "cat"}).status_code == 503


def test_an_interrupted_reindex_goes_on_where_it_was(stored, db, encoders, other, monkeypatch):
    def interrupt(done):
        raise KeyboardInterrupt

    monkeypatch.setattr(reindex, "_AT_ONCE", 2)
    with pytest.raises(KeyboardInterrupt):
        Reindex(db, other).run(interrupt)
    for either in (encoders, other):
        with pytest.raises(Misconfigured, match="kenner reindex"):
            Memory(db, either)
    done = []
    Reindex(db, other).run(done.append)
    assert sum(done) == stored - 2
    memory = Memory(db, other)
    with db.read() as conn:
        bank = memory.find(conn, "named", "b")
        for entry in bank.entries():
            assert bank.nearest(other.embed([entry.text])[0], 1) == {entry.id: pytest.approx(1, abs=0.01)}
    assert recall(memory, "named", "b", "unpaid bill", 1)[0].entry.text == TEXTS[0]
    assert Reindex(db, other).run() == 0


def test_an_embedder_must_be_named_as_on_the_hub(tmp_path):
    with pytest.raises(Misconfigured, match="owner/name"):
        Encoders(tmp_path, 1, "minilm")
