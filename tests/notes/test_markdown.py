import random
import re
import sys
from contextlib import suppress

import pytest

from kenner.errors import TooLarge
from kenner.notes.markdown import LONGEST_NOTE, parse

LONG = "The cache must be cleared after the schema changes, or old rows are served for an hour."


def texts(source):
    return [note.text for note in parse(source)]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("- one thing\n* another\n1. a third\n2) a fourth", ["one thing", "another", "a third", "a fourth"]),
        ("• typed bullet\n• and another", ["typed bullet", "and another"]),
        ("- wrapped over\n  two lines", ["wrapped over two lines"]),
        ("    - indented by an editor", ["indented by an editor"]),
        ("---\nname: memory\ntype: project\n---\n- kept", ["kept"]),
        ("---\n- between rules\n---\n- after", ["between rules", "after"]),
        ("<!-- a\n- comment -->\n- kept", ["kept"]),
        ("<details>\n<summary>Redis</summary>\n\n- port 6380\n\n</details>", ["Redis: port 6380"]),
        ("```html\n<div>\n<!-- x -->\n> y\n```", ["```html\n<div>\n<!-- x -->\n> y\n```"]),
        ("\x1b[32m-\xa0pasted\xa0from a terminal\x1b[0m", ["pasted from a terminal"]),
        ("> - quoted\n> - list", ["quoted", "list"]),
        ("## Fri Jan 16 2026 - US-7: Sign-up\nThread: t-1\n- use pnpm", ["Thread: t-1", "use pnpm"]),
        ("> Quoted advice", ["Quoted advice"]),
        ("[2026-01-05]: looks-like-a-link", ["[2026-01-05]: looks-like-a-link"]),
        ("Never deploy on Fridays.\n---\nNext.", ["Never deploy on Fridays.", "Next."]),
        ("## Never run the migrations from a laptop\n## Other", ["Never run the migrations from a laptop"]),
        ("Use pnpm\nNever edit the lock file\n", ["Use pnpm", "Never edit the lock file"]),
        (f"{LONG[:70]}\n{LONG[71:]}", [f"{LONG[:70]} {LONG[71:]}"]),
        ("Pin Node.\n\n**Why:** 22 breaks sharp.", ["Pin Node. **Why:** 22 breaks sharp."]),
        (
            "| Service | Port |\n|--|--|\n| api | 80 |\n| db | 5432 |",
            ["Service: api; Port: 80", "Service: db; Port: 5432"],
        ),
        (
            "Reset with:\n\n```sh\n# no heading\n- no bullet\n```",
            ["Reset with:\n```sh\n# no heading\n- no bullet\n```"],
        ),
        ("## Reset\n```\nmake clean\n```", ["Reset:\n```\nmake clean\n```"]),
        ("- Ports\n  - api 80\n  - db 5432", ["Ports: api 80; db 5432"]),
        (f"- Caching:\n  - {LONG}\n    - and warm it again", [f"{LONG} and warm it again"]),
        ("## Release steps\n1. Tag it\n2. Push the tag", ["Release steps: 1. Tag it 2. Push the tag"]),
        (f"# Agent memory\n## Redis (2026-01-05)\n- port 6380\n- {LONG}", ["Redis: port 6380", LONG]),
        ("# Agent memory\n## Lessons learned\n- **Gotcha:** use pnpm", ["use pnpm"]),
        ("# Only a title\n\n- \n---\n", []),
    ],
)
def test_notes_are_cut_as_a_reader_would(source, expected):
    assert texts(source) == expected


@pytest.mark.parametrize("label", ["- **Learnings:**\n  ", "**Learnings**\n", "Learnings:\n", "### Learnings\n"])
def test_lessons_under_a_learnings_line_stand_alone(label):
    indent = "  " if label.startswith("-") else ""
    *_, first, second = parse(f"## 2026-01-05\n- Added a page\n\n{label}- use pnpm\n{indent}- pin Node")
    assert (first.text, second.text, second.context[-1]) == ("use pnpm", "pin Node", "Learnings")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_lines_are_counted_as_an_editor_does(newline):
    source = "\ufeff---\na: b\n---\n# T\n\n- one\n  more\n\n\n- two\n  ```\n  x\n  ```\n".replace("\n", newline)
    assert [(note.line, note.end_line) for note in parse(source)] == [(6, 7), (10, 13)]


def test_a_long_paragraph_is_cut_and_loses_no_word():
    words = [f"w{n}" for n in range(50_000)]
    notes = parse(" ".join(words))
    assert " ".join(note.body for note in notes).split() == words
    assert max(len(note.body) for note in notes) <= LONGEST_NOTE


def test_deep_nesting_is_refused():
    with pytest.raises(TooLarge, match="nested"):
        parse("".join(f"{'  ' * depth}- level\n" for depth in range(30)))


PIECES = ["- ", "1. ", "  ", "\t", "\n", "\n\n", "\r\n", "# ", "> ", "```", "~~~", "|", "|--|--|\n", "---", "===", "**"]
PIECES += [":", "`", "<!--", "-->", "[x] ", "• ", "\x00", "\u2028", "Why: ", "Learnings:", "steps", "ä", "word ", LONG]


def test_any_text_gives_notes_within_its_lines():
    chance, found = random.Random(5), 0
    for _ in range(1500):
        source = "".join(chance.choices(PIECES, k=chance.randrange(60)))
        with suppress(TooLarge):
            for note in parse(source):
                assert 1 <= note.line <= note.end_line <= len(re.split(r"\r\n?|\n", source)), source
                assert note.text.strip(), source
                found += 1
    assert found > 1500


@pytest.mark.parametrize(
    "unit", ["- a b\n", "a\n", "> # a\nb\n", "|a|b|\n|-|-|\n", "<!--\n", "```\n", "Why: a\n", "# a\n"]
)
def test_ten_times_the_text_takes_ten_times_the_calls(unit):
    def calls(repeats):
        count = [0]
        sys.setprofile(lambda *_: count.__setitem__(0, count[0] + 1))
        try:
            parse(unit * repeats)
        finally:
            sys.setprofile(None)
        return count[0]

    calls(1)
    assert calls(500) < 12 * calls(50)
