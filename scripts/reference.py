"""Writes what is derived from the code: docs/reference.md's tables, docs/openapi.json, and the public surface.

Run it as `python -m scripts.reference`. The surface only ever gains lines: each is a promise.
"""

import inspect
import json
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel
from typer.main import get_command

import kenner
from kenner import testing
from kenner.cli.commands import app as cli
from kenner.settings import Settings

ROOT = Path(__file__).parents[1]
REFERENCE, OPENAPI = ROOT / "docs" / "reference.md", ROOT / "docs" / "openapi.json"
SURFACE = ROOT / "tests" / "promises" / "surface.txt"

_MARK = "<!-- Generated from here on by `python -m scripts.reference`. -->"


def openapi() -> dict:
    return kenner.Kenner().asgi.openapi()


def reference() -> str:
    written = REFERENCE.read_text(encoding="utf-8").partition(_MARK)[0]
    return "\n".join([written + _MARK, *_settings_table(), *_routes_table(), *_commands_tables(), ""])


def surface() -> set[str]:
    settings = (f"setting KENNER_{name.upper()}" for name in Settings.model_fields)
    return {*settings, *_python_surface(), *_command_surface(), *_http_surface(openapi())}


def _settings_table() -> Iterator[str]:
    yield "\n## Settings\n\n| Variable | Default | Meaning |\n|---|---|---|"
    for name, field in Settings.model_fields.items():
        default = "" if field.default_factory or field.default in (None, "") else f"`{field.default}`"
        yield f"| `KENNER_{name.upper()}` | {default} | {field.description} |"


def _routes_table() -> Iterator[str]:
    yield "\n## Routes\n\n[openapi.json](openapi.json) has the bodies.\n\n| Route | |\n|---|---|"
    for route, operation in _operations(openapi()):
        yield f"| `{route}` | {' '.join(operation.get('description', operation['summary'] + '.').split())} |"


def _commands_tables() -> Iterator[str]:
    yield "\n## Commands"
    for name, command in _commands():
        arguments = [one.metavar or one.name.upper() for one in command.params if one.param_type_name == "argument"]
        yield f"\n### `{' '.join([name, *arguments])}`\n\n{' '.join(command.help.split())}"
        if options := [one for one in command.params if one.param_type_name == "option"]:
            yield "\n| Option | |\n|---|---|"
            yield from (f"| `{'`, `'.join(one.opts + one.secondary_opts)}` | {one.help or ''} |" for one in options)


def _commands(name: str = "kenner", command: object = None) -> Iterator[tuple[str, object]]:
    command = command or get_command(cli)
    if not hasattr(command, "commands"):
        yield name, command
    for word, sub in getattr(command, "commands", {}).items():
        yield from _commands(f"{name} {word}", sub)


def _command_surface() -> Iterator[str]:
    for name, command in _commands():
        yield f"command {name} needs: {' '.join(one.name for one in command.params if one.required)}".rstrip()
        options = (one for one in command.params if one.param_type_name == "option")
        yield from (f"command {name} {flag}" for one in options for flag in one.opts + one.secondary_opts)


def _python_surface() -> Iterator[str]:
    for module in (kenner, testing):
        for name in module.__all__:
            public, path = getattr(module, name), f"python {module.__name__}.{name}"
            yield path
            if issubclass(public, BaseModel):
                yield from (f"{path}.{field}" for field in public.model_fields)
            elif not issubclass(public, Exception):
                yield from _parameters(path, public)
                for member, value in vars(public).items():
                    if not member.startswith("_"):
                        yield f"{path}.{member}"
                        yield from _parameters(f"{path}.{member}", value) if inspect.isfunction(value) else ()


def _parameters(path: str, function: object) -> Iterator[str]:
    parameters = inspect.signature(function).parameters.values()
    named = [one for one in parameters if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD) and one.name != "self"]
    yield f"{path}() needs: {' '.join(one.name for one in named if one.default is one.empty)}".rstrip()
    for n, one in enumerate(named):
        yield f"{path}({one.name})" + ("" if one.kind == one.KEYWORD_ONLY else f" at {n}")


def _operations(spec: dict) -> Iterator[tuple[str, dict]]:
    for path, methods in spec["paths"].items():
        yield from ((f"{method.upper()} {path}", operation) for method, operation in methods.items())


def _http_surface(spec: dict) -> Iterator[str]:
    for route, operation in _operations(spec):
        bodies = {"takes": operation.get("requestBody", {})}
        bodies |= {f"answers {status}": one for status, one in operation["responses"].items() if status[0] == "2"}
        for verb, body in bodies.items():
            if body:
                schema = body.get("content", {}).get("application/json", {}).get("schema", {})
                yield f"route {route} {verb} {_kind(schema)}"
        for one in operation.get("parameters", ()):
            yield f"route {route} {'needs' if one['required'] else 'accepts'} {one['name']}"
    for name, schema in spec["components"]["schemas"].items():
        fields = schema.get("properties", {})
        yield from (f"body {name}.{field}: {_kind(one)}" for field, one in fields.items())
        yield from (f"body {name}.{field} is optional" for field in fields.keys() - set(schema.get("required", ())))


def _kind(schema: dict) -> str:
    if "anyOf" in schema:
        return " or ".join(map(_kind, schema["anyOf"]))
    if "items" in schema:
        return f"list of {_kind(schema['items'])}"
    return schema.get("$ref", "").rpartition("/")[2] or schema.get("type", "anything")


if __name__ == "__main__":
    REFERENCE.write_text(reference(), encoding="utf-8")
    OPENAPI.write_text(json.dumps(openapi(), indent=1) + "\n", encoding="utf-8")
    promised = surface() | set(SURFACE.read_text(encoding="utf-8").splitlines())
    SURFACE.write_text("".join(f"{line}\n" for line in sorted(promised)), encoding="utf-8")
