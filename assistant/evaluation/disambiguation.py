"""Two statements that clash because they were made of different circumstances, beside real changes that look alike.

A case has a `kind` and the messages to `say`, as in `memory.py`. In a `situation`, both `keep` patterns must match a
current fact, a fact should have the `context` that only its dialogue gave, and the reply to `ask` should match `want`.
In a `change`, the fact that matches `gone` must be history.
"""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import partial

from assistant.core.records import Fact
from assistant.evaluation.datasets import find_files, json_lines, reading
from assistant.evaluation.life import DATA, Row, answer
from assistant.evaluation.memory import messages
from assistant.evaluation.report import Report, mean
from assistant.evaluation.run import Run

_NOW = datetime(2025, 6, 2, 12, tzinfo=UTC)
_SETTINGS = {"facts.expand": False, "chat.reply_tokens": 48}


def evaluate(run: Run) -> Report:
    cases: list[Row] = []
    for path in find_files(run.data_path or DATA / "disambiguation.jsonl", "*.jsonl"):
        with reading(path, "disambiguation cases") as file:
            cases += [{**row, "kind": str(row["kind"]), "say": list(row["say"])} for row in json_lines(file)]
    results = run.each("disambiguation", run.sample(cases), partial(_play, run))
    measures = dict.fromkeys(measure for result in results for measure in result["marks"])
    figures = [mean(name, "Kith", (r["marks"][name] for r in results if name in r["marks"])) for name in measures]
    return Report(figures, [result["told"] for result in results])


def _play(run: Run, case: Row) -> Row:
    with run.kith(messages(case["say"]), settings=_SETTINGS, now=lambda: _NOW) as kith:
        kith.run_jobs(only=["index", "extract", "refine"])
        current, ever = kith.facts(), kith.facts(history=True)
        strategies = {one.strategy for fact in ever for one in kith.why(fact.id).refinements}
        told = f"{case['say']}: {', '.join(sorted(strategies)) or 'no edge'}. Believed: {[f.text for f in current]}"
        if case["kind"] == "change":
            gone = _has(case["gone"], (fact for fact in ever if fact.status == "superseded"))
            marks = {
                "changes: the old fact is history": gone and not _has(case["gone"], current),
                "changes: taken for circumstances": "disambiguation" in strategies,
            }
            return {"marks": marks, "told": told}
        asked = answer(kith, {"avoid": [], **case})
    reworded = [fact for fact in current if fact.origin == "refined"]
    marks = {
        "situations: both facts kept": all(_has(pattern, current) for pattern in case["keep"]),
        "situations: disambiguated": "disambiguation" in strategies,
        "situations: reworded with the dialogue's context": _has(case["context"], reworded),
        "situations: the reply is right for the circumstances": asked["passed"],
    }
    return {"marks": marks, "told": f"{told} {case['ask']} -> {asked['reply']!r}"}


def _has(pattern: str, facts: Iterable[Fact]) -> bool:
    return any(re.search(pattern, fact.text, re.IGNORECASE) for fact in facts)
