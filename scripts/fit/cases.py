"""Turns the invented companies and tickets into cases: the features of each candidate, and which are right.

The features come from the code that serves customers, on real stores.
"""

import json
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from kenner.agent.built_in.routing import Routing
from kenner.agent.tools.tool import Tool
from kenner.agent.understanding import in_context
from kenner.connectors.articles.reading import Article
from kenner.connectors.articles.sections import sections_of
from kenner.db.paging import Paging
from kenner.desk.imports import ImportedTicket
from kenner.services import Services
from kenner.settings import load_settings, sandbox
from kenner.solutions import candidates, features
from kenner.solutions.outcomes import Outcomes
from kenner.solutions.questions import Question
from kenner.solutions.ranking import best_first, without_other_codes
from kenner.solutions.reranking import Pair
from kenner.text.language import detect
from kenner.text.terms import terms
from scripts.fit.saving import ROOT

COMPANIES, FORUMS = ROOT / "scripts" / "companies", ROOT / "scripts" / "forums"
TICKETS = ROOT / "tests" / "solutions" / "cases"

# A young install has few solutions, and its keywords are worth less. Each source is also tried at these sizes.
_SMALL_STORES = (1, 1, 2, 3, 5, 10)
_WITHOUT_AN_ANSWER = 0.25
_RARE_WORDS, _TURNING_AWAY = 12, 15


@dataclass(frozen=True)
class Candidate:
    model: str
    name: str
    features: dict[str, float]
    right: bool
    offset: float = 0.0
    """The log-odds that it has from the stage before."""
    pair: Pair | None = None


@dataclass(frozen=True)
class Case:
    """Where no candidate is right, the right outcome is none. `answerable` says whether the store holds an answer."""

    source: str
    kind: str
    """Of the store: a `manual`, or fixes that staff have `written` or that were `learned`."""
    question: Question
    candidates: Sequence[Candidate]
    answerable: bool
    weight: float = 1.0
    whole_store: bool = True


def cases() -> Iterator[Case]:
    for folder in sorted(COMPANIES.iterdir()):
        tools = [_tool(one) for one in json.loads((folder / "tools.json").read_text())]
        articles, talks = rows(folder / "articles.jsonl"), rows(folder / "conversations.jsonl")
        yield from _at_every_size(
            folder.name, articles, [*talks, *_rare_words(articles), *_turning_away(folder)], tools
        )
    for file in sorted(FORUMS.iterdir()):
        threads = rows(file)
        yield from _at_every_size(file.stem, [one for one in threads if "problem" in one], _asked_again(threads))
    written = [{"id": str(n), **one} for n, one in enumerate(rows(TICKETS / "articles.jsonl"))]
    yield from _at_every_size("written", written, _asked_again(written))
    tickets = rows(TICKETS / "tickets.jsonl") + rows(TICKETS / "more" / "tickets.jsonl")
    others = rows(TICKETS / "unanswerable.jsonl") + rows(TICKETS / "more" / "unanswerable.jsonl")
    unanswerable = [{"turns": [{"say": one["text"], "ok": []}]} for one in others]
    yield from _at_every_size("learned", tickets, _asked_again(tickets) + unanswerable)


def rows(file: Path) -> list[dict]:
    return [json.loads(line) for line in file.read_text().split("\n") if line]


def measured(source: str, entries: Sequence[dict], talks: Sequence[dict], tools: Sequence[Tool] = ()) -> Iterator[Case]:
    with _store(entries) as (services, names):
        routing = Routing(services.memory.encoders)
        for talk in talks:
            said, before = [], []
            for turn in talk["turns"]:
                cited = {one for one, name in names.items() if f"answer:{name}" in before[:1]}
                asked_back = "ask" in before[:1]
                question = in_context(
                    services.memory.encoders, turn["say"], detect(" ".join(said)), said, cited, asked_back
                )
                last = next((one.partition(":")[2] for one in before if one.startswith(("run:", "write:"))), None)
                found = [*_pages(services, names, question, turn), *_tools(routing, tools, question, last, turn["ok"])]
                answerable = any(f"answer:{name}" in turn["ok"] for name in names.values())
                # A value for a form, or a correction, is not ranked at all.
                if not turn.get("before") and not (turn.get("leans") and before and before[0].startswith("write:")):
                    yield Case(source, _kind(entries[0]), question, found, answerable)
                said, before = [*said, turn["say"]] if turn.get("leans") else [turn["say"]], turn["ok"]


def _at_every_size(source: str, entries: list[dict], talks: list[dict], tools: Sequence[Tool] = ()) -> Iterator[Case]:
    yield from measured(source, entries, talks, tools)
    chance = random.Random(source)
    single = [talk for talk in talks if len(talk["turns"]) == 1]
    for size in (*_SMALL_STORES, round(len(entries) * (1 - _WITHOUT_AN_ANSWER))):
        kept = chance.sample(entries, size)
        answers = {f"answer:{one['id']}" for one in kept}
        for_them = [talk for talk in single if answers & set(talk["turns"][0]["ok"])]
        others = [talk for talk in single if talk not in for_them and _wants_an_article(talk["turns"][0])]
        asked = for_them + chance.sample(others, min(len(others), len(for_them) + 2))
        yield from (replace(case, weight=0.5, whole_store=False) for case in measured(source, kept, asked))


