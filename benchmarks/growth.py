"""How the CPU time of Kith's own code grows with the length of a text, and with the number of facts.

    python -m benchmarks.growth [texts | facts]

The models are the tests' scripted ones, which cost next to nothing.
"""

import json
import random
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from statistics import median

from assistant import Assistant, KithError
from assistant.core.records import Fact
from assistant.persona.readers import SENTENCES
from tests.memory.building import dialogue, fact
from tests.scripted import ScriptedModels
from tests.shapes import SHAPES

SIZES = (100_000, 1_000_000)
FACTS, MESSAGES = (2_000, 20_000), 20


@contextmanager
def fresh() -> Iterator[tuple[Assistant, Path]]:
    with tempfile.TemporaryDirectory() as scratch, Assistant.open(f"{scratch}/home", _models=ScriptedModels()) as kith:
        yield kith, Path(scratch)


def cpu(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def saved(path: Path, text: str) -> Path:
    path.write_text(text, encoding="utf-8")
    return path


WAYS: dict[str, Callable[[Assistant, Path, str], object]] = {
    "remember": lambda kith, _, text: kith.remember(text),
    "turn": lambda kith, _, text: kith.ask(text),
    "attachment": lambda kith, _, text: kith.ask("What is the third entry?", attachment=text),
    "message": lambda kith, at, text: kith.import_file(
        saved(at / "a.jsonl", json.dumps({"role": "user", "content": text}))
    ),
    "document": lambda kith, at, text: kith.import_file(saved(at / "a.txt", text), text_as="document"),
    "facts": lambda kith, at, text: kith.import_file(saved(at / "a.txt", text), text_as="facts"),
}


def texts() -> None:
    """Each cell is the way in, then all the idle jobs, then one more turn."""
    for shape, make in SHAPES.items():
        for way, send in WAYS.items():
            cells = []
            for size in SIZES:
                with fresh() as (kith, scratch):
                    start, text = time.process_time(), make(size)
                    try:
                        send(kith, scratch, text)
                        kith.run_jobs()
                        kith.ask("What did I say about the garden?")
                        outcome = f"{len(kith.facts())} facts"
                    except KithError:
                        outcome = "refused"
                    cells.append(f"{time.process_time() - start:6.2f} s, {outcome:<9}")
            print(f"{shape:<8}{way:<11}", *cells, flush=True)


def facts() -> None:
    chance, numbers = random.Random(0), count()
    words = ["".join(chance.choices("etaoinshrdlucm", k=7)) for _ in range(5000)]

    def statement() -> str:
        return f"I {chance.choice(['own', 'sell', 'mend', 'like'])} the {' '.join(chance.sample(words, 2))}."

    def stored(id: str) -> list[object]:
        text = statement()
        kind = {"category": "preference", "topic": "likes"} if "like" in text else {"category": "lasting"}
        made = fact(f"f{id}", text, f"{id}-0", reader="dictation", **kind)
        return [*dialogue(f"{id}-", text), made]

    for size in FACTS:
        with fresh() as (kith, _):
            kith._home.store.write(record for _ in range(size) for record in stored(str(next(numbers))))  # type: ignore[misc]
            # As if they had been read already.
            kith._home.store.mark("reader", SENTENCES)
            kith.run_jobs()
            costs = {
                "remember": list[float](),
                "turn": list[float](),
                "extract": list[float](),
                "other jobs": list[float](),
            }
            for _ in range(MESSAGES):
                costs["remember"].append(cpu(kith.remember, statement()))
                costs["turn"].append(cpu(kith.ask, statement()))
                costs["extract"].append(cpu(kith.run_jobs, ["extract"]))
                costs["other jobs"].append(cpu(kith.run_jobs))
            assert kith._home.store.count(Fact) == size + 2 * MESSAGES
        print(f"{size:>6,} facts:", ", ".join(f"{name} {median(all) * 1000:.0f} ms" for name, all in costs.items()))


if __name__ == "__main__":
    for name in sys.argv[1:] or ("texts", "facts"):
        {"texts": texts, "facts": facts}[name]()
