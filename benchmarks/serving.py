"""Servers under measurement, each a process of its own on loopback, and how results are printed."""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

from kenner import User
from kenner.auth import Tokens
from kenner.settings import load_settings

THREADS = load_settings().threads
KENNER = Path(sys.executable).with_name("kenner")

_KEPT_SECONDS = 3  # uvicorn closes an idle connection after five
_SECRET = "a-secret-for-benchmarks-of-32-bytes"
_TOKENS = Tokens(load_settings(auth_secret=_SECRET))


class Client:
    """The standard library's, since its own time is part of every figure."""

    def __init__(self, port: int, user: User | None = None) -> None:
        self._connection, self._used = HTTPConnection("127.0.0.1", port, timeout=3600), 0.0
        self._headers = {"Content-Type": "application/json"}
        self._headers |= {"Authorization": f"Bearer {_TOKENS.mint(user, 86_400)}"} if user else {}

    def call(self, path: str, body: object = None, method: str = "POST") -> dict:
        if time.monotonic() - self._used > _KEPT_SECONDS:
            self._connection.close()
        self._connection.request(method, path, None if body is None else json.dumps(body).encode(), self._headers)
        response = self._connection.getresponse()
        answer, self._used = response.read(), time.monotonic()
        if response.status >= 300:
            raise ConnectionError(f"{path} answered {response.status}: {answer[:200]!r}")
        return json.loads(answer)


@dataclass(frozen=True)
class Server:
    port: int
    pid: int
    start_seconds: float

    def megabytes(self) -> float:
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.pid)])) / 1024


def kenner(folder: Path, *app: str):
    env = {"KENNER_DATA_DIR": str(folder), "KENNER_AUTH_SECRET": _SECRET, "KENNER_THREADS": str(THREADS)}
    env |= {"KENNER_REQUESTS_PER_HOUR": "1000000", "KENNER_TOKENS_PER_DAY": "1000000000"}
    return _serving([KENNER, "serve", *app], env, "/healthz")


def hindsight(environment: Path, database_url: str):
    own = {"LLM_PROVIDER": "none", "HOST": "127.0.0.1", "DATABASE_URL": database_url, "LOG_LEVEL": "error"}
    own["EMBEDDINGS_LOCAL_MODEL"] = "sentence-transformers/all-MiniLM-L6-v2"
    own["RERANKER_LOCAL_MODEL"] = "cross-encoder/ms-marco-MiniLM-L6-v2"
    # Without these its libraries call out.
    env = {
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
        "FASTMCP_CHECK_FOR_UPDATES": "off",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    env |= {"OMP_NUM_THREADS": str(THREADS)} | {f"HINDSIGHT_API_{name}": value for name, value in own.items()}
    return _serving([environment / "bin" / "hindsight-api", "--host", "127.0.0.1"], env, "/health")


@contextmanager
def _serving(command: list, env: dict[str, str], health: str) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    began = time.perf_counter()
    with subprocess.Popen([*command, "--port", str(port)], env=os.environ | env, stdout=subprocess.DEVNULL) as process:
        try:
            while not _answers(port, health):
                if process.poll() is not None:
                    raise SystemExit(f"{command[0]} did not start.")
                time.sleep(0.05)
            yield Server(port, process.pid, time.perf_counter() - began)
        finally:
            process.terminate()


def _answers(port: int, path: str) -> bool:
    with suppress(OSError):
        return bool(Client(port).call(path, method="GET"))
    return False


def timed(work: Callable[..., object], *args: object) -> tuple[float, object]:
    """Milliseconds, and the result."""
    began = time.perf_counter()
    result = work(*args)
    return (time.perf_counter() - began) * 1000, result


def table(head: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    for row in (head, ["---"] * len(head), *rows):
        print(f"| {' | '.join(map(str, row))} |")
    print(flush=True)
