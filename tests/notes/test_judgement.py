import tomllib
from pathlib import Path

import pytest

from kenner.errors import Misconfigured
from kenner.notes.judge import SPACE, lasting
from kenner.notes.markdown import parse
from kenner.notes.sameness import CANDIDATE, Sameness
from kenner.notes.topics import Topics

UNSEEN = tomllib.loads(Path(__file__).with_name("unseen.toml").read_text(encoding="utf-8"))


def kept(encoders, source):
    notes = parse(source)
    odds = lasting(encoders, notes, encoders.embed([note.text for note in notes], SPACE))
    return sum(one > 0 for one in odds) / len(odds)


def merged(encoders, pair):
    one, other = encoders.embed(pair, SPACE)
    return bool(one @ other >= CANDIDATE and Sameness(encoders).of(*pair))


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
