from hypothesis import given
from hypothesis import strategies as st

from kenner.solutions.passages import passages, quote
from tests.solutions.desk import search, write

FILLER = "\n\n".join(
    f"Paragraph {n} says how the shelves in aisle {n} are arranged, and who may use them." for n in range(40)
)
TABLE = "| Code | Meaning |\n|---|---|\n" + "\n".join(f"| Z{n:03} | Sensor {n} is not connected |" for n in range(200))


def holding(text, words):
    return next(n for n, one in enumerate(passages(text)) if words in one.text)


def test_a_lead_in_is_never_quoted_without_its_command():
    text = f"{FILLER}\n\nTo reset the scanner, run:\n\n```\nscanctl reset\n```\n\n{FILLER}"
    quoted = quote(text, holding(text, "reset the scanner"), room=10)
    assert "To reset the scanner, run:\n\n```\nscanctl reset\n```" in quoted
    assert len(quoted) < 1000


def test_a_long_tables_rows_keep_their_lead_in_and_header():
    text = f"These are the codes:\n\n{TABLE}"
    place = holding(text, "Z150")
    assert "| Code | Meaning |" in passages(text)[place].text
    quoted = quote(text, place, room=500)
    assert quoted.startswith("These are the codes:\n\n| Code | Meaning |\n|---|---|\n")
    assert ("Z150" in quoted, "Z001" in quoted) == (True, False)


def test_the_end_of_a_long_article_is_found_and_quoted(staff, caller):
    ending = "A humming freezer has ice on its fan. Defrost it overnight."
    one = write(staff, "Storeroom handbook", f"{FILLER}\n\n{ending}", "https://help.example/storeroom")
    assert search(staff, "Why is the freezer humming?") == [one]
    text = caller("ada").chat("Why is the freezer humming?")["text"]
    assert (ending in text, "Paragraph 0 " in text) == (True, False)


@given(
    st.lists(st.sampled_from(["word " * 90, "Do this:", "```\nrun it\n```", "- one\n- two", "## Title", TABLE[:300]]))
)
def test_every_passage_can_be_quoted_and_none_ends_in_a_lead_in(blocks):
    text = "\n\n".join([*blocks, "The end."])
    for place in range(len(passages(text))):
        quoted = quote(text, place, room=100)
        assert quoted
        assert not quoted.endswith(":")
