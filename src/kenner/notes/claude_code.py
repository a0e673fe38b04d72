"""Adds Kenner's MCP server and hooks to a project's settings for Claude Code, and takes them out again."""

import json
import re
import shlex
import shutil
import sys
from collections.abc import Iterator
from copy import deepcopy
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from kenner.errors import Conflict, InvalidInput
from kenner.notes import files
from kenner.notes.hooks import EVENTS

_SERVER = "kenner"
_MCP_ARGUMENTS = ["mcp", "--agent", "claude"]
# Where Kenner is missing or too old, the shell's status must not fail the hook: 2 would erase the prompt.
_HOOK_END, _HOOK_SECONDS = " notes hook || true", 5
_TOOLS = (f"mcp__{_SERVER}", f"mcp__{_SERVER}__recall")

Json = dict[str, Any]


def set_up(root: Path, undo: bool = False) -> list[Path]:
    """Returns the files that it changed. Both are read and checked before either is written."""
    program = None if undo else _program(root)
    changed = {}
    for path, change in ((root / ".mcp.json", _with_server), (root / ".claude" / "settings.json", _with_hooks)):
        text = files.read(path) if path.exists() else ""
        try:
            before = json.loads(text or "{}")
            after = change(deepcopy(before), program)
        except json.JSONDecodeError as error:
            raise InvalidInput(f"{path}, line {error.lineno}: not valid JSON. Nothing was changed.") from None
        except (AttributeError, TypeError):
            raise InvalidInput(f"{path} is not laid out as Claude Code documents it. Nothing was changed.") from None
        if after != before:
            indent = found[1] if (found := re.search(r'^([ \t]+)"', text, re.MULTILINE)) else "  "
            changed[path] = json.dumps(after, indent=indent, ensure_ascii=False) + "\n" if after else None
    for path, content in changed.items():
        files.write(path, content)
    return list(changed)


def warnings(root: Path) -> Iterator[str]:
    if _program(root) == "kenner" and not shutil.which("kenner"):
        yield "`kenner` is not on the PATH, so Claude Code will not find it. Install it with pipx or `uv tool`."
    for path in sorted((root / ".claude" / "agents").rglob("*.md")):
        about = files.front_matter(files.read(path))
        allowed, denied = (_names_us(about.get(key)) for key in ("tools", "disallowedTools"))
        if denied or allowed is False:
            remedy = "Take it out of `disallowedTools:`" if denied else f"Add mcp__{_SERVER} to its `tools:`"
            yield f"The subagent {path.relative_to(root).as_posix()} cannot use Kenner. {remedy}."


def _names_us(listed: str | list[str] | None) -> bool | None:
    """None where there is no list."""
    names = re.findall(r"[\w*-]+", listed if isinstance(listed, str) else " ".join(listed or ()))
    return any(fnmatchcase(tool, name) for tool in _TOOLS for name in names) if names else None


def _program(root: Path) -> str:
    """The settings are committed, so they hold no path of this machine."""
    own = Path(sys.executable).parent / "kenner"
    if own.is_file() and own.is_relative_to(root):
        return f"${{CLAUDE_PROJECT_DIR:-.}}/{own.relative_to(root).as_posix()}"
    return "kenner"


def _with_server(settings: Json, program: str | None) -> Json:
    servers = settings.setdefault("mcpServers", {})
    present = servers.get(_SERVER)
    if program and present and "mcp" not in present.get("args", ()) and "url" not in present:
        raise Conflict(f".mcp.json has another server that is called {_SERVER}. Nothing was changed.")
    if program:
        servers.setdefault(_SERVER, {"type": "stdio", "command": program, "args": _MCP_ARGUMENTS})
    elif present and present.get("args") == _MCP_ARGUMENTS:
        del servers[_SERVER]
    return {name: value for name, value in settings.items() if value or name != "mcpServers"}


def _with_hooks(settings: Json, program: str | None) -> Json:
    hooks = settings.setdefault("hooks", {})
    for event in EVENTS:
        groups = hooks.setdefault(event, [])
        holders = [group for group in groups if any(map(_is_ours, group.get("hooks", ())))]
        if program and not holders:
            command = f'"{program}"' if "$" in program else shlex.quote(program)
            groups.append({"hooks": [{"type": "command", "command": command + _HOOK_END, "timeout": _HOOK_SECONDS}]})
        for group in () if program else holders:
            group["hooks"] = [one for one in group["hooks"] if not _is_ours(one)]
            if not group["hooks"]:
                groups.remove(group)
        if not groups:
            del hooks[event]
    return {name: value for name, value in settings.items() if value or name != "hooks"}


def _is_ours(hook: Json) -> bool:
    return str(hook.get("command")).endswith(_HOOK_END)
