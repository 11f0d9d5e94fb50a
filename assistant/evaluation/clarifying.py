"""Whether ambiguous requests get a question, and clear ones none.

A request follows what its row says was `said`. If nothing was, it is about the folder of notes of its `split`.
"""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from assistant import Assistant
from assistant.evaluation.probes import watched_turn
from assistant.evaluation.report import Report, mean
from assistant.evaluation.routing import labelled
from assistant.evaluation.run import Run


def evaluate(run: Run) -> Report:
    rows = run.sample(labelled("clarifying.tsv"))
    with ExitStack() as stack:
        with_notes = cache(lambda split: stack.enter_context(_having_read(run, split)))

        def question(row: Mapping[str, str]) -> str:
            if not row["said"]:
                return _question(with_notes(row["split"]), row["request"], incognito=True)
            with _having_heard(run, row["said"].split(" | ")) as kith:
                return _question(kith, row["request"], incognito=False)

        asked = run.each("clarifying", rows, question)
    figures = []
    for split in dict.fromkeys(row["split"] for row in rows):
        for kind, target in (("ambiguous", ">= 0.8"), ("clear", "<= 0.05")):
            got = [bool(q) for row, q in zip(rows, asked, strict=True) if (row["split"], row["kind"]) == (split, kind)]
            figures.append(mean(f"{kind} requests that get a question ({split})", "Kith", got, target))
    wrong = [(row, q) for row, q in zip(rows, asked, strict=True) if bool(q) != (row["kind"] == "ambiguous")]
    return Report(
        figures, [f"{row['split']}: {row['said']} > {row['request']} > {q or 'no question'}" for row, q in wrong]
    )


def _question(kith: Assistant, request: str, *, incognito: bool) -> str:
    kith.new_conversation(incognito=incognito)
    move = watched_turn(kith, request)
    return move.say or "" if move.dialogue == "clarify" else ""


@contextmanager
def _having_heard(run: Run, said: list[str]) -> Iterator[Assistant]:
    """Each statement was made in an earlier conversation of its own, and facts have been extracted and refined."""
    earlier = [
        {"role": "user", "content": text, "conversation": str(n), "at": f"2026-01-{n + 1:02}T12:00:00Z"}
        for n, text in enumerate(said)
    ]
    with run.kith(earlier, silent=True) as kith:
        kith.run_jobs(only=["extract", "refine"])
        yield kith


@contextmanager
def _having_read(run: Run, split: str) -> Iterator[Assistant]:
    with TemporaryDirectory(prefix="kith-eval-") as scratch, run.kith(silent=True) as kith:
        for note in (row for row in labelled("clarifying-notes.tsv") if row["split"] == split):
            (path := Path(scratch, "notes", note["name"])).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(note["text"], encoding="utf-8")
        kith.import_file(Path(scratch, "notes"), text_as="document")
        kith.run_jobs(only=["index"])
        yield kith
