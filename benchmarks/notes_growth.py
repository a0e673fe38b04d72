"""18 simulated agents record for 60 days: python -m benchmarks.notes_growth [--plot FILE]"""

import argparse
import random
import subprocess
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.notes_agents import PLANTED, modules, notes
from kenner.memory.recall import recall
from kenner.notes.workspace import Workspace
from kenner.settings import load_settings

_AGENTS, _DAYS, _NOTES_A_DAY = 18, 60, 4
_BUDGET, _TOP = 15_000, 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", type=Path, help="needs the bench extra")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Workspace(load_settings(data_dir=scratch, model=None)) as workspace:
        days = _simulate(workspace, Path(scratch), options.seed)
        print("| Day | Append-only files | Export | Notes kept | Curating the day's notes |\n|---|---|---|---|---|")
        for day in (1, 10, 30, _DAYS):
            files, export, kept, seconds = days[day - 1]
            print(f"| {day} | {files:,} bytes | {export:,} bytes | {kept} | {seconds:.1f} s |")
        print(f"\nLargest export: {max(day[1] for day in days):,} bytes")
        _report(workspace, "".join(file.read_text(encoding="utf-8") for file in Path(scratch, "out").iterdir()))
    if options.plot:
        _plot(days, options.plot)


def _simulate(workspace: Workspace, scratch: Path, seed: int) -> list[tuple[int, int, int, float]]:
    chance, stream, repository = random.Random(seed), notes(seed), scratch / "repository"
    files = [repository / name for name in modules()]
    for file in files:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    for command in ("init", "add .", "-c user.name=Agent -c user.email=agent@example.com commit -m Start"):
        subprocess.run(["git", *command.split()], cwd=repository, check=True, capture_output=True)
    # The lessons that the stream does not repeat are recorded only once.
    planted = [(chance.randrange(_DAYS), lesson[0]) for lesson in PLANTED]
    appended, days = 0, []
    for day in range(_DAYS):
        texts = [next(stream) for _ in range(_AGENTS * _NOTES_A_DAY)] + [text for on, text in planted if on == day]
        for n, text in enumerate(texts):
            at = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(days=day)
            workspace.notebook.recorder.record(f"agent-{n % _AGENTS}", text, at=at)
            appended += len(f"- {text}\n".encode())
        if day % 2:
            files.pop(chance.randrange(len(files))).unlink()
        start = time.process_time()
        workspace.catch_up()
        seconds = time.process_time() - start
        export = workspace.export(scratch / "out", _BUDGET, repository)
        days.append((appended, export.size, export.exported + export.left_out, seconds))
    return days


def _report(workspace: Workspace, export: str) -> None:
    notebook = workspace.notebook
    for column, name in ((2, "first"), (3, "second")):
        ours = plain = 0
        for lesson in PLANTED:
            ours += any(one.text in lesson[:2] for one in notebook.recall(lesson[column], _TOP))
            hits = recall(notebook.memory, "topics", "", lesson[column], _TOP)
            plain += any(hit.entry.text in lesson[:2] for hit in hits)
        print(f"In the top {_TOP} for the {name} question: {ours} of {len(PLANTED)}; by plain hybrid search: {plain}")
    for name, lessons in (("recurring", PLANTED[::2]), ("recorded once", PLANTED[1::2])):
        shown = sum(any(wording in export for wording in lesson[:2]) for lesson in lessons)
        print(f"In the export, of the {len(lessons)} planted lessons that are {name}: {shown}")


def _plot(days: list[tuple[int, int, int, float]], file: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 3.4), layout="constrained")
    axes = figure.subplots()
    for column, name, colour in ((0, "Append-only files", "#c2410c"), (1, "Kenner's export", "#1d4ed8")):
        sizes = [day[column] / 1000 for day in days]
        axes.plot(range(1, len(days) + 1), sizes, color=colour, linewidth=2)
        label = f"{name}: {sizes[-1]:.0f} KB"
        axes.annotate(label, (len(days), sizes[-1]), (0, 6), textcoords="offset points", ha="right", color=colour)
    axes.set(xlabel="Day", ylabel="KB", xlim=(0, len(days)), ylim=(0, days[-1][0] / 900))
    axes.set_title(f"The notes of {_AGENTS} simulated agents", loc="left")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(file, dpi=100)


if __name__ == "__main__":
    main()
