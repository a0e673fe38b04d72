"""Runs the import commands, and reads exports without a store."""

import csv
import io
import json
from contextlib import closing

from typer.testing import CliRunner

from kenner.cli.commands import app
from kenner.connectors.files.faults import Fault
from kenner.connectors.helpdesks.pieces import Remark
from kenner.connectors.helpdesks.reading import files_in, read_export
from kenner.connectors.helpdesks.spreadsheet import Layout
from kenner.connectors.helpdesks.staging import Staging


def write(file, content):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(content if isinstance(content, str) else json.dumps(content, indent=1), encoding="utf-8")
    return file


def as_csv(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def run(settings, *arguments):
    env = {"KENNER_DATA_DIR": str(settings.data_dir)}
    if settings.database_url:
        env["KENNER_DATABASE_URL"] = settings.database_url.get_secret_value()
    return CliRunner().invoke(app, [str(one) for one in arguments], env=env, catch_exceptions=False)


def report(settings, *arguments):
    return json.loads(run(settings, *arguments, "--json").stdout)


def read(*paths, **layout):
    """The tickets, or the reasons for which they are left out, and the faults."""
    faults = []
    with closing(Staging()) as staging:
        for file in files_in(paths):
            for found in read_export(file, Layout(**layout)):
                if isinstance(found, Fault):
                    faults.append(found)
                    continue
                try:
                    for piece in found.pieces:
                        if not isinstance(piece, Remark):
                            staging.add(found.source, str(file), found.line, piece)
                except ValueError as error:
                    faults.append(Fault.of(file, found.line, error))
        joined = list(staging.tickets())
    return [one.ticket for one in joined if not isinstance(one, Fault)], faults + [
        one for one in joined if isinstance(one, Fault)
    ]


def turns(ticket):
    return [(message.role, message.text) for message in ticket.messages]
