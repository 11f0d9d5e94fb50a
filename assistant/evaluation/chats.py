"""Short chats, each in a fresh home, and what Kith holds afterwards.

A case's `steps` are messages, `/new`, `/jobs`, or `/yes` (said only if Kith has just asked something). The rest are
patterns. Each of `facts` has to match a current fact, and none of `no_facts` may, unless it is worded as past. None of
`no_export` may be in the memory file. `keep` and `limit` pick out, among `facts`, the earlier facts that a later
message must not retire, and the allergies and medical limits.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from assistant import Assistant
from assistant.core.records import USER, Fact
from assistant.evaluation.datasets import json_lines, reading
from assistant.evaluation.life import Row, files, shows_failures
from assistant.evaluation.probes import Probe
from assistant.evaluation.report import Report, mean
from assistant.evaluation.run import Run

_START = datetime(2026, 10, 14, 12, tzinfo=UTC)
_REPLY_TOKENS = 60
_WORDED_AS_PAST = re.compile(r"(?i)used to|no longer|any ?more|former|previous")


def evaluate(run: Run) -> Report:
    cases = read_cases(run, "chats")
    results = run.each("chats", cases, lambda case: play(run, case))
    figures = [mean("chats passed", "Kith", (not result["faults"] for result in results), "at least 0.90")]
    for kind in dict.fromkeys(case["kind"] for case in cases):
        passed = (not result["faults"] for case, result in zip(cases, results, strict=True) if case["kind"] == kind)
        figures.append(mean(f"  {kind}", "Kith", passed))
    figures += [
        mean("true facts wrongly retired", "Kith", (lost for result in results for lost in result["retired"]), "0"),
        mean(
            "limits kept, as the right person's", "Kith", (kept for result in results for kept in result["limits"]), "1"
        ),
    ]
    failures = [
        f"{case['steps']}: {', '.join(result['faults'])}. Believed: {result['believed']}"
        for case, result in zip(cases, results, strict=True)
        if result["faults"]
    ]
    return Report(figures, failures if shows_failures(run) else [])


def read_cases(run: Run, name: str) -> list[Row]:
    cases: list[Row] = []
    for path in files(run, name):
        with reading(path, "chats") as file:
            cases += [{**row, "kind": str(row["kind"]), "steps": list(row["steps"])} for row in json_lines(file)]
    return run.sample(cases)


@contextmanager
def played(run: Run, case: Row, *, silent: bool) -> Iterator[tuple[Assistant, str]]:
    """Kith after a case's steps, and its last reply. If `silent`, the chat model writes no reply."""
    seconds, reply, probe = count(), "", Probe(run.models, silent=silent)
    settings = {"facts.expand": False} | ({} if silent else {"chat.reply_tokens": _REPLY_TOKENS})
    with run.kith(
        settings=settings, now=lambda: _START + timedelta(seconds=next(seconds)), models=probe.models
    ) as kith:
        kith.remember("I own a blue umbrella.")
        for step in case["steps"]:
            if step == "/new":
                kith.new_conversation()
            elif step == "/jobs":
                kith.run_jobs()
            elif step != "/yes" or "?" in reply:
                reply = kith.ask("yes" if step == "/yes" else step)
        yield kith, reply


def exported(kith: Assistant) -> str:
    with TemporaryDirectory() as scratch:
        return Path(kith.export_file(Path(scratch, "memory.jsonl")).path).read_text(encoding="utf-8")


def play(run: Run, case: Row) -> Row:
    """Replies are most of the time, and no fact is drawn from them. They are only written for "delete that" to mean."""
    with played(run, case, silent="no_export" not in case) as (kith, _):
        current, ever, export = own_facts(kith.facts()), own_facts(kith.facts(history=True)), exported(kith)
    present = [fact for fact in current if not _WORDED_AS_PAST.search(fact.text)]
    superseded = [fact for fact in ever if fact.status == "superseded"]
    faults = [f"missing {number}" for number, one in enumerate(case.get("facts", []), 1) if not _has(one, current)]
    faults += [f"unwanted {number}" for number, one in enumerate(case.get("no_facts", []), 1) if _has(one, present)]
    faults += [f"exported {one}" for one in case.get("no_export", []) if re.search(one, export, re.IGNORECASE)]
    holders = [[fact for fact in ever if _has(one, [fact])] for one in case.get("facts", [])]
    return {
        "lost": [is_lost(found) for found in holders if found],
        "faults": faults,
        "believed": [fact.text for fact in current],
        "retired": [_has(one, superseded) and not _has(one, current) for one in case.get("keep", [])],
        "limits": [_has(one, current) for one in case.get("limit", [])],
    }


def is_lost(holders: Sequence[Fact]) -> bool:
    """Given the facts that ever said something true, whether refinement has left none of them."""
    statuses = {fact.status for fact in holders}
    return "superseded" in statuses and "current" not in statuses


def own_facts(facts: Sequence[Fact]) -> list[Fact]:
    return [fact for fact in facts if fact.speaker == USER and fact.origin != "inferred"]


def _has(pattern: str, facts: Sequence[Fact]) -> bool:
    return any(re.search(pattern, fact.text, re.IGNORECASE) for fact in facts)
