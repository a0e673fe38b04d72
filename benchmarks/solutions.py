"""From resolved tickets to fixes that are found again: python -m benchmarks.solutions FOLDER

The folder holds `tickets.jsonl` and `unanswerable.jsonl`, as tests/solutions/cases does.
"""

import json
import re
import sys
import time
from contextlib import closing
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

from kenner.db.paging import Paging
from kenner.desk.imports import ImportedTicket
from kenner.services import Services
from kenner.settings import load_settings, sandbox


def main(folder: Path) -> None:
    tickets, unanswerable = _rows(folder / "tickets.jsonl"), _rows(folder / "unanswerable.jsonl")
    with TemporaryDirectory() as data, closing(Services(load_settings(**sandbox(Path(data))))) as services:
        learning = [_learn(services, ticket) for ticket in tickets]
        listed = services.solutions.editor.page(Paging(limit=200)).items
        shared = {ref: one for one in listed for ref in one.ticket_refs}
        _report_distillation(tickets, shared)
        asked = [(question, shared[t["id"]].id) for t in tickets if t["id"] in shared for question in t["asked_again"]]
        _report_matching(services, asked, [row["text"] for row in unanswerable])
    print(f"CPU ms to learn a ticket, median: {median(learning):.0f}")


def _learn(services: Services, ticket: dict) -> float:
    with services.db.write() as conn:
        services.importer.store(conn, ImportedTicket(**ticket))
    return _timed(services.curator.work_off, ["solutions"])[0]


def _report_distillation(tickets: list[dict], shared: dict) -> None:
    leaks = intact = misleading = 0
    for ticket in tickets:
        if one := shared.get(ticket["id"]):
            text = "\n".join([one.problem, one.solution, *one.wordings])
            leaks += sum(
                bool(re.search(rf"(?<!\w){re.escape(value)}(?!\w)", text, re.I)) for value in ticket["private"]
            )
            intact += all(literal in one.solution for literal in ticket["keep"])
            misleading += any(literal in one.solution for literal in ticket["wrong"])
    print(f"Private values published: {leaks} of {sum(len(ticket['private']) for ticket in tickets)}")
    print(f"Published with the fix intact: {intact} of {len(tickets)}")
    print(f"Failed advice kept: {misleading} of {sum(bool(ticket['wrong']) for ticket in tickets)}")


def _report_matching(services: Services, asked: list[tuple[str, str]], unanswerable: list[str]) -> None:
    services.solutions.warm_up()
    embedding, matching, found = [], [], {}
    for question in [*dict(asked), *unanswerable]:
        spent, (vector,) = _timed(services.memory.embed, "solutions", [question])
        embedding.append(spent)
        spent, matches = _timed(services.solutions.match, question, vector)
        matching.append(spent)
        found[question] = [match.id for match in matches]
    print(f"Found again: {sum(wanted in found[question] for question, wanted in asked)} of {len(asked)}")
    print(f"Unanswerable, yet answered: {sum(bool(found[text]) for text in unanswerable)} of {len(unanswerable)}")
    for name, times in (("embed a question", embedding), ("match it", matching)):
        print(f"CPU ms to {name}, median and mean: {median(times):.0f}, {mean(times):.0f}")


def _timed(function, *arguments):
    began = time.process_time()
    result = function(*arguments)
    return 1000 * (time.process_time() - began), result


def _rows(file: Path) -> list[dict]:
    return [json.loads(line) for line in file.read_text().splitlines()]


if __name__ == "__main__":
    main(Path(sys.argv[1]))
