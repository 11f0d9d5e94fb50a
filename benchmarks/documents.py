"""Time and peak memory of following a vault of notes, and of importing long PDFs.

    python -m benchmarks.documents [NOTES]

The text is synthetic, as in `importing.py`: a note has three sections of 70 words, and a page has 500 words.
Imports run the real command in its own process. Syncs are timed inside this one, as when Kith is idle.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from assistant.core.settings import Settings
from assistant.inference.loader import open_models
from assistant.memory.home import Home
from assistant.memory.recall import recall
from assistant.transfer.documents import Documents
from benchmarks.importing import NEEDLE, kith, prose_writer
from tests.transfer.papers import pdf


def timed(name: str, work: Callable[[], object]) -> None:
    cpu, wall = time.process_time(), time.perf_counter()
    work()
    print(f"{name:<22}{time.process_time() - cpu:6.2f} s CPU {time.perf_counter() - wall:6.2f} s wall", flush=True)


def vault(scratch: Path, count: int) -> None:
    prose, folder = prose_writer(), scratch / "vault"
    for number in range(count):
        path = folder / f"topic {number % 50}" / f"note {number}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        sections = "".join(f"## {prose(3)}\n\n{'. '.join(prose(14) for _ in range(5))}.\n\n" for _ in range(3))
        ending = f"- [ ] Ask about [[{NEEDLE if number == count // 2 else prose(1)}]]\n"
        path.write_text(f"---\ndate: 2025-03-{number % 28 + 1:02}\ntags: [a, b]\n---\n{sections}{ending}", "utf-8")

    def opened() -> Home:
        return Home.open(scratch / "home", Settings(), open_models(Settings(), scratch / "no models"))

    def add_and_search() -> None:
        Documents(home := opened()).add(folder)
        if NEEDLE not in recall(home, NEEDLE)[0].text:
            raise SystemExit("The word was not found.")

    print(f"{count:,} notes, {sum(note.stat().st_size for note in folder.rglob('*.md')) / 1e6:.1f} MB")
    timed("add, and find a word", add_and_search)
    documents = Documents(opened())
    timed("sync unchanged", documents.sync)
    timed("look for changes", documents.waiting)
    path.write_text("Edited.", "utf-8")
    timed("sync one edit", documents.sync)


def manuals(scratch: Path) -> None:
    prose = prose_writer()
    for pages in (1, 300, 600, 1200):
        path = scratch / f"{pages}.pdf"
        path.write_bytes(pdf(*("\n".join(f"{prose(10)}." for _ in range(50)) for _ in range(pages))))
        kith(f"{pages:,}-page PDF", scratch / f"home {pages}", "import", path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("notes", nargs="?", type=int, default=5000)
    count = parser.parse_args().notes
    with tempfile.TemporaryDirectory() as scratch:
        # A child's peak memory starts from its parent's, so these come first.
        manuals(Path(scratch))
        vault(Path(scratch), count)


if __name__ == "__main__":
    main()
