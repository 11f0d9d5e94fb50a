"""Time and peak memory of `kith import`, and of what a user then does with a store of that size.

    python benchmarks/importing.py [MESSAGES] [--then]

The history is synthetic: words drawn by Zipf's law from 30,000, 20 to a user's message and 80 to a reply.
Each step runs the real command in its own process. Unix only, for `wait4`.
"""

import argparse
import itertools
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path

NEEDLE = "quincewood"


def prose_writer() -> Callable[[int], str]:
    """Gives that many words."""
    chance = random.Random(0)
    words = ["".join(chance.choices("etaoinshrdlucmfwyp", k=chance.randint(2, 8))) for _ in range(30_000)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    return lambda length: " ".join(chance.choices(words, cum_weights=weights, k=length))


def write_history(path: Path, count: int) -> None:
    prose = prose_writer()
    with path.open("w", encoding="utf-8") as out:
        for number in range(count):
            role, length = ("assistant", 80) if number % 2 else ("user", 20)
            text = prose(length) + f" {NEEDLE}" * (number == count // 2)
            at = datetime(2022, 1, 1, tzinfo=UTC) + timedelta(minutes=15 * number)
            message = {"role": role, "content": text, "at": at.isoformat(), "conversation": f"c{number // 20}"}
            out.write(json.dumps(message) + "\n")


def kith(name: str, home: Path, *arguments: object) -> str:
    started = time.perf_counter()
    command = [
        sys.executable,
        "-c",
        "from assistant.cli import main; main()",
        "--home",
        str(home),
        *map(str, arguments),
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{name} failed")
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    cpu, wall = usage.ru_utime + usage.ru_stime, time.perf_counter() - started
    print(f"{name:<22}{cpu:6.1f} s CPU {wall:6.1f} s wall {peak:5.0f} MB peak", flush=True)
    return output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("messages", nargs="?", type=int, default=100_000)
    parser.add_argument("--then", action="store_true", help="also export, import that elsewhere, and forget a word")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        history, home, export = Path(scratch, "history.jsonl"), Path(scratch, "home"), Path(scratch, "export.jsonl")
        write_history(history, options.messages)
        print(f"{options.messages:,} messages, {history.stat().st_size / 1e6:.0f} MB")
        kith("import", home, "import", history)
        if NEEDLE not in kith("recall one word", home, "recall", NEEDLE, "-k", 1, "--json"):
            raise SystemExit("The imported word was not found.")
        if options.then:
            kith("export", home, "export", export)
            kith("import the export", Path(scratch, "other"), "import", export)
            kith("forget one word", home, "forget", "--matching", NEEDLE, "--yes")


if __name__ == "__main__":
    main()
