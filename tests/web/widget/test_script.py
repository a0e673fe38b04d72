import json

import pytest
from starlette.testclient import TestClient

from kenner.text.language import LANGUAGES, phrase, text_of

WORDS = {language: json.loads(text_of(language, "widget.json")) for language in LANGUAGES}


@pytest.mark.only("sqlite")
def test_the_whole_widget_is_one_cached_file_under_30_kb(make_app):
    client = TestClient(make_app().asgi)
    response = client.get("/widget.js", headers={"Accept-Encoding": "gzip"})
    assert response.headers["Content-Encoding"] == "gzip"
    assert int(response.headers["Content-Length"]) < 30_000
    assert "import(" not in response.text
    assert client.get("/widget.js", headers={"Accept-Encoding": "identity"}).text == response.text
    assert client.get("/widget.js", headers={"If-None-Match": response.headers["ETag"]}).status_code == 304


def keys(words):
    return {key: keys(value) if isinstance(value, dict) else None for key, value in words.items()}


def test_each_language_has_every_word():
    assert [keys(words) for words in WORDS.values()] == [keys(WORDS["en"])] * len(WORDS)


def test_the_suggestions_that_have_buttons_are_spelled_as_the_agent_spells_them():
    for language, words in WORDS.items():
        assert words["repeated"] == [phrase(language, "ask_person"), phrase(language, "ask_solved")]
