"""`kenner tickets import` on a made-up Zendesk export of 200 tickets and of 2,000, beside one of a single ticket."""

import json
import os
import random
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.serving import KENNER, table

_SIZES = (1, 200, 2000)
_TICKETS_PER_CUSTOMER = 3
_THINGS = [
    "invoice export",
    "calendar sync",
    "label printer",
    "stock report",
    "card reader",
    "booking form",
    "newsletter editor",
    "price list",
    "barcode scanner",
    "tax summary",
    "shift planner",
    "mobile app",
    "customer search",
    "photo upload",
    "delivery map",
    "gift voucher",
    "order history",
    "payroll run",
    "contact import",
    "cash drawer",
]
_FAULTS = [
    "stays blank",
    "shows the wrong currency",
    "times out",
    "creates duplicates",
    "loses my changes",
    "is in the wrong language",
    "asks for a password again and again",
    "is an hour behind",
    "cuts off long names",
    "sends no confirmation",
]
_OCCASIONS = [
    "after the last update",
    "on tablets",
    "for new employees",
    "at the second branch",
    "at the end of the month",
    "when offline",
    "with large files",
    "behind our firewall",
    "for archived items",
    "in the dark theme",
]
_STEPS = [
    "clear the cache",
    "switch off compatibility mode",
    "choose your region",
    "reconnect the account",
    "raise the size limit",
    "rebuild the index",
    "grant the editor role",
    "renew the certificate",
]
_SETUPS = ("We run Windows 11.", "We are on the Team plan.", "I use Firefox.", "Our shop runs on Shopify.", "", "")
_NAMES = list(
    map(" ".join, product(("Oda", "Ravi", "Mei", "Tomas", "Ines"), ("Brandt", "Okafor", "Lindqvist", "Costa")))
)


def main() -> None:
    runs = {size: _run(size) for size in _SIZES}
    table(
        ["Tickets", "Seconds", "CPU seconds", "Peak MB", "Published", "Merged", "Facts"],
        [[f"{size:,}", *(f"{figure:,.0f}" for figure in figures)] for size, figures in runs.items()],
    )
    ratios = [large / small for large, small in zip(runs[2000][:3], runs[200][:3], strict=True)]
    print(
        "2,000 against 200: {:.1f} times the time, {:.1f} times the CPU time, {:.2f} times the memory".format(*ratios)
    )


def _run(size: int) -> list[float]:
    with TemporaryDirectory() as folder:
        export = Path(folder, "export.json")
        export.write_text("".join(f"{json.dumps(ticket)}\n" for ticket in _tickets(size)), encoding="utf-8")
        env = {name: value for name, value in os.environ.items() if not name.startswith("KENNER_") or "MODELS" in name}
        began = time.perf_counter()
        command = [KENNER, "tickets", "import", export, "--json"]
        with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE) as process:
            summary = json.load(process.stdout)
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
    if status or summary["imported"] != size:
        raise SystemExit(f"The import failed: {summary}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    learned = [summary[name] for name in ("published", "merged", "facts")]
    return [seconds, usage.ru_utime + usage.ru_stime, megabytes, *learned]


def _tickets(size: int) -> list[dict]:
    """No two have the same problem, so the solutions that each is compared with keep growing."""
    chance = random.Random(0)
    problems = chance.sample(list(product(_THINGS, _FAULTS, _OCCASIONS)), size)
    return [_ticket(chance, number, *problem) for number, problem in enumerate(problems)]


def _ticket(chance: random.Random, number: int, thing: str, fault: str, occasion: str) -> dict:
    customer = 1000 + number // _TICKETS_PER_CUSTOMER
    name, at = _NAMES[customer % len(_NAMES)], datetime(2025, 1, 1, tzinfo=UTC) + timedelta(hours=number)
    asked = (
        f"<p>Hello,</p><p>the {thing} {fault} {occasion}. {chance.choice(_SETUPS)}</p><p>Kind regards,<br>{name}</p>"
    )
    fix = "<p>Open the settings of the {}, {} and then {}.</p>".format(thing, *chance.sample(_STEPS, 2))
    comments = [
        (customer, True, asked),
        (1, False, "<p>Seen before. Checking with the second line.</p>"),
        (1, True, f'{fix}<div class="signature">Sam, Support</div>'),
        (customer, True, f'<p>That worked, thanks!</p><blockquote type="cite">{fix}</blockquote>'),
    ]
    return {
        "id": number,
        "status": "solved",
        "subject": f"The {thing} {fault}",
        "created_at": at.isoformat(),
        "requester": {"id": customer, "name": name, "email": f"office@customer{customer}.example"},
        "comments": [
            {"id": n, "author_id": author, "public": public, "html_body": body, "created_at": at.isoformat()}
            for n, (author, public, body) in enumerate(comments)
        ],
    }


if __name__ == "__main__":
    main()
