"""The memories that are compared. `store` and each mode return milliseconds; a mode also the refs of its top ten."""

import json
import os
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from benchmarks import serving
from benchmarks.serving import Client, timed
from kenner import User

Mode = Callable[[str, str], tuple[float, list[str]]]


@dataclass(frozen=True)
class System:
    name: str
    store: Callable[[str, list[dict]], float]
    quick: dict[str, Mode] = field(default_factory=dict)
    slow: dict[str, Mode] = field(default_factory=dict)


@contextmanager
def kenner() -> Iterator[System]:
    with TemporaryDirectory() as folder, serving.kenner(Path(folder)) as server:
        client = Client(server.port, User("benchmark", role="staff"))

        def store(bank: str, turns: list[dict]) -> float:
            return timed(client.call, f"/api/banks/{bank}/memories", {"items": turns, "mode": "verbatim"})[0]

        def recall(effort: str, bank: str, query: str) -> tuple[float, list[str]]:
            ms, found = timed(client.call, f"/api/banks/{bank}/recall", {"query": query, "limit": 10, "effort": effort})
            return ms, [item["ref"] for item in found["items"]]

        fast, thorough = partial(recall, "fast"), partial(recall, "thorough")
        yield System("Kenner", store, {"Kenner, fast": fast}, {"Kenner, thorough": thorough})


@contextmanager
def hindsight(environment: Path, database_url: str) -> Iterator[System]:
    with serving.hindsight(environment, database_url) as server:
        client, banks = Client(server.port), f"/v1/default/banks/{uuid4().hex[:8]}-"

        def store(bank: str, turns: list[dict]) -> float:
            items = [{"content": one["text"], "timestamp": one.get("at"), "document_id": one["ref"]} for one in turns]
            return timed(client.call, f"{banks}{bank}/memories", {"items": items})[0]

        def recall(bank: str, query: str) -> tuple[float, list[str]]:
            ms, found = timed(client.call, f"{banks}{bank}/memories/recall", {"query": query})
            return ms, list(dict.fromkeys(item["document_id"] for item in found["results"]))[:10]

        yield System("Hindsight", store, slow={"Hindsight": recall})


@contextmanager
def mem0(environment: Path) -> Iterator[System]:
    env, pipe = os.environ | {"OMP_NUM_THREADS": str(serving.THREADS)}, subprocess.PIPE
    command = [environment / "bin" / "python", "-P", Path(__file__).with_name("mem0_worker.py")]
    with TemporaryDirectory() as folder, subprocess.Popen([*command, folder], env=env, stdin=pipe, stdout=pipe) as peer:

        def ask(**request: object) -> tuple[float, list[str]]:
            peer.stdin.write(json.dumps(request).encode() + b"\n")
            peer.stdin.flush()
            return tuple(json.loads(peer.stdout.readline()))

        def recall(hybrid: bool, bank: str, query: str) -> tuple[float, list[str]]:
            return ask(bank=bank, query=query, hybrid=hybrid)

        modes = {"mem0, hybrid": partial(recall, True), "mem0, dense": partial(recall, False)}
        yield System("mem0", lambda bank, turns: ask(bank=bank, turns=turns)[0], modes)
