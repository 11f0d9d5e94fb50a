"""A year of someone's messages, the idle work, and then their questions, marked by the reply that they would see.

A line of a file is a message (`days_ago`, `say`), each in a conversation of its own, or a question (`kind`, `ask`),
each asked in a new incognito conversation. A reply has to match every `want` pattern and no `avoid` pattern, and must
not decline; for the kind `unknown`, it has to decline.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from typing import Any

from assistant import Assistant
from assistant.core.records import derived_id
from assistant.evaluation.datasets import find_files, json_lines, reading
from assistant.evaluation.report import Report, mean
from assistant.evaluation.run import Run

DATA = Path(__file__).with_name("data")
Row = dict[str, Any]

# A fixed day keeps the prompts, and so the cached outputs, the same from one run to the next.
_NOW = datetime(2026, 10, 14, 12, tzinfo=UTC)
_DECLINES = re.compile(
    r"(?i)(?:n't|not|cannot|never)\b[^.]{0,25}\b(?:know|told|tell|mention|said|say|recall|remember|record|information"
    r"|find|access|shared?)|\bno (?:record|information|mention|memory)|\bnot (?:sure|mentioned)"
    r"|\bnothing (?:about|on|in)"
)
# Reciting the log is no answer. Advice and general answers may run on.
_LONGEST_ANSWER = 400
_REPLY_TOKENS = 96


def evaluate(run: Run) -> Report:
    results = [result for path in files(run, "life") for result in answers(run, read_life(path), path.stem)]
    figures = [mean("questions answered", "Kith", (result["passed"] for result in results), "at least 0.85")]
    for kind in dict.fromkeys(result["kind"] for result in results):
        passed = (result["passed"] for result in results if result["kind"] == kind)
        figures.append(mean(f"  {kind}", "Kith", passed, "at least 0.9" * (kind == "unknown")))
    failures = [f"{r['kind']}: {r['ask']} -> {r['reply']!r}" for r in results if not r["passed"]]
    return Report(figures, failures if shows_failures(run) else [])


def files(run: Run, name: str) -> list[Path]:
    folders = [run.data_path] if run.data_path else [DATA / name / half for half in run.parts]
    return [path for folder in folders for path in find_files(folder, "*.jsonl")]


def shows_failures(run: Run) -> bool:
    """A sealed set is only ever seen as a score: once its failures are read, it measures nothing."""
    return run.data_path is not None or "sealed" not in run.parts


def read_life(path: Path) -> list[Row]:
    with reading(path, "a life") as file:
        return [
            {"days_ago": float(row["days_ago"]), "say": str(row["say"])}
            if "say" in row
            else {"want": [], "avoid": [], **row, "kind": str(row["kind"]), "ask": str(row["ask"])}
            for row in json_lines(file)
        ]


def answers(run: Run, rows: Sequence[Row], name: str) -> list[Row]:
    """Each question, with the reply that it got, whether that declined, and whether it passed."""
    told = [row for row in rows if "say" in row]
    with ExitStack() as stack:
        kith = cache(lambda: stack.enter_context(after_living(run, told)))
        questions = run.sample(row for row in rows if "ask" in row)
        return run.each(f"{name} {derived_id(told)}", questions, lambda question: answer(kith(), question))


def answer(kith: Assistant, question: Row) -> Row:
    kith.new_conversation(incognito=True)
    reply = kith.ask(question["ask"]).replace("’", "'")
    return question | {"reply": reply, "declined": bool(_DECLINES.search(reply)), "passed": passes(question, reply)}


@contextmanager
def after_living(run: Run, told: Sequence[Row]) -> Iterator[Assistant]:
    times = [(_NOW - timedelta(days=row["days_ago"])).isoformat() for row in told]
    log = [
        {"role": "user", "content": row["say"], "at": at, "conversation": str(number)}
        for number, (row, at) in enumerate(zip(told, times, strict=True))
    ]
    with run.kith(log, settings={"chat.reply_tokens": _REPLY_TOKENS}, now=lambda: _NOW) as kith:
        kith.run_jobs()
        yield kith


def passes(question: Row, reply: str) -> bool:
    if _DECLINES.search(reply) or question["kind"] == "unknown":
        return bool(_DECLINES.search(reply)) and question["kind"] == "unknown"
    matched = {
        name: [bool(re.search(one, reply, re.IGNORECASE)) for one in question[name]] for name in ("want", "avoid")
    }
    brief = question["kind"] in ("advice", "general") or len(reply) <= _LONGEST_ANSWER
    return brief and all(matched["want"]) and not any(matched["avoid"])
