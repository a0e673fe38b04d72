"""Tokens over one customer's twenty tickets: Kenner's prompts beside ones that carry the last twenty messages."""

import asyncio
import json
import logging
import re
import tomllib
from argparse import Namespace
from importlib.resources import files
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from unittest.mock import patch

from huggingface_hub import hf_hub_download
from pydantic_ai.messages import ModelResponse, TextPart
from pydantic_ai.models.function import FunctionModel
from tokenizers import Tokenizer

from benchmarks.serving import table
from kenner import Kenner, User
from kenner.desk.imports import ImportedTicket
from kenner.errors import ModelFailed
from kenner.settings import sandbox

QUESTIONS = tomllib.loads(Path(__file__).with_name("returning.toml").read_text(encoding="utf-8"))["questions"]
TICKETS = [json.loads(line) for line in files("kenner.demo").joinpath("tickets.jsonl").read_bytes().splitlines()]

_TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"
_RECALLED = re.compile(r'<data about="(?:remembered|known fixes).*?</data>', re.DOTALL)


class _Meter:
    """Stands in for both the chat model and the analyst, and counts what they are sent."""

    def __init__(self) -> None:
        self._tokenizer = Tokenizer.from_file(hf_hub_download(_TOKENIZER, "tokenizer.json")).compile()
        self.prompt = self.extraction = 0
        self.recalled = ""

    def count(self, *texts: str) -> int:
        return len(self._tokenizer.encode("\n".join(texts)).ids)

    async def answer(self, messages: list, info: object) -> ModelResponse:
        rules = [part.content for part in info.model_request_parameters.instruction_parts]
        tools = [json.dumps([one.name, one.description, one.parameters_json_schema]) for one in info.function_tools]
        self.prompt = self.count(*rules, *tools, *(part.content for message in messages for part in message.parts))
        self.recalled = "\n\n".join(_RECALLED.findall(messages[-1].parts[-1].content))
        return ModelResponse([TextPart("Noted.")])

    def ask(self, instructions: str, prompt: str, shape: type, check: object = None) -> None:
        self.extraction += self.count(instructions, prompt, json.dumps(shape.model_json_schema()))
        raise ModelFailed("Only counted: the local encoders do the work.")


def run(options: Namespace) -> None:
    logging.getLogger("kenner").setLevel(logging.CRITICAL)
    meter = _Meter()
    with TemporaryDirectory() as folder, patch("kenner.services.open_analyst", return_value=meter):
        rows = asyncio.run(_rows(Kenner("Fernpost", model=FunctionModel(meter.answer), **sandbox(Path(folder))), meter))
    pairs = [
        f"{what}: {who}" for what in ("History", "Whole prompt", "Holds the answer") for who in ("Kenner", "last 20")
    ]
    table(["Tickets", *pairs, "Extraction for each ticket"], rows)


async def _rows(app: Kenner, meter: _Meter) -> list[list[object]]:
    rows, learning = [], 0
    async with app.lifespan():
        services = app._start()
        for n, ticket in enumerate(TICKETS[:20], 1):
            before = meter.extraction
            with services.db.write() as conn:
                services.importer.store(conn, ImportedTicket.model_validate(ticket | {"customer": "regular"}))
            await app.curate()
            learning += meter.extraction - before
            if n % 5 == 0:
                rows.append([n, *await _compare(app, meter, n), round(learning / n)])
                await app.curate()
    return rows


async def _compare(app: Kenner, meter: _Meter, tickets: int) -> list[object]:
    said = [f"{message['role']}: {message['text']}" for ticket in TICKETS[:tickets] for message in ticket["messages"]]
    last_20, measured = "\n".join(said[-20:]), []
    for _, question, needed in (one for one in QUESTIONS if one[0] <= tickets):
        await app.chat(User("regular"), question)
        block = meter.recalled
        ours, theirs = meter.count(block), meter.count(last_20)
        measured.append((ours, theirs, meter.prompt, meter.prompt - ours + theirs, needed in block, needed in last_20))
    means = [fmean(column) for column in zip(*measured, strict=True)]
    return [*map(round, means[:4]), *(f"{share:.0%}" for share in means[4:])]
