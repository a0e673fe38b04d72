"""The `kenner` command. Each command imports what it needs when it runs, which keeps `--help` quick."""

import sys

from kenner.errors import KennerError


def main() -> None:
    from kenner.cli.commands import app

    try:
        app()
    except KennerError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)
