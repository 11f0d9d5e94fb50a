"""The project's own scenarios: a few messages, a month apart, and what should be believed afterwards.

Each line of a scenario file has a `kind`, the messages to `say` (one that starts with "A: " is the assistant's and
opens the next), and patterns over the user's current facts: `now` must be there, `keep` must be there and not worded
as ended, `gone` must have been recorded and now be history, `never` must not be there, and `none` allows no fact.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from assistant.core.records import USER, Fact
from assistant.evaluation.datasets import find_files, json_lines, reading
from assistant.evaluation.life import shows_failures
from assistant.evaluation.report import Report, mean
from assistant.evaluation.run import Run

SCENARIOS = Path(__file__).with_name("data") / "scenarios.jsonl"
_SEALED = SCENARIOS.with_stem("scenarios-sealed")

_START = datetime(2025, 3, 10, 12, tzinfo=UTC)
_WORDED_AS_ENDED = re.compile(r"used to|no longer|any ?more|former|previous", re.IGNORECASE)
_WORDED_AS_PAST = r"\b(?:was|were|had|until|sold|left|quit|gave up|stopped|died|lived|worked|owned)\b"


def evaluate(run: Run) -> Report:
    scenarios: list[dict[str, Any]] = []
    for path in find_files(run.data_path or (_SEALED if "sealed" in run.parts else SCENARIOS), "*.jsonl"):
        with reading(path, "memory scenarios") as file:
            scenarios += [{**line, "kind": line["kind"], "say": list(line["say"])} for line in json_lines(file)]
    scenarios = run.sample(scenarios)
    jobs = ["index", "extract", "refine", *(["expand"] if "expand" in run.parts else [])]

    def play(scenario: dict[str, Any]) -> str:
        with run.kith(messages(scenario["say"])) as kith:
            kith.run_jobs(only=jobs)
            current, ever = _stated(kith.facts()), _stated(kith.facts(history=True))
        found = list(faults(scenario, current, ever))
        return f"{scenario['say']}: {'; '.join(found)}. Believed: {current}" if found else ""

    failures = run.each("+".join(jobs), scenarios, play)
    kinds = dict.fromkeys(scenario["kind"] for scenario in scenarios)
    passed = [(scenario["kind"], not failure) for scenario, failure in zip(scenarios, failures, strict=True)]
    figures = [mean("scenarios passed", "Kith", [ok for _, ok in passed], target="0.95")]
    figures += [mean(kind, "Kith", [ok for its_kind, ok in passed if its_kind == kind]) for kind in kinds]
    kept = [failure for scenario, failure in zip(scenarios, failures, strict=True) if scenario.get("keep")]
    figures.append(mean("true facts wrongly retired", "Kith", ("wrongly retired" in one for one in kept), "0"))
    return Report(figures, [failure for failure in failures if failure] if shows_failures(run) else [])


def messages(says: Sequence[str]) -> Iterator[dict[str, str]]:
    month = 0
    for text in says:
        from_user = not text.startswith("A: ")
        yield {
            "role": "user" if from_user else "assistant",
            "content": text.removeprefix("A: "),
            "at": (_START + timedelta(days=30 * month, minutes=from_user)).isoformat(),
            "conversation": str(month),
        }
        month += from_user


def faults(scenario: dict[str, Any], current: Sequence[str], ever: Sequence[str]) -> Iterator[str]:
    wanted = scenario.get("now", [])
    yield from (f"missing {pattern}" for pattern in wanted if not _having(pattern, current))
    yield from (f"invented {pattern}" for pattern in scenario.get("never", []) if _having(pattern, current))
    for pattern in scenario.get("keep", []):
        if all(_WORDED_AS_ENDED.search(text) for text in _having(pattern, current)):
            yield f"{'wrongly retired' if _having(pattern, ever) else 'never recorded'} {pattern}"
    history = "|".join([_WORDED_AS_ENDED.pattern, _WORDED_AS_PAST, *wanted])
    for pattern in scenario.get("gone", []):
        if not _having(pattern, ever):
            yield f"never recorded {pattern}"
        elif (left := _having(pattern, current)) != _having(history, left):
            yield f"stale {pattern}"
    if scenario.get("none") and current:
        yield "junk"


def _having(pattern: str, texts: Sequence[str]) -> list[str]:
    return [text for text in texts if re.search(pattern, text, re.IGNORECASE)]


def _stated(facts: Sequence[Fact]) -> list[str]:
    return [fact.text for fact in facts if fact.speaker == USER and fact.origin != "inferred"]
