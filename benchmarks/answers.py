"""Finding the right article for real questions: Kenner beside BM25 alone and vectors alone, over the same passages."""

from argparse import Namespace
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from benchmarks.manual import import_articles, rows_of, write_articles
from benchmarks.serving import table
from kenner.agent.understanding import in_context
from kenner.memory.bank import Bank
from kenner.services import Services
from kenner.settings import load_settings, sandbox
from kenner.solutions import store

_ENTRIES = 100
_TURNS_BEFORE = 2


def run(options: Namespace) -> None:
    rows = [row for folder in sorted(options.questions.iterdir()) for row in _compare(folder)]
    table(["", "", "Right article first", "Among three", "Among five"], rows)


def _compare(folder: Path) -> list[list[str]]:
    questions = [one for one in rows_of(folder / "questions.jsonl") if one["articles"]]
    with TemporaryDirectory() as scratch:
        write_articles(Path(scratch, "manual"), rows_of(folder / "articles.jsonl"))
        import_articles(Path(scratch, "manual"), Path(scratch, "data"))
        with closing(Services(load_settings(**sandbox(Path(scratch, "data"))))) as services:
            rankings = [_rankings(services, one["turns"]) for one in questions]

    def found(system: str, among: int) -> str:
        pairs = zip(questions, rankings, strict=True)
        return f"{fmean(not set(one['articles']).isdisjoint(ranked[system][:among]) for one, ranked in pairs):.2f}"

    name = f"{folder.name}, {len(questions)} questions"
    return [[name, system, *(found(system, among) for among in (1, 3, 5))] for system in rankings[0]]


def _rankings(services: Services, turns: list[str]) -> dict[str, list[str]]:
    """The baselines get the last message, as a search box would."""
    *before, text = turns
    question = in_context(services.memory.encoders, text, "en", before[-_TURNS_BEFORE:], (), asked_back=False)
    with services.db.read() as conn:
        bank = services.memory.find(conn, "solutions")
        return {
            "Kenner": _articles(one.solution.url for one in services.solutions.search(question)),
            "BM25": _of_entries(bank, bank.matching(text, _ENTRIES)),
            "Vectors": _of_entries(bank, bank.nearest(question.vector, _ENTRIES)),
        }


def _of_entries(bank: Bank, scores: dict[int, float]) -> list[str]:
    entries = bank.by_id(scores)
    solutions = store.by_id(bank.conn, {entry.ref for entry in entries.values()})
    return _articles(solutions[entries[n].ref].url for n in scores)


def _articles(urls: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(url.partition("#")[0].rpartition("/")[2] for url in urls))
