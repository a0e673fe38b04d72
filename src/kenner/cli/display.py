"""Shows a conversation in the terminal. Nobody's text is read as Rich markup or reaches it as an escape code."""

import re
from typing import Any

from rich.console import Console
from rich.markdown import Markdown
from rich.padding import Padding
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from kenner.agent.replies import Card, Reply

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain(text: object, style: str = "") -> Text:
    return Text(_CONTROL.sub("", str(text)), style)


def show_message(console: Console, speaker: str, text: str, style: str) -> None:
    console.print(plain(speaker, f"bold {style}"))
    console.print(Padding(Markdown(plain(text).plain, hyperlinks=False), (0, 0, 0, 2), expand=False))


def show_reply(console: Console, name: str, reply: Reply) -> None:
    if reply.text is None:
        console.print(plain("  A person has this ticket and will answer here.", "dim"))
        return
    show_message(console, name, reply.text, "cyan")
    for card in reply.cards:
        if card.type not in ("form", "offer"):
            console.print(Padding(_card(card), (0, 0, 0, 2), expand=False))
    notes = [f"recalled {one.kind} {one.id}: {one.text.splitlines()[0]}" for one in reply.sources if one.sure]
    if reply.handoff:
        notes.append("handed over to staff")
    if reply.usage.input_tokens:
        notes.append(f"{reply.usage.input_tokens} tokens in, {reply.usage.output_tokens} out")
    for note in notes:
        console.print(plain(f"  · {note}", "dim"), no_wrap=True, overflow="ellipsis")


def _card(card: Card) -> Panel:
    table = Table.grid(padding=(0, 2))
    for key, value in card.data.items():
        table.add_row(plain(key.replace("_", " "), "dim"), plain(_value(value)))
    return Panel(table, title=plain(card.title or card.type), title_align="left", expand=False, border_style="dim")


def _value(value: Any) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)
