"""The conversation behind `kenner chat`."""

import asyncio
import json
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from rich.console import Console
from rich.prompt import Confirm

from kenner.agent.replies import Action, Card, Reply
from kenner.app import Kenner
from kenner.cli.display import plain, show_message, show_reply
from kenner.db.paging import Paging
from kenner.errors import KennerError
from kenner.user import User

_HELP = "/new opens another ticket, /memory shows what is remembered, /quit leaves."


class TerminalChat:
    def __init__(self, app: Kenner, user: User) -> None:
        self._app, self._user = app, user
        self._console, self._runner = Console(), asyncio.Runner()
        self._ticket_id: str | None = None
        self._seen: set[str] = set()

    def run(self) -> None:
        services = self._app._start()
        mode = services.settings.model or "built-in mode"
        self._console.print(plain(f"{self._app.name}, an AI assistant ({mode}). {_HELP}", "dim"))
        with self._runner, suppress(EOFError, KeyboardInterrupt):
            while (line := self._console.input("\n[bold green]You[/] ").strip()) != "/quit":
                try:
                    self._handle(line)
                except KennerError as error:
                    self._console.print(plain(error, "red"))
        self._app._stop()

    def _handle(self, line: str) -> None:
        if line == "/new":
            self._ticket_id = None
        elif line == "/memory":
            self._show_memory()
        elif line.startswith("/") and " " not in line:
            self._console.print(plain(_HELP, "dim"))
        else:
            self._show_staff_replies()
            if line:
                self._follow(self._app.chat(self._user, line, ticket_id=self._ticket_id))

    def _follow(self, asking: Coroutine[Any, Any, Reply]) -> None:
        with self._console.status(""):
            reply = self._runner.run(asking)
        self._ticket_id = reply.ticket_id
        show_reply(self._console, self._app.name, reply)
        form = next((card for card in reply.cards if card.type == "form"), None)
        if reply.confirmation:
            approve = Confirm.ask("  Go ahead?", console=self._console, default=False)
            self._follow(self._app.confirm(self._user, reply.confirmation.id, approve=approve))
        elif form and (action := self._fill(form)):
            self._follow(
                self._app.chat(self._user, form.title or action.tool, ticket_id=reply.ticket_id, action=action)
            )

    def _fill(self, form: Card) -> Action | None:
        """None where the customer leaves a field empty."""
        if form.action is None:
            return None
        arguments = dict(form.action.arguments)
        for name in (name for name in form.data.get("required", ()) if name not in arguments):
            field = form.data["properties"][name]
            choices = f" ({', '.join(map(str, field['enum']))})" if "enum" in field else ""
            if not (value := self._console.input(plain(f"  {field.get('title', name)}{choices}: ")).strip()):
                return None
            arguments[name] = value if field.get("type", "string") == "string" else _typed(value)
        return Action(tool=form.action.tool, arguments=arguments) if arguments != form.action.arguments else None

    def _show_memory(self) -> None:
        services = self._app._start()
        services.curator.work_off(["customer"])
        customer_id = services.accounts.id_of(self._user)
        held = services.memories.page(customer_id, Paging(200)).items if customer_id else []
        self._console.print(plain("\n".join(f"  - {one.text}" for one in held) or "  Nothing yet."))

    def _show_staff_replies(self) -> None:
        if self._ticket_id:
            for message in self._app._start().tickets.transcript(self._user, self._ticket_id).messages:
                if message.role == "staff" and message.id not in self._seen:
                    self._seen.add(message.id)
                    show_message(self._console, message.author or "Staff", message.text, "magenta")


def _typed(value: str) -> Any:
    """What is no JSON stays text, for the tool's own validation to judge."""
    try:
        return json.loads(value)
    except ValueError:
        return value
