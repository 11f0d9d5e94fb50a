"""Which dialogue the selector takes: on model-labelled messages, and on public turns that ask for no task."""

import csv
import shutil
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from assistant import Assistant
from assistant.evaluation.datasets import find_files, json_items, json_lines, reading
from assistant.evaluation.report import Figure, Report, mean
from assistant.evaluation.run import Run

DATA = Path(__file__).parent / "data"
_NO_TASK = ("chat", "memory", "topics", "clarify")


def labelled(name: str) -> list[dict[str, str]]:
    """The rows of one of the project's own tables. The `split` says which set a row was written for."""
    with (DATA / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def evaluate(run: Run) -> Report:
    figures: list[Figure] = []
    notes: list[str] = []
    with run.kith() as kith:
        for source, read in (("longmemeval", _longmemeval), ("msc", _msc)):
            if source in run.parts:
                turns = run.sample(dict.fromkeys(read(run.data)))
                taken = [
                    name
                    for batch in run.each(source, _batches(turns), lambda b: [routed(kith, t) for t in b])
                    for name in batch
                ]
                figures.append(
                    mean(
                        f"{source} user turns taken for a task", "Kith", (n not in _NO_TASK for n in taken), "<= 0.005"
                    )
                )
                notes.append(f"{source}: {dict(Counter(taken).most_common())}")
    if "labelled" in run.parts:
        with run.kith() as kith:
            shutil.copytree(DATA / "library", kith.folder, dirs_exist_ok=True)
            rows = run.sample(labelled("routing.tsv"))
            taken = run.each("routing", rows, lambda row: routed(kith, row["message"]))
        for split in dict.fromkeys(row["split"] for row in rows):
            right = [row["dialogue"] == name for row, name in zip(rows, taken, strict=True) if row["split"] == split]
            figures.append(mean(f"routed right ({split})", "Kith", right, ">= 0.95"))
        wrong = [(row, name) for row, name in zip(rows, taken, strict=True) if row["dialogue"] != name]
        notes += [f"{row['split']}: {name}, not {row['dialogue']}: {row['message']}" for row, name in wrong]
    return Report(figures, notes)


def routed(kith: Assistant, message: str) -> str:
    """The dialogue for a conversation's first message. Incognito chooses as usual, and then carries nothing out."""
    kith.new_conversation(incognito=True)
    return kith._selector.choose(kith._thread, kith._thread.append("user", message)).dialogue


def _batches(turns: list[str], size: int = 200) -> list[list[str]]:
    return [turns[start : start + size] for start in range(0, len(turns), size)]


def _longmemeval(data: Path) -> Iterator[str]:
    for path in find_files(data, "longmemeval_s*.json"):
        with reading(path, "LongMemEval") as file:
            for question in json_items(file):
                yield question["question"]
                yield from (t["content"] for s in question["haystack_sessions"] for t in s if t["role"] == "user")


def _msc(data: Path) -> Iterator[str]:
    for path in find_files(data, "valid.*"):
        with reading(path, "MSC") as file:
            yield from (turn["text"] for episode in json_lines(file) for turn in episode["dialog"])
