"""An audit's time beside that of embedding the same notes: python -m benchmarks.notes_audit [FILE]

The file, or 100 KB of simulated notes, is audited as it is and at ten times the size. Times are processor seconds.
"""

import argparse
import re
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.notes_agents import notes
from kenner.encoders.local import Encoders, open_encoders
from kenner.notes.audit import audit, report
from kenner.notes.files import read, read_all
from kenner.notes.judge import SPACE
from kenner.notes.markdown import parse
from kenner.settings import load_settings

_LONG_INPUT = (
    "- a b\n",
    "word ",
    "x",
    "a\n",
    "> # a\nb\n",
    "|a|b|\n",
    "<!--\n",
    "```\n",
    "Why: a\n",
    "# a\n",
    "([",
    " ",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, nargs="?")
    given = parser.parse_args().file
    settings = load_settings()
    encoders = open_encoders(settings)
    # The copies differ in their numbers, as the entries of a longer log would.
    large = "\n".join(_renumbered(read(given), n) for n in range(10)) if given else _simulated(1_000_000)
    small = read(given) if given else _simulated(100_000)
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "MEMORY.md")
        _audited(encoders, file, "- Loads the models")
        texts = [note.text for note in parse(small)]
        rounds = [(_timed(encoders.embed, texts, SPACE), _timed(_audited, encoders, file, small)) for _ in range(3)]
        embedding, auditing = (sorted(column)[1] for column in zip(*rounds, strict=True))
        print(f"{len(small.encode()):,} bytes, {len(texts)} notes: embedding {embedding:.1f} s, audit {auditing:.1f} s")
        print(f"Audit / embedding: {auditing / embedding:.2f}")
        tenfold = _timed(_audited, encoders, file, large)
        print(f"{len(large.encode()):,} bytes: audit {tenfold:.1f} s, {tenfold / auditing:.1f} times as long")
    for unit in _LONG_INPUT:
        short, long = (_timed(parse, unit * (size // len(unit))) for size in (20_000, 200_000))
        print(f"Parsing nothing but {unit!r}: 20 KB {short:.2f} s, 200 KB {long:.2f} s")


def _simulated(size: int) -> str:
    lines, stream = [], notes(seed=1)
    while size > 0:
        lines.append(f"- {next(stream)}\n")
        size -= len(lines[-1])
    return "".join(lines)


def _renumbered(text: str, step: int) -> str:
    return re.sub(r"\d", lambda digit: str((int(digit[0]) + step) % 10), text)


def _audited(encoders: Encoders, file: Path, text: str) -> None:
    file.write_text(text, encoding="utf-8")
    files = read_all([str(file)])
    report(files, audit(encoders, files))


def _timed(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


if __name__ == "__main__":
    main()
