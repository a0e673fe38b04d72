import json

import pytest
from typer.testing import CliRunner

from kenner.cli.commands import app
from kenner.errors import InvalidInput


def scrub(*arguments, given=None):
    return CliRunner().invoke(app, ["scrub", *map(str, arguments)], input=given, catch_exceptions=False)


def test_standard_input_keeps_its_lines():
    result = scrub(given=b"Hi Anna Berg,\r\n\r\nmail a@b.example\r\nno end")
    assert result.stdout_bytes == b"Hi [name],\r\n\r\nmail [email]\r\nno end"


def test_a_private_key_is_not_cut_between_batches():
    key = "-----BEGIN " + "PRIVATE KEY-----\n\nabc\n-----END PRIVATE KEY-----\n"
    assert scrub(given="ok\n" * 255 + key).stdout == "ok\n" * 255 + "[secret]\n"


def test_jsonl_keeps_the_other_fields(tmp_path):
    file = tmp_path / "in.jsonl"
    file.write_text('\ufeff{"id": 1, "text": "Grüße an 10.1.2.30"}\r\n\r\n{"text": "\\ud800"}\n', encoding="utf-8")
    rows = [json.loads(line) for line in scrub("--jsonl", file).stdout.splitlines()]
    assert rows == [{"id": 1, "text": "Grüße an [ip]"}, {"text": "\ufffd"}]


@pytest.mark.parametrize(
    "line", [b"{", b"[]", b'{"text": 3}', b"\xff", b"[" * 100_000], ids=lambda line: repr(line[:12])
)
def test_a_bad_line_is_named(line):
    with pytest.raises(InvalidInput, match="Line 2 "):
        scrub("--jsonl", given=b'{"text": "ok"}\n' + line)


def test_a_missing_file_is_refused():
    result = scrub("nothing.txt")
    assert result.exit_code == 2
    assert "nothing.txt" in result.stderr
