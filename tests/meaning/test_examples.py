import pytest

from kenner.meaning.examples import classify


@pytest.mark.parametrize(
    ("text", "acts"),
    [
        ("which Node version are we on?", {"about_me", "checks"}),
        ("Was weißt du über mein Setup?", {"about_me"}),
        ("Which Node version do you recommend?", {"asks"}),
        ("Where is my invoice?", {"asks", "checks"}),
        ("we're on Node 22 now", {"tells"}),
        ("Hi! FYI we use Postgres 16. Thanks!", {"tells"}),
        ("Ich bin Vegetarier", {"tells"}),
        ("We use Okta and nobody can log in", {"reports"}),
        ("I'm vegetarian, book me a table", {"requests"}),
        ("Unsere Mails landen im Spam-Ordner.", {"reports"}),
        ("I no longer get emails", {"reports", "vague"}),
    ],
)
def test_what_a_customer_does(encoders, text, acts):
    (chances,) = classify(encoders, "acts", [text], encoders.embed([text], "both"))
    assert max(chances, key=chances.get) in acts
