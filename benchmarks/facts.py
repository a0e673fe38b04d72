"""What customers' memories hold after their messages, beside keeping every sentence, and what curating costs."""

import argparse
import json
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from kenner.db.opening import open_database
from kenner.encoders.local import open_encoders
from kenner.llm.analyst import Analyst, open_analyst
from kenner.memory.curator import Curator
from kenner.memory.facts.policy import FactsPolicy
from kenner.memory.store import Memory
from kenner.settings import load_settings
from kenner.text.sentences import sentences

CASES = Path(__file__).with_suffix(".jsonl")


def load(file: Path = CASES) -> list[dict]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def remembered(memory: Memory, cases: list[dict], analyst: Analyst | None = None) -> list[list[str]]:
    """Each case gets a bank of its own, curated as a customer's is."""
    with memory.db.write() as conn:
        for case in cases:
            for message in case["messages"]:
                memory.record(memory.bank(conn, "named", case["id"]), "message", message)
    if failed := Curator(memory, {"named": FactsPolicy(memory, analyst)}).work_off().failed:
        raise RuntimeError(f"{failed} messages could not be curated")
    with memory.db.read() as conn:
        return [[entry.text for entry in memory.bank(conn, "named", case["id"]).entries()] for case in cases]


def judge(case: dict, held: list[str]) -> tuple[bool, list[bool], bool]:
    """Whether the case is right, whether each fact is there, and whether anything is that must not be."""
    texts = [text.lower() for text in held]
    kept = [any(all(part.lower() in text for part in fact) for text in texts) for fact in case["keep"]]
    junk = any(part.lower() in text for text in texts for part in case["drop"])
    return all(kept) and not junk and len(held) <= case["max_total"], kept, junk


def report(name: str, cases: list[dict], held: list[list[str]]) -> None:
    by_kind, kept, forbidden = defaultdict(list), [], 0
    for case, texts in zip(cases, held, strict=True):
        right, found, junk = judge(case, texts)
        by_kind[case["kind"]].append(right)
        kept += found
        forbidden += junk and case["kind"] in ("secret", "order")
    right = fmean(one for results in by_kind.values() for one in results)
    print(f"{name}: cases right {right:.2f}, facts kept {fmean(kept):.2f}, secrets or orders stored {forbidden}")
    print("  " + ", ".join(f"{kind} {fmean(results):.2f}" for kind, results in by_kind.items()))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.facts", description=__doc__)
    parser.add_argument("cases", type=Path, nargs="?", default=CASES)
    cases = load(parser.parse_args().cases)
    messages = [message for case in cases for message in case["messages"]]
    report("Every sentence", cases, [[one for text in case["messages"] for one in sentences(text)] for case in cases])
    with TemporaryDirectory() as folder:
        settings = load_settings(data_dir=Path(folder), database_url=None)
        memory = Memory(open_database(settings), open_encoders(settings))
        remembered(memory, [case | {"id": f"loads {case['id']}"} for case in cases[::20]])  # models and word lists
        start = time.process_time()
        for message in messages:
            memory.encoders.embed([message])
        embedded = time.process_time()
        held = remembered(memory, cases, open_analyst(settings))
        curating, embedding = time.process_time() - embedded, embedded - start
        memory.db.close()
    report(settings.model or "Built-in mode", cases, held)
    each = 1000 / len(messages)
    print(f"CPU for one message: {curating * each:.0f} ms to curate, {embedding * each:.0f} ms only to embed")


if __name__ == "__main__":
    main()
