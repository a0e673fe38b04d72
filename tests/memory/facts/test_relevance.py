import pytest

from kenner.memory.facts.extraction import states_fact
from kenner.memory.facts.relevance import asks_about_self, relevant_facts

STACK, PLAN, DIET = "We run Node 18 on Neon Postgres", "We're on the Team plan", "I'm vegetarian"
BRIEF = "Please always keep replies brief"


def recalled(subject, encoders, query, max_tokens=300):
    with subject.memory.db.write() as conn:
        found = relevant_facts(subject.bank(conn), encoders, query, encoders.embed([query])[0], max_tokens)
    return {entry.text for entry in found}


def test_a_message_gets_only_what_bears_on_it(subject, encoders):
    subject.tell(STACK, PLAN, DIET)
    assert recalled(subject, encoders, "Why is my invoice higher this month?") == {PLAN}
    assert recalled(subject, encoders, "Das Deployment schlägt fehl") == {STACK}
    assert recalled(subject, encoders, "Find me a dinner event on Friday") == {DIET}
    assert recalled(subject, encoders, "How do I add a teammate?") == set()
    assert recalled(subject, encoders, "what do you know about my setup?") == {STACK, PLAN, DIET}


def test_a_standing_preference_always_comes_and_comes_first(subject, encoders):
    subject.tell(STACK, BRIEF)
    assert recalled(subject, encoders, "hi") == {BRIEF}
    assert recalled(subject, encoders, "What do you know about me?", max_tokens=10) == {BRIEF}


@pytest.mark.parametrize(
    ("text", "about_self", "mere_fact"),
    [
        ("which Node version are we on?", True, False),
        ("Was weißt du über mein Setup?", True, False),
        ("Which Node version do you recommend?", False, False),
        ("Where is my invoice?", False, False),
        ("we're on Node 22 now", False, True),
        ("Hi! FYI we use Postgres 16. Thanks!", False, True),
        ("Ich bin Vegetarier", False, True),
        ("We use Okta and nobody can log in", False, False),
        ("I'm vegetarian, book me a table", False, False),
        ("Unsere Mails landen im Spam-Ordner.", False, False),
        ("I no longer get emails", False, False),
    ],
)
def test_what_a_message_is(encoders, text, about_self, mere_fact):
    (vector,) = encoders.embed([text])
    assert (asks_about_self(encoders, vector, text), states_fact(encoders, text, vector)) == (about_self, mere_fact)


def test_a_large_stack_gives_only_its_nearest_facts(subject, encoders):
    subject.tell(*(f"We use {name}" for name in ("Redis", "Kafka", "Docker", "Nginx", "Django", "Postgres")))
    found = recalled(subject, encoders, "Our server can't connect to Redis")
    assert "We use Redis" in found and len(found) <= 4
    assert len(recalled(subject, encoders, "What do you know about me?")) == 6
