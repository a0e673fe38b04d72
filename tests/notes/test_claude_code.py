"""The set-up, and the hooks as Claude Code runs them: through a shell, with the input that its docs give."""

import json
import os
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import pytest
from typer.testing import CliRunner

from kenner.cli.commands import app
from kenner.errors import InvalidInput
from tests.notes.projects import make_project
from tests.servers import wait_until

DOCKER = "Integration tests need Docker running: `colima start`"
PUSH = "Never force-push to main"
THEIRS = {
    "permissions": {"allow": ["Bash(ls)"]},
    "hooks": {"SessionStart": [{"matcher": "startup", "hooks": [{"type": "command", "command": "date"}]}]},
}


@pytest.fixture(autouse=True)
def project(tmp_path):
    with chdir(root := make_project(tmp_path / "main")):
        Path(".claude/agents").mkdir(parents=True)
        yield root


def notes(*arguments):
    return CliRunner().invoke(app, ["notes", *arguments], catch_exceptions=False)


def hook(event, given=None, path=Path(sys.executable).parent, **fields):
    command = json.loads(Path(".claude/settings.json").read_text())["hooks"][event][-1]["hooks"][0]["command"]
    common = {
        "session_id": "abc123",
        "transcript_path": "/none.jsonl",
        "cwd": str(Path.cwd()),
        "hook_event_name": event,
    }
    env = {**os.environ, "PATH": f"{path}:/usr/bin:/bin", "CLAUDE_PROJECT_DIR": str(Path.cwd())}
    given = json.dumps(common | fields) if given is None else given
    done = subprocess.run(command, shell=True, input=given, text=True, capture_output=True, env=env, check=True)
    if not done.stdout:
        return done.stderr
    answer = json.loads(done.stdout)
    assert answer["hookSpecificOutput"]["hookEventName"] == event
    return answer.get("systemMessage", "") + answer["hookSpecificOutput"]["additionalContext"]


def test_it_merges_into_the_settings_and_can_be_undone():
    Path(".claude/settings.json").write_text(before := json.dumps(THEIRS, indent=4) + "\n")
    notes("setup")
    assert "already" in notes("setup").stdout
    settings = json.loads(Path(".claude/settings.json").read_text())
    assert settings["permissions"] == THEIRS["permissions"] and len(settings["hooks"]["SessionStart"]) == 2
    server = json.loads(Path(".mcp.json").read_text())["mcpServers"]["kenner"]
    assert server == {"type": "stdio", "command": "kenner", "args": ["mcp", "--agent", "claude"]}
    notes("setup", "--undo")
    assert (Path(".claude/settings.json").read_text(), Path(".mcp.json").exists()) == (before, False)


@pytest.mark.parametrize("content", ['{"hooks": {,}', "[]", '{"hooks": {"SessionEnd": "x"}}'])
def test_settings_that_cannot_be_read_are_left_alone(content):
    Path(".claude/settings.json").write_text(content)
    with pytest.raises(InvalidInput, match=r"settings\.json"):
        notes("setup")
    assert (Path(".claude/settings.json").read_text(), Path(".mcp.json").exists()) == (content, False)


@pytest.mark.parametrize(
    ("lines", "warned"),
    [
        ("tools: Read, Grep, Bash", True),
        ("tools:\n  - Read\n  - mcp__github", True),
        ("disallowedTools: mcp__*", True),
        ("tools: Read, mcp__kenner", False),
        ("tools: [Read, mcp__kenner__*]", False),
        ("disallowedTools: Write", False),
    ],
)
def test_a_subagent_that_is_shut_out_is_named(lines, warned):
    Path(".claude/agents/reviewer.md").write_text(
        f"---\nname: reviewer\ndescription: Use: after edits\n{lines}\n---\nHi"
    )
    assert ("reviewer.md cannot use Kenner" in notes("setup").stderr) == warned


def test_a_session_from_start_to_end():
    notes("setup")
    notes("record", DOCKER, "--topic", "testing")
    notes("record", "Money is kept in cents, as integers", "--path", "src/billing/**")
    notes("record", PUSH)
    notes("record", "ImageMagick drops the orientation unless you pass `-auto-orient`")
    assert hook("SessionEnd", reason="other") == ""
    wait_until(Path(".kenner/notes/briefing.json").exists)
    assert DOCKER in Path("agent-notes/testing.md").read_text()
    notes("pin", "3")
    index = hook("SubagentStart", agent_id="a1", agent_type="Explore")
    assert "(testing.md): 1 of 1" in index and PUSH in index

    def prompt(text, **more):
        return hook("UserPromptSubmit", prompt=text, permission_mode="default", **more)

    asked = "why do the integration tests fail on my laptop?"
    assert DOCKER in prompt(asked) and prompt(asked) == "" and DOCKER in prompt(asked, session_id="other")
    assert "ImageMagick drops" in prompt("Why are my ImageMagick thumbnails rotated?")
    assert prompt("Write a function to calculate the factorial of a number") == ""
    assert "in cents" in prompt("tidy up src/billing/tax.py") and prompt("tidy up src/ui/a.ts", session_id="x") == ""
    Path("agent-notes/MEMORY.md").write_text("mine")
    assert hook("SessionStart", source="compact", model="claude-sonnet-5") == index
    assert DOCKER in prompt(asked)
    wait_until(Path(".kenner/notes/export-errors.txt").read_text)
    assert "last export of the notes failed. Error: Kenner did not write" in hook("SessionStart", source="startup")
    wait_until(Path(".kenner/notes/export-errors.txt").read_text)


def test_a_hook_never_fails_and_loads_nothing_heavy(tmp_path):
    notes("setup")
    assert "failed with JSONDecodeError" in hook("UserPromptSubmit", given="nonsense")
    assert hook("UserPromptSubmit", prompt="x " * 500_000) == ""
    assert "not found" in hook("UserPromptSubmit", path=tmp_path, prompt="hello")
    program = (
        "import sys; from kenner.cli import main; sys.argv[1:] = ['notes', 'hook']; main();"
        "print({'numpy', 'sqlalchemy', 'pydantic', 'typer'} & sys.modules.keys())"
    )
    given = json.dumps({"hook_event_name": "UserPromptSubmit", "prompt": "hello"})
    assert (
        subprocess.run([sys.executable, "-c", program], input=given, text=True, capture_output=True).stdout == "set()\n"
    )
