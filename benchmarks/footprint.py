"""Start, memory and size on disk of the demo's server, beside Hindsight's."""

import subprocess
import sys
from argparse import Namespace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import serving
from benchmarks.serving import Client, Server, table, timed
from benchmarks.tokens import TICKETS
from kenner.demo.company import seed
from kenner.demo.story import STEPS

_STARTS = 3


def run(options: Namespace) -> None:
    with TemporaryDirectory() as scratch:
        seed(store := Path(scratch, "store"))
        starts = []
        for _ in range(_STARTS):
            with serving.kenner(store, "kenner.demo.app") as server:
                starts.append(server.start_seconds)
        with serving.kenner(store, "kenner.demo.app") as server:
            _play(server)
            rows = [_row("Kenner", starts, server.megabytes(), _install(Path(scratch, "venv")))]
    if options.hindsight:
        starts = []
        for _ in range(_STARTS):
            with serving.hindsight(options.hindsight, options.hindsight_database) as server:
                starts.append(server.start_seconds)
                megabytes = server.megabytes()
        rows.append(_row("Hindsight, idle", starts, megabytes, options.hindsight))
    table(["", "Start until healthy", "RSS", "Installed, without models"], rows)
    commands = {"kenner --help": [serving.KENNER, "--help"], "python -c pass": [sys.executable, "-c", "pass"]}
    times = {name: [timed(subprocess.check_output, one)[0] for _ in range(11)] for name, one in commands.items()}
    table(["", "Median"], [[f"`{name}`", f"{median(ms):.0f} ms"] for name, ms in times.items()])


def _play(server: Server) -> None:
    """The story, and then the demo's tickets once more, whose names load the last encoder."""
    staff, ticket = Client(server.port, next(step.who for step in STEPS if step.who.role == "staff")), ""
    for step in STEPS:
        if step.who.role == "staff":
            staff.call(f"/api/tickets/{ticket}/messages", {"text": step.text})
            staff.call(f"/api/tickets/{ticket}/resolve", {})
        else:
            ticket = Client(server.port, step.who).call("/api/agent/chat", {"message": step.text})["ticket_id"]
        staff.call("/api/curate", {})
    staff.call("/api/tickets/import", {"items": [one | {"id": f"again-{one['id']}"} for one in TICKETS]})
    staff.call("/api/curate", {})


def _install(environment: Path) -> Path:
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    root = Path(__file__).parents[1]
    subprocess.run([environment / "bin" / "pip", "install", "-q", "-c", root / "constraints.txt", root], check=True)
    return environment


def _row(name: str, starts: list[float], megabytes: float, environment: Path) -> list[str]:
    size = int(subprocess.check_output(["du", "-sm", environment]).split()[0])
    return [name, f"{median(starts):.1f} s", f"{megabytes:,.0f} MB", f"{size:,} MB"]