def _kind(entry: dict) -> str:
    return "manual" if "title" in entry else "learned" if "messages" in entry or "learned" in entry else "written"


def _wants_an_article(turn: dict) -> bool:
    return not turn["ok"] or turn["ok"][0].startswith(("answer:", "handover"))


def _pages(services: Services, names: dict[str, str], question: Question, turn: dict) -> Iterator[Candidate]:
    with services.db.read() as conn:
        bank = services.memory.find(conn, "solutions")
        pages, readings = candidates.gather(bank, question) if bank else ([], [])
    if pages := without_other_codes(question, pages):
        by_reading = features.measure(services.memory.encoders, question, pages, readings)
        for reading, by_page in zip(readings, by_reading, strict=True):
            for page, one in zip(pages, by_page, strict=True):
                name = names[page.entries[0][0].id]
                _, passage = best_first(page, question, reading, defaultdict(Outcomes), ())[0]
                pair = Pair.of(question, reading, page, passage.text)
                yield Candidate("page", name, dict(one), f"answer:{name}" in turn["ok"], pair=pair)


def _tools(
    routing: Routing, tools: Sequence[Tool], question: Question, last: str | None, ok: list[str]
) -> Iterator[Candidate]:
    for tool, one in routing.measure(tools, question, last):
        yield Candidate("tool", tool.name, dict(one), f"run:{tool.name}" in ok or f"write:{tool.name}" in ok)


@contextmanager
def _store(entries: Sequence[dict]) -> Iterator[tuple[Services, dict[str, str]]]:
    """With the entry's id for each solution's."""
    with TemporaryDirectory() as data, closing(Services(load_settings(**sandbox(Path(data))))) as services:
        written = [(entry["id"], one) for entry in entries for one in _written(entry)]
        stored = services.solutions.editor.write_all([one for _, one in written], None)
        names = {solution.id: name for solution, (name, _) in zip(stored, written, strict=True)}
        for ticket in (entry for entry in entries if "messages" in entry):
            with services.db.write() as conn:
                services.importer.store(conn, ImportedTicket(**ticket))
        services.curator.work_off(["solutions"])
        learned = services.solutions.editor.page(Paging(limit=200)).items
        yield services, names | {one.id: one.ticket_refs[0] for one in learned if one.ticket_refs}


def _written(entry: dict) -> list[tuple[str, str, str | None]]:
    if "title" not in entry:
        return [(entry["problem"], entry["solution"], None)] if "problem" in entry else []
    article = Article(Path(), None, entry["id"], entry["title"], entry["text"], f"https://help.example/{entry['id']}")
    return [(one.problem, one.solution, one.url) for one in sections_of(article)]


def _asked_again(entries: Sequence[dict]) -> list[dict]:
    return [{"turns": [{"say": say, "ok": [f"answer:{one['id']}"]}]} for one in entries for say in one["asked_again"]]


def _rare_words(articles: Sequence[dict]) -> list[dict]:
    """Queries of one code, version or name that a single article holds."""
    holders, spelled = defaultdict(set), {}
    for article in articles:
        for word in (word.strip("`*|.,:;()\"'") for word in f"{article['title']} {article['text']}".split()):
            for term in terms(word)[:1]:
                holders[term].add(article["id"])
                if len(word) > 3 and (word[1:] != word[1:].lower() or not word.replace("-", "").isalpha()):
                    spelled[term] = word if any(map(str.isalpha, word)) or word.count(".") > 1 else spelled.get(term)
    rare = sorted((word, *holders[term]) for term, word in spelled.items() if word and len(holders[term]) == 1)
    chosen = random.Random(0).sample(rare, min(len(rare), _RARE_WORDS))
    return [{"turns": [{"say": word, "ok": [f"answer:{name}"]}]} for word, name in chosen]


def _turning_away(folder: Path) -> list[dict]:
    """An answered question, and then one that has nothing to do with it: the company's own, or another company's."""
    chance = random.Random(folder.name)
    openers = {one: [talk["turns"][0] for talk in rows(one / "conversations.jsonl")] for one in COMPANIES.iterdir()}
    answered = [turn for turn in openers[folder] if turn["ok"][0].startswith("answer:") and len(turn["say"]) < 120]
    foreign = [
        turn | {"ok": []} for one in sorted(openers) if one != folder for turn in openers[one] if turn["act"] == "asks"
    ]
    seconds = chance.sample(openers[folder], _TURNING_AWAY) + chance.sample(foreign, _TURNING_AWAY)
    return [{"turns": [chance.choice(answered) | {"before": True}, second]} for second in seconds]


def _tool(declared: dict) -> Tool:
    described = {name: declared[name] for name in ("name", "description", "examples", "confirm")}
    return Tool(**described, schema=declared["parameters"], validate=dict, invoke=NotImplemented)
