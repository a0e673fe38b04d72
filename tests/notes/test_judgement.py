import tomllib
from pathlib import Path

import pytest

from kenner.errors import Misconfigured
from kenner.notes.comparing import Comparer, Wording, worth_comparing
from kenner.notes.judge import SPACE, verdicts, whole
from kenner.notes.markdown import parse
from kenner.notes.topics import Topics

UNSEEN = tomllib.loads(Path(__file__).with_name("unseen.toml").read_text(encoding="utf-8"))


def lessons(encoders, source):
    notes = whole(encoders, parse(source))
    found = verdicts(encoders, notes, encoders.embed([note.text for note in notes], SPACE))
    return [note.text for note, verdict in zip(notes, found, strict=True) if not verdict.dropped]


def kept(encoders, source):
    return len(lessons(encoders, source)) / len(whole(encoders, parse(source)))


def merged(encoders, pair):
    (one, other), wordings = encoders.embed(pair, SPACE), [Wording(text) for text in pair]
    return worth_comparing(*wordings, one @ other) and Comparer(encoders).relation(*wordings) in ("same", "narrower")


LONG = "run `make reset` whenever the seed data looks wrong after a branch switch or a rebase"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (f"## Never do these\n- {LONG}", [f"Never do these: {LONG}"]),
        (f"# Only in staging\n## Database\n- {LONG}", [f"Only in staging: {LONG}"]),
        (f"## Anti-patterns\n- {LONG}", [f"Anti-patterns: {LONG}"]),
        (f"## Database\n- {LONG}", [LONG]),
        ("- Pin Node to 20.\n- **Why:** 22 breaks sharp.", ["Pin Node to 20. **Why:** 22 breaks sharp."]),
        ("Pin Node to 20.\n\n### Why\n\n22 breaks sharp.", ["Pin Node to 20. Why: 22 breaks sharp."]),
        ("Pin Node to 20.\n\n**How to apply:**\n- edit `.nvmrc`", ["Pin Node to 20. **How to apply:** edit `.nvmrc`"]),
        ("- Pin Node to 20.\n- Background: 22 breaks sharp.", ["Pin Node to 20. Background: 22 breaks sharp."]),
        (
            "- [Runbook](https://a.example/x)\n- https://a.example\n- (none yet)\n## Things to know about the importer",
            [],
        ),
        (
            "<<<<<<< HEAD\n- Pin Node to 20\n=======\n- Never edit `dist/`\n>>>>>>> b",
            ["Pin Node to 20", "Never edit `dist/`"],
        ),
    ],
)
def test_a_lesson_keeps_its_meaning(encoders, source, expected):
    assert lessons(encoders, source) == expected


def test_an_incident_is_a_lesson_and_stays_whole(encoders):
    story = "Deployed at noon and jobs failed.\nRolled back.\nDrain the workers before changing a job's arguments."
    (lesson,) = lessons(encoders, f"## 2026-03-04\n{story}")
    assert lesson.endswith(story.replace("\n", " "))


def test_a_log_entry_that_lists_its_lessons_apart_has_no_others(encoders):
    entry = "## 2026-03-04 - US-7\n- The importer now skips empty rows\n- Learnings:\n  - Never edit `dist/`"
    assert lessons(encoders, entry) == ["Never edit `dist/`"]


def test_a_merge_loses_no_fact(encoders):
    start = "Integration tests need Docker running"
    assert not merged(
        encoders, [f"{start}, and they wipe the local database", f"{start}, so skip them on battery power"]
    )


def test_lessons_are_told_from_task_logs(encoders):
    assert kept(encoders, UNSEEN["lessons"]) >= 0.92
    assert kept(encoders, UNSEEN["logs"]) <= 0.15


def test_rewordings_are_merged_and_look_alikes_are_not(encoders):
    assert sum(merged(encoders, pair) for pair in UNSEEN["same"]) >= 0.8 * len(UNSEEN["same"])
    assert [pair for pair in UNSEEN["different"] if merged(encoders, pair)] == []


@pytest.mark.parametrize(
    ("setting", "text", "topic"),
    [
        (None, "Amending a pushed commit rewrites the history of everyone's branch", "git-operations"),
        (None, "Bazel recompiles everything when the compiler flags change", "build-systems"),
        (None, "The Kubernetes ingress times out after 30 seconds", "infrastructure"),
        ("Databases: SQL tables and indexes, security", "VACUUM FULL locks the whole table", "databases"),
        ("Databases, User interface, security", "Buttons and dialogs use the large font", "user-interface"),
        ("git-operations, security", "Passwords are hashed with argon2 to resist attackers", "security"),
    ],
)
def test_a_note_finds_its_topic(encoders, setting, text, topic):
    topics = Topics(setting or "build-systems,git-operations,infrastructure,planning,code-quality,meta", encoders)
    assert topics.of(text, (), encoders.embed([text], SPACE)[0]) == topic


@pytest.mark.parametrize("setting", [",", "memory", "../..", "x" * 61])
def test_a_topic_must_be_able_to_name_a_file(encoders, setting):
    with pytest.raises(Misconfigured, match="KENNER_TOPICS"):
        Topics(setting, encoders)
