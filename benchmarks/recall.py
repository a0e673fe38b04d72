"""Recall against latency on LoCoMo, and the rate of storing. The systems take turns, so that all meet the same load."""

import json
import random
from argparse import Namespace
from collections import Counter, defaultdict
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean, median

from benchmarks import systems
from benchmarks.serving import table, timed
from benchmarks.systems import System
from kenner.encoders.local import open_encoders
from kenner.settings import load_settings

_CONVERSATIONS, _BATCH = 2, 100
_EMBEDDING = "Embedding the query alone"

Results = dict[str, dict[int, tuple[float, float]]]
"""For each mode and question, milliseconds and the share of the evidence that was found."""


def run(options: Namespace) -> None:
    talks = [json.loads(line) for line in options.locomo.read_bytes().splitlines()[:_CONVERSATIONS]]
    questions = [(talk["id"], question) for talk in talks for question in talk["questions"]]
    sample = set(random.Random(0).sample(range(len(questions)), min(options.slow_questions, len(questions))))
    with ExitStack() as stack:
        running = [stack.enter_context(systems.kenner())]
        if options.hindsight:
            running.append(stack.enter_context(systems.hindsight(options.hindsight, options.hindsight_database)))
        if options.mem0:
            running.append(stack.enter_context(systems.mem0(options.mem0)))
        _store(running, talks)
        results = _ask(running, questions, sample)
    head = ["", f"Recall@10, {len(questions)} questions", f"On {len(sample)} of them", "Median"]
    table(head, [_row(mode, found, len(questions), sample) for mode, found in results.items()])
    if options.plot:
        _plot(results, sample, options.plot)


def _store(running: list[System], talks: list[dict]) -> None:
    spent: Counter[str] = Counter()
    for system in running:
        system.store("warm-up", talks[0]["turns"][:10])
        for mode in (system.quick | system.slow).values():
            mode("warm-up", "hello")
    for talk in talks:
        for start in range(0, len(talk["turns"]), _BATCH):
            spent.update({one.name: one.store(talk["id"], talk["turns"][start : start + _BATCH]) for one in running})
    turns = sum(len(talk["turns"]) for talk in talks)
    table(["", "Turns stored a second"], [[name, f"{turns / ms * 1000:.1f}"] for name, ms in spent.items()])


def _ask(running: list[System], questions: list[tuple[str, dict]], sample: set[int]) -> Results:
    encoders = open_encoders(load_settings())
    encoders.embed(["warm-up"])
    quick = {_EMBEDDING: lambda bank, query: (timed(encoders.embed, [query])[0], [])}
    quick |= {name: mode for system in running for name, mode in system.quick.items()}
    slow = {name: mode for system in running for name, mode in system.slow.items()}
    results: Results = defaultdict(dict)
    for modes, numbers in ((quick, range(len(questions))), (slow, sorted(sample))):
        for n in numbers:
            bank, question = questions[n]
            for name, mode in modes.items():
                ms, refs = mode(bank, question["text"])
                results[name][n] = ms, fmean(ref in refs for ref in question["evidence"])
    return results


def _row(mode: str, found: dict[int, tuple[float, float]], total: int, sample: set[int]) -> list[str]:
    whole = f"{fmean(share for _, share in found.values()):.3f}" if len(found) == total else ""
    shares = ["", ""] if mode == _EMBEDDING else [whole, f"{fmean(found[n][1] for n in sample):.3f}"]
    return [mode, *shares, f"{median(ms for ms, _ in found.values()):,.1f} ms"]


def _plot(results: Results, sample: set[int], file: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="Median time of a recall (ms)", ylabel="Evidence recall@10")
    for mode in results.keys() - {_EMBEDDING}:
        point = median(ms for ms, _ in results[mode].values()), fmean(results[mode][n][1] for n in sample)
        axes.scatter(*point, s=60, color="#2563eb" if mode.startswith("Kenner") else "#6b7280")
        axes.annotate(mode, point, xytext=(0, 8), textcoords="offset points", ha="center")
    axes.margins(0.15)
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(file, dpi=120)
