from kenner.memory.facts.relevance import relevant_facts

STACK, PLAN, DIET = "We run Node 18 on Neon Postgres", "We're on the Team plan", "I'm vegetarian"
BRIEF = "Please always keep replies brief"


def recalled(subject, encoders, query, max_tokens=300, everything=False):
    with subject.memory.db.write() as conn:
        held = subject.bank(conn).with_vectors()
    found = relevant_facts(held, encoders, query, encoders.embed([query])[0], max_tokens, everything)
    return {entry.text for entry in found}


def test_a_message_gets_only_what_bears_on_it(subject, encoders):
    subject.tell(STACK, PLAN, DIET)
    assert recalled(subject, encoders, "Why is my invoice higher this month?") == {PLAN}
    assert recalled(subject, encoders, "Das Deployment schlägt fehl") == {STACK}
    assert recalled(subject, encoders, "Find me a dinner event on Friday") == {DIET}
    assert recalled(subject, encoders, "How do I add a teammate?") == set()
    assert recalled(subject, encoders, "what do you know about my setup?", everything=True) == {STACK, PLAN, DIET}


def test_a_standing_preference_always_comes_and_comes_first(subject, encoders):
    subject.tell(STACK, BRIEF)
    assert recalled(subject, encoders, "hi") == {BRIEF}
    assert recalled(subject, encoders, "What do you know about me?", max_tokens=10, everything=True) == {BRIEF}


def test_a_large_stack_gives_only_its_nearest_facts(subject, encoders):
    subject.tell(*(f"We use {name}" for name in ("Redis", "Kafka", "Docker", "Nginx", "Django", "Postgres")))
    found = recalled(subject, encoders, "Our server can't connect to Redis")
    assert "We use Redis" in found and len(found) <= 4
    assert len(recalled(subject, encoders, "What do you know about me?", everything=True)) == 6
