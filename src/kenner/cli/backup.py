"""`kenner backup`, `kenner restore` and `kenner reindex`."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO, Annotated

import typer

from kenner.cli.hosting import AsJson
from kenner.errors import InvalidInput, StorageUnavailable

_STREAM = Path("-")


def backup(
    file: Annotated[Path, typer.Argument(dir_okay=False, allow_dash=True, help="Where to write; - for a pipe.")],
    as_json: AsJson = False,
) -> None:
    """Write the whole store to one file. Kenner may go on serving."""
    from kenner.db.backups import back_up
    from kenner.db.opening import open_existing
    from kenner.settings import load_settings

    with closing(open_existing(load_settings())) as db, _whole_or_absent(file) as out:
        counts = back_up(db, out)
    _report(counts, "Backed up", as_json, err=file == _STREAM)


def restore(
    file: Annotated[typer.FileBinaryRead, typer.Argument(help="A file from `kenner backup`; - for a pipe.")],
    as_json: AsJson = False,
) -> None:
    """Fill an empty store, SQLite or PostgreSQL, from a backup of either."""
    from kenner.db import backups
    from kenner.db.opening import open_database
    from kenner.settings import load_settings

    with closing(open_database(load_settings())) as db:
        counts = backups.restore(db, file)
    _report(counts, "Restored", as_json)


def reindex(as_json: AsJson = False) -> None:
    """Embed all memory again with KENNER_EMBEDDER. Stop Kenner first. Safe to interrupt and run again."""
    from kenner.cli.progress import stages
    from kenner.db.opening import open_existing
    from kenner.encoders.local import open_encoders
    from kenner.memory.reindex import Reindex
    from kenner.settings import load_settings

    settings = load_settings()
    encoders = open_encoders(settings)
    with closing(open_existing(settings)) as db, stages() as stage:
        job = Reindex(db, encoders)
        entries = job.entries()
        banks = job.run(stage("Embedding", entries))
    words = f"Reindexed {entries:,} entries in {banks:,} banks." if banks else "The store already has this embedder."
    typer.echo(json.dumps({"banks": banks, "entries": entries}) if as_json else words)


@contextmanager
def _whole_or_absent(file: Path) -> Iterator[IO[bytes]]:
    """A failed backup never replaces a good one. Only its owner may read the file."""
    from tempfile import TemporaryDirectory

    if file != _STREAM and file.exists() and not file.is_file():
        raise InvalidInput(f"{file} is not a regular file. Use - to write to a pipe.")
    try:
        if file == _STREAM:
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
            return
        with TemporaryDirectory(prefix=f".{file.name}.", dir=file.parent) as scratch:
            (draft := Path(scratch, "backup")).touch(mode=0o600)
            with draft.open("wb") as out:
                yield out
                out.flush()
                os.fsync(out.fileno())
            draft.replace(file)
    except OSError as error:
        raise StorageUnavailable(f"{file} cannot be written: {error.strerror}.") from None


def _report(counts: dict[str, int], verb: str, as_json: bool, err: bool = False) -> None:
    from kenner.cli.progress import counted

    named = ", ".join(counted(counts[f"{thing}s"], thing) for thing in ("customer", "ticket", "solution"))
    typer.echo(json.dumps({"rows": counts}) if as_json else f"{verb} {sum(counts.values()):,} rows: {named}.", err=err)
