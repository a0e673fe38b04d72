"""Search time and recall as the solutions bank grows: python -m benchmarks.scale [--server URL] [--sizes N...]

On the PostgreSQL server it creates, and drops, one database named kenner_scale_N for each size.
"""

import argparse
import shutil
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import psycopg

from benchmarks import made_up
from kenner.encoders.floats import Floats
from kenner.services import Services
from kenner.settings import load_settings

_QUESTIONS, _ROUNDS = 300, 3
_NEIGHBOURS = 40  # as many as a match asks for


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--server", help="a PostgreSQL address; SQLite without it")
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000], help="multiples of 5,000")
    parser.add_argument("--keep", action="store_true", help="keep the stores, so that the next run skips loading")
    parser.add_argument("--vectors", type=int, choices=(2, 3), default=3, help="to a solution")
    options = parser.parse_args()
    parts = made_up.PARTS[: options.vectors]
    texts, vectors = made_up.questions(_QUESTIONS, parts)
    with ExitStack() as stack:
        stores = {
            size: stack.enter_context(_store(options.server, size, parts, options.keep)) for size in options.sizes
        }
        times = _times(stores, texts, vectors)
        print("| Solutions | Match p50 | Match p95 | Keywords p95 | Of the exact top 10 | Exact scan in NumPy |")
        print("|---|---|---|---|---|---|")
        for size, services in stores.items():
            best, scan = _exact(made_up.chunks(size, parts), vectors)
            match, words = np.percentile(times[size, _match], [50, 95]), np.percentile(times[size, _keywords], 95)
            cells = [f"{ms:.1f} ms" for ms in (*match, words)]
            print(f"| {size:,} | {' | '.join(cells)} | {_recall(services, vectors, best):.3f} | {scan:.1f} ms |")


@contextmanager
def _store(server: str | None, size: int, parts: Sequence[str], keep: bool) -> Iterator[Services]:
    name = f"kenner_scale_{size}"
    folder = Path(tempfile.gettempdir(), name)
    if server and not _run(server, f"SELECT FROM pg_database WHERE datname = '{name}'"):
        _run(server, f"CREATE DATABASE {name}")
    url = urlsplit(server)._replace(path=f"/{name}").geturl() if server else None
    try:
        with closing(Services(load_settings(data_dir=folder, database_url=url))) as services:
            _fill(services, size, parts, url)
            yield services
    finally:
        if not keep:
            _run(server, f"DROP DATABASE {name}") if server else shutil.rmtree(folder)


def _fill(services: Services, size: int, parts: Sequence[str], url: str | None) -> None:
    with services.db.read() as conn:
        if services.memory.find(conn, "solutions"):
            return
    start = time.monotonic()
    made_up.load(services.memory, size, parts)
    loaded = time.monotonic()
    services.db.vectors.tend(offline=True)
    if url:
        _run(url, "VACUUM ANALYZE")  # as autovacuum would, a minute later
    print(f"{size:,}: loaded in {loaded - start:.0f} s, indexed in {time.monotonic() - loaded:.0f} s", flush=True)


def _run(url: str, statement: str) -> int:
    with psycopg.connect(url, autocommit=True) as conn:
        return conn.execute(statement).rowcount


def _match(services: Services, text: str, vector: Floats) -> object:
    return services.solutions.match(text, vector)


def _keywords(services: Services, text: str, vector: Floats) -> object:
    with services.db.read() as conn:
        return services.memory.find(conn, "solutions").matching(text, _NEIGHBOURS)


def _times(stores: dict[int, Services], texts: list[str], vectors: Floats) -> dict[tuple[int, Callable], list[float]]:
    """The sizes take turns, so that whatever else the machine does falls on all alike. The first round warms up."""
    times = defaultdict(list)
    for timed in [False] + [True] * _ROUNDS:
        for search in (_match, _keywords):
            for text, vector in zip(texts, vectors, strict=True):
                for size, services in stores.items():
                    start = time.perf_counter()
                    search(services, text, vector)
                    if timed:
                        times[size, search].append(1000 * (time.perf_counter() - start))
    return times


def _exact(chunks: Iterator[made_up.Chunk], vectors: Floats) -> tuple[np.ndarray, float]:
    """Each question's ten nearest entries, and the milliseconds that scanning every vector takes for one."""
    ids, scores, scan = np.zeros((len(vectors), 0), dtype=int), np.zeros((len(vectors), 0)), 0.0
    for chunk in chunks:
        start = time.perf_counter()
        chunk.vectors @ vectors[0]
        scan += 1000 * (time.perf_counter() - start)
        scores = np.hstack([scores, vectors @ chunk.vectors.T])
        ids = np.hstack([ids, np.tile(chunk.ids, (len(vectors), 1))])
        best = np.argpartition(-scores, 10, axis=1)[:, :10]
        ids, scores = np.take_along_axis(ids, best, 1), np.take_along_axis(scores, best, 1)
    return ids, scan


def _recall(services: Services, vectors: Floats, best: np.ndarray) -> float:
    with services.db.read() as conn:
        bank = services.memory.find(conn, "solutions")
        found = [list(bank.nearest(vector, _NEIGHBOURS))[:10] for vector in vectors]
    return float(np.mean([len(set(ids) & set(exact)) / 10 for ids, exact in zip(found, best.tolist(), strict=True)]))


if __name__ == "__main__":
    main()
