"""A fresh clone's first recall beside embedding its lessons, and the prompt's hook: python -m benchmarks.notes_sharing

The notes are the model-written advice in scripts/pairs. Each command is a process of its own, timed by the clock.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from kenner.encoders.local import open_encoders
from kenner.notes.judge import SPACE
from kenner.notes.workspace import Workspace
from kenner.settings import load_settings

_KENNER = [sys.executable, "-m", "kenner.cli", "notes"]
_GIT = ["git", "-c", "user.name=Agent", "-c", "user.email=agent@example.com"]
_PROMPTS = 40


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, default=5000)
    parser.add_argument("--pieces", type=int, default=3, help="of advice to a note; 3 are as long as real notes")
    options, chance = parser.parse_args(), random.Random(1)
    lines = (Path(__file__).parents[1] / "scripts/pairs/advice.txt").read_text(encoding="utf-8").splitlines()
    advice = [*dict.fromkeys(line.split(" :: ")[side] for side in (1, 2) for line in lines)]
    texts = [" ".join([one, *chance.sample(advice, options.pieces - 1)]) for one in advice[: options.notes]]
    with tempfile.TemporaryDirectory() as scratch:
        origin, clone = Path(scratch, "origin"), Path(scratch, "clone")
        _run(Path(scratch), *_GIT, "init", "--quiet", "--initial-branch=main", "origin")
        _run(origin, *_KENNER, "share")
        with Workspace(load_settings(data_dir=origin / ".kenner", model=None), origin) as workspace:
            notes = [
                workspace.notebook.recorder.note(f"agent-{n % 18}", one, None, None, False)
                for n, one in enumerate(texts)
            ]
            workspace.notebook.store().append(notes)
        print(
            f"Curating {len(texts):,} notes for the first time: {_run(origin, *_KENNER, 'export', 'agent-notes'):.0f} s"
        )
        for command in (["add", "."], ["commit", "-m", "Notes"], ["clone", "--quiet", ".", str(clone)]):
            _run(origin, *_GIT, *command)
        first = _run(clone, *_KENNER, "recall", "the tests cannot reach the database")
        with Workspace(load_settings(data_dir=clone / ".kenner", model=None), clone) as workspace:
            lessons = [lesson.text for _, lesson in workspace.notebook.active()]
        encoders = open_encoders(load_settings())
        encoders.embed(["Loads the models"], SPACE)
        start = time.perf_counter()
        encoders.embed(lessons, SPACE)
        embedding = time.perf_counter() - start
        print(f"Embedding its {len(lessons):,} lessons: {embedding:.1f} s")
        print(f"A fresh clone's first recall: {first:.1f} s, {first / embedding:.2f} times as long")
        print(f"Its second: {_run(clone, *_KENNER, 'recall', 'flaky tests'):.1f} s")
        print(f"Recording a note: {_run(clone, *_KENNER, 'record', 'Never deploy on Fridays'):.1f} s")
        print(f"The recall after that: {_run(clone, *_KENNER, 'recall', 'flaky tests'):.1f} s")
        _run(clone, *_KENNER, "export", "agent-notes")
        _time_the_hook(clone, texts[:: len(texts) // _PROMPTS])


def _time_the_hook(clone: Path, prompts: list[str]) -> None:
    given = [json.dumps({"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": one}) for one in prompts]
    for name, command in (
        ("The prompt's hook", [*_KENNER, "hook"]),
        ("`python -c pass`", [sys.executable, "-c", "pass"]),
    ):
        times = [1000 * _run(clone, *command, given=one) for one in given]
        print(f"{name}: median {median(times):.0f} ms, at most {max(times):.0f} ms")


def _run(folder: Path, *command: str, given: str = "") -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, input=given, text=True, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


if __name__ == "__main__":
    main()
