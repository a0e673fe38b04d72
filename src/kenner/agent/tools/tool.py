"""A tool, whatever it was made from."""

import json
import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from string import Formatter
from typing import Any

from kenner.errors import InvalidInput, Misconfigured
from kenner.text.language import Language
from kenner.text.sentences import sentences
from kenner.user import User

Arguments = dict[str, Any]


class InvalidArguments(InvalidInput):
    """`faults` says what is wrong with each argument, by name."""

    def __init__(self, faults: Mapping[str, str]) -> None:
        super().__init__("; ".join(f"{name}: {fault}" for name, fault in faults.items()))
        self.faults = faults


@dataclass(frozen=True)
class Call:
    """`key` is the same whenever the same call is made again for the same message or confirmation."""

    user: User
    arguments: Arguments
    key: str


@dataclass(frozen=True)
class Guard:
    """An `authorize` callback. One that looks at no argument also decides whether the tool is offered."""

    allows: Callable[[User, Arguments], Awaitable[bool]]
    needs_arguments: bool


@dataclass(frozen=True, kw_only=True)
class Tool:
    name: str
    description: str
    schema: Mapping[str, Any]
    validate: Callable[[Arguments], Arguments]
    """Returns the arguments as they will be used, in JSON's types, or raises `InvalidArguments`."""
    invoke: Callable[[Call], Awaitable[Any]]
    confirm: bool = False
    scope: str | None = None
    guard: Guard | None = None
    timeout: float = 15
    max_result_chars: int = 4000
    examples: Sequence[str] = ()
    summary: str | Mapping[str, str] | None = None

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,63}", self.name):
            raise Misconfigured(f"The tool name {self.name!r} must be letters, digits, _ or -, 64 at most.")
        if not self.description.strip():
            raise Misconfigured(f"The tool {self.name} needs a description (its docstring) that says when to use it.")
        if self.timeout <= 0 or self.max_result_chars <= 0 or isinstance(self.examples, str):
            raise Misconfigured(f"The tool {self.name} needs positive limits, and its examples as a list.")
        named = {field for text in self._summaries.values() for _, field, _, _ in Formatter().parse(text)}
        if unknown := named - {None, *self.schema.get("properties", ())}:
            raise Misconfigured(
                f"The summary of {self.name} names {sorted(map(str, unknown))}, which it does not take."
            )

    @property
    def title(self) -> str:
        return sentences(self.description)[0].rstrip(".")

    def summarise(self, arguments: Arguments, language: Language) -> str:
        """What a customer is asked to approve. It comes from the declaration and the arguments, never from a model."""
        shown = {
            name: it if isinstance(it, str) else json.dumps(it, ensure_ascii=False) for name, it in arguments.items()
        }
        if template := self._summaries.get(language) or next(iter(self._summaries.values()), None):
            return template.format_map(dict.fromkeys(self.schema.get("properties", ()), "–") | shown)
        listed = ", ".join(f"{name.replace('_', ' ')}: {value}" for name, value in shown.items())
        return f"{self.title} ({listed})" if listed else self.title

    @property
    def _summaries(self) -> Mapping[str, str]:
        return {"en": self.summary} if isinstance(self.summary, str) else self.summary or {}
