import pytest

from kenner.text.language import detect
from kenner.text.sentences import sentences
from kenner.text.storable import storable
from kenner.text.terms import terms
from kenner.text.tokens import count_tokens, shorten


@pytest.mark.parametrize(
    ("one", "other"),
    [("failing webhooks", "Webhook failed"), ("die Verbindungen", "eine Verbindung"), ("Häuser", "Haus")],
)
def test_inflections_share_their_terms(one, other):
    assert set(terms(one)) == set(terms(other))


def test_identifiers_are_kept_whole_and_in_parts():
    assert {"err_tls_alert", "tls", "18.2.0", "e4012"} <= set(terms("ERR_TLS_ALERT on 18.2.0, code E4012."))
    assert "e4012" not in terms("E4013")


def test_chinese_is_indexed_by_pairs():
    assert set(terms("数据库")) <= set(terms("我们的数据库连接失败"))


def test_language():
    assert detect("Wir nutzen Node 18 und Postgres") == "de"
    assert detect("We run Node 18") == "en"
    assert detect("Node 18", default="de") == "de"


def test_sentences_keep_code_and_abbreviations():
    text = "Use v1.2, e.g. with `a. b`. Das geht z. B. so!\n1. Open it\n```\nx. y\nz\n```"
    assert sentences(text) == ["Use v1.2, e.g. with `a. b`.", "Das geht z. B. so!", "1. Open it", "```\nx. y\nz\n```"]


@pytest.mark.parametrize("text", ["word " * 100, "字" * 100])
def test_shortened_text_fits(text):
    assert count_tokens(shorten(text, 20)) <= 20
    assert shorten(text, 500) == text


def test_unstorable_characters_are_replaced_at_any_depth():
    assert storable({"a\0": ["\ud800", 1]}) == {"a\ufffd": ["\ufffd", 1]}
