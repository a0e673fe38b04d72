"""What the gate and the secret masking cost, and whether any pattern or rule takes more than linear time.

python -m benchmarks.privacy
"""

import importlib
import json
import pkgutil
import re
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import kenner.privacy
from kenner.encoders.local import Encoders, open_encoders
from kenner.privacy.gate import Origin, gate
from kenner.privacy.secrets import mask_secrets
from kenner.settings import load_settings

TICKETS = Path(__file__).parent.parent / "tests/privacy/tickets.jsonl"
UNITS = [
    *"aA1 \n.-_/\\:@'\"=,<[$é\u200b\u0301",
    *(letter + sign for letter in "aA1" for sign in " .-_/:@,'(+="),
    *("aA", "a1", "1234 ", "AB12 ", "eyJaaaaaaaaa-", "sk-", "://a:", "http://", "a.com ", "key=", "password: ", "one "),
    *("-----BEGIN PRIVATE KEY-----", "card 1111 ", "Mr Anna ", "1 Road ", "[name] ", "€1 "),
]
LONGER = 4
TOO_STEEP = 9  # linear time grows by 4 and quadratic by 16


class Suspicious:
    """Encoders that cost nothing, and see names everywhere."""

    def tag(self, texts: Sequence[Sequence[str]]) -> list[dict[str, np.ndarray]]:
        return [dict.fromkeys(("PER", "ORG", "LOC", "MISC"), np.full(len(words), 0.6)) for words in texts]

    def embed_words(self, texts: Sequence[Sequence[str]], english: bool) -> list[np.ndarray]:
        return [np.ones((len(words) + 1, 384), np.float32) for words in texts]


def seconds(work: Callable[..., object], *arguments: Any) -> float:
    began = time.process_time()
    work(*arguments)
    return time.process_time() - began


def patterns() -> Iterator[re.Pattern[str]]:
    for module in pkgutil.iter_modules(kenner.privacy.__path__):
        for value in vars(importlib.import_module(f"kenner.privacy.{module.name}")).values():
            yield from (one for one in (value if isinstance(value, tuple) else [value]) if isinstance(one, re.Pattern))


def steep(work: Callable[[str], object], length: int) -> list[str]:
    """The repeated units on which `work` slows down faster than its input grows."""
    texts = {unit: unit * (length // len(unit)) for unit in UNITS}
    times = {unit: seconds(work, text + "\x01") for unit, text in texts.items()}
    slow = (unit for unit in UNITS if times[unit] > 0.004)
    tries = range(3)  # one slow run may be the machine's doing
    return [u for u in slow if all(seconds(work, texts[u] * LONGER + "\x01") > TOO_STEEP * times[u] for _ in tries)]


def through_gate(encoders: Any, typed: list[str], staff: list[str]) -> None:
    gate(typed[0], staff[-1], typed[1:2], Origin([], typed, staff), lambda _: set(), encoders)


def tag_everything(encoders: Encoders, typed: list[str], staff: list[str]) -> None:
    encoders.tag([re.findall(r"\w+|\S", text) for text in (*typed, *staff)])


def main() -> None:
    encoders = open_encoders(load_settings(threads=1))
    tickets = []
    for ticket in map(json.loads, TICKETS.read_text("utf-8").splitlines()):
        said = {role: [m["text"] for m in ticket["messages"] if m["role"] == role] for role in ("customer", "staff")}
        tickets.append(([ticket["subject"], *said["customer"]], said["staff"]))
    through_gate(encoders, *tickets[0])
    for name, work in {
        "the tagger on every sentence (baseline)": partial(tag_everything, encoders),
        "the gate": partial(through_gate, encoders),
        "the gate without its tagger": partial(through_gate, Suspicious()),
        "masking secrets": lambda typed, staff: [mask_secrets(text) for text in (*typed, *staff)],
    }.items():
        print(f"{name}: {1000 * np.mean([seconds(work, *ticket) for ticket in tickets]):.1f} ms a ticket")
    found = set(patterns())
    bad = {pattern.pattern[:60]: units for pattern in found if (units := steep(pattern.findall, 3000))}
    print(f"patterns that take more than linear time: {len(bad)} of {len(found)}", bad or "")
    print("inputs on which the gate does:", steep(lambda text: through_gate(Suspicious(), [text], [text]), 1000) or 0)


if __name__ == "__main__":
    main()
