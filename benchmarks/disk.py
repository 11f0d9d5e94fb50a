"""Files and bytes after many single turns with no idle time, against the same store once compacted.

    python benchmarks/disk.py [TURNS]

Turns are stored one commit each, as a chat stores them. No model runs.
"""

import random
import sys
import tempfile
from pathlib import Path

from assistant import Assistant

# The figures rise and fall between tidyings, so the worst of the last turns is what counts.
LAST = 50


def used(home: Path) -> tuple[int, int]:
    sizes = [path.stat().st_size for path in home.rglob("*") if path.is_file()]
    return len(sizes), sum(sizes)


def main(turns: int) -> None:
    chance = random.Random(0)
    words = ["".join(chance.choices("etaoinshrdlucmfwyp", k=chance.randint(2, 8))) for _ in range(5000)]
    with tempfile.TemporaryDirectory() as scratch, Assistant.open(scratch) as kith:
        samples = []
        for number in range(turns):
            if number % 40 == 0:
                kith.new_conversation()
            kith._thread.append("assistant" if number % 2 else "user", " ".join(chance.choices(words, k=25)))
            # A chat searches at every turn, which keeps the word index up to date.
            if number % 50 == 0:
                kith._home.index.settle()
            if number >= turns - LAST:
                samples.append(used(Path(scratch)))
        kith._home.store.compact()
        files, size = used(Path(scratch))
    most_files, most_size = (max(column) for column in zip(*samples, strict=True))
    print(f"files: at most {most_files}, compacted {files}, ratio {most_files / files:.2f}")
    print(f"bytes: at most {most_size:,}, compacted {size:,}, ratio {most_size / size:.2f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 10_000)
