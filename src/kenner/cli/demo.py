"""`kenner demo`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kenner.cli.hosting import listen, run_server, set_up_reporting

if TYPE_CHECKING:
    from rich.console import Console


def demo(
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on, on loopback.")] = 8000,
    story: Annotated[bool, typer.Option(help="Play the story in the terminal first.")] = True,
) -> None:
    """Try Kenner with an invented company. Nothing is kept afterwards."""
    import asyncio
    import shutil
    from tempfile import TemporaryDirectory

    from rich.console import Console

    from kenner.demo.company import build_app, seed
    from kenner.demo.page import with_page
    from kenner.encoders.store import fetch_all
    from kenner.settings import load_settings, sandbox

    set_up_reporting()
    console = Console(highlight=False)
    with listen("127.0.0.1", port) as listener, TemporaryDirectory(prefix="kenner-demo-") as scratch:
        fetch_all(load_settings().models_dir)
        served, told = Path(scratch, "served"), Path(scratch, "told")
        with console.status("Learning from Fernpost's resolved tickets"):
            seed(served)
        if story:
            # On a copy, so that the fix is still unknown when the story is played again in the browser.
            asyncio.run(_tell(console, shutil.copytree(served, told)))
        # Its own secret, so that a demo sign-in is worth nothing to a real install.
        app = build_app(**sandbox(served), auth_secret=None)
        app._start()
        console.print(f"\nTry it yourself at [bold]http://127.0.0.1:{listener.getsockname()[1]}/[/] (Ctrl-C stops it)")
        run_server(with_page(app), listener)


async def _tell(console: "Console", folder: Path) -> None:
    from kenner.cli.display import plain, show_message, show_reply
    from kenner.demo.company import build_app
    from kenner.demo.story import play
    from kenner.settings import sandbox

    app = build_app(**sandbox(folder), replies="auto", review="flagged")
    async with app.lifespan():
        console.print(
            plain(f"{app.name} support, answered by Kenner ({app._settings.model or 'built-in mode'})", "bold")
        )
        async for step, reply in play(app):
            console.print(plain(f"\n{step.caption}", "italic yellow"))
            show_message(console, step.who.name or "", step.text, "green" if reply else "magenta")
            if reply:
                show_reply(console, "Kenner", reply)
