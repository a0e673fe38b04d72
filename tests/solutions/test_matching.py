import pytest

from tests.solutions.desk import BLANK, BLANK_FIX, cases, search, write


@pytest.mark.only("sqlite")
def test_articles_are_found_again_and_their_neighbours_are_not_taken_for_them(staff):
    articles = cases("articles")[:18]
    known = {n: write(staff, one["problem"], one["solution"]) for n, one in enumerate(articles) if n % 3}
    firsts = [(n, search(staff, asked)[:1]) for n, one in enumerate(articles) for asked in one["asked_again"]]
    assert sum(first == [known[n]] for n, first in firsts if n in known) >= 0.65 * 4 * len(known)
    assert sum(bool(first) for n, first in firsts if n not in known) <= 2


def test_an_empty_bank_finds_nothing(staff):
    assert search(staff, BLANK) == []


def test_an_error_code_decides_between_look_alikes(staff):
    drain = write(staff, "The dishwasher shows E24.", "Clean the drain filter.")
    inlet = write(staff, "The dishwasher shows E18.", "Open the inlet tap fully.")
    assert search(staff, "Mein Geschirrspüler meldet E18") == [inlet]
    assert search(staff, "dishwasher error E24") == [drain]
    assert search(staff, "The dishwasher shows E09.") == []


def test_a_fix_for_a_fault_does_not_answer_a_question_about_a_feature(staff):
    one = write(staff, BLANK, BLANK_FIX)
    assert search(staff, "Why are my printed labels empty?") == [one]
    assert search(staff, "Can I add our logo to the labels?") == []


@pytest.mark.only("sqlite")
@pytest.mark.parametrize("query", ["?", "👍", "A_" * 4000, "Hi! " * 2000])
def test_odd_questions_find_nothing(staff, query):
    write(staff, BLANK, BLANK_FIX)
    assert search(staff, query) == []
