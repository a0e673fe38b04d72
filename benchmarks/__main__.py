"""Kenner beside baselines, Hindsight and mem0, in one run. docs/performance.md says how to set the peers up."""

import argparse
from pathlib import Path

from benchmarks import answers, chat, footprint, manual, recall, tokens

PARTS = ("answers", "manual", "recall", "footprint", "chat", "tokens")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument("--questions", type=Path, help="a folder of question sets, without which `answers` is left out")
    parser.add_argument("--locomo", type=Path, help="LoCoMo as JSON lines, for `recall`")
    parser.add_argument("--hindsight", type=Path, help="a virtual environment with hindsight-api")
    parser.add_argument("--hindsight-database", help="the address of an empty PostgreSQL database with pgvector")
    parser.add_argument("--mem0", type=Path, help="a virtual environment with mem0ai, fastembed and spaCy")
    parser.add_argument("--slow-questions", type=int, default=100, help="how many the rerankers are asked")
    parser.add_argument("--plot", type=Path, help="where to draw recall against latency")
    options = parser.parse_args()
    if "recall" in options.only and not options.locomo:
        parser.error("`recall` needs --locomo")
    if options.hindsight and not options.hindsight_database:
        parser.error("--hindsight needs --hindsight-database")
    for name, part in zip(PARTS, (answers, manual, recall, footprint, chat, tokens), strict=True):
        if name in options.only and (name != "answers" or options.questions):
            print(f"\n## {name}\n", flush=True)
            part.run(options)


if __name__ == "__main__":
    main()
