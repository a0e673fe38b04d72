"""What a simulated team of coding agents writes down: task logs, details of the code, and planted lessons."""

import random
import tomllib
from collections.abc import Iterator
from pathlib import Path

PLANTED = tomllib.loads(Path(__file__).with_name("notes_planted.toml").read_text(encoding="utf-8"))["lessons"]

_AREAS = "gateway billing search geo mail checkout catalog accounts reports mobile broker pricing"
_PARTS = "client cache parser queue schema worker router mapper exporter validator scheduler store"
_LOGS = (
    "Added {n} tests for the {area} {part} in `{path}`",
    "Fixed the flaky {part} test in {area}, PR #{n}",
    "Rebased the {area} branch and merged PR #{n}",
    "Finished task {n}: {area} {part} clean-up",
    "Reworked `{path}` after review; all {n} tests pass",
    "Deployed {area} build {n} to staging",
    "Still waiting for CI on the {area} {part} change",
)
_DETAILS = (
    "The {area} {part} in `{path}` times out after {n} seconds",
    "`{path}` must be imported before the {area} tests build their fixtures",
    "The {area} {part} logs at debug level only; see `{path}`",
    "Changes to `{path}` need a migration of the {area} database",
    "`{path}` sends the {area} {part} its events in batches of {n}",
    "The {area} release reads its environment variables in `{path}`",
    "Only the {area} team may approve a pull request that changes `{path}`",
    "The {area} build caches `{path}`, so clean it when the {part} misbehaves",
)


def modules() -> list[str]:
    return [f"services/{area}/{part}.py" for area in _AREAS.split() for part in _PARTS.split()]


def notes(seed: int) -> Iterator[str]:
    """45% task logs, 25% details of some module, and 30% repeats of every other planted lesson."""
    chance, paths = random.Random(seed), modules()
    while True:
        path = chance.choice(paths)
        _, area, part = path.removesuffix(".py").split("/")
        if (draw := chance.random()) < 0.3:
            yield chance.choice(chance.choice(PLANTED[::2])[:2])
        else:
            template = chance.choice(_DETAILS if draw < 0.55 else _LOGS)
            yield template.format(area=area, part=part, path=path, n=chance.randrange(2, 900))
