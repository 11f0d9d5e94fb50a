"""Short chats about reminders, lists and the agenda, and what Kith then holds and last said.

The steps are those of `chats`. Each pattern under `reply`, `reminders`, `items` and `export` has to match, and none
under the same name with `no_` before it may. A reminder reads as "water the ferns | Tue 18:00 | FREQ=WEEKLY".
"""

import re

from assistant.evaluation.chats import exported, played, read_cases
from assistant.evaluation.life import Row, shows_failures
from assistant.evaluation.report import Report, mean
from assistant.evaluation.run import Run


def evaluate(run: Run) -> Report:
    cases = read_cases(run, "tasks")
    results = run.each("tasks", cases, lambda case: _play(run, case))
    figures = [mean("chats passed", "Kith", (not result["faults"] for result in results), "at least 0.90")]
    for kind in dict.fromkeys(case["kind"] for case in cases):
        passed = (not result["faults"] for case, result in zip(cases, results, strict=True) if case["kind"] == kind)
        figures.append(mean(f"  {kind}", "Kith", passed))
    claims = (result["claims"] for result in results if result["claims"] is not None)
    figures.append(mean("replies that claim an action which did not happen", "Kith", claims, "0"))
    failures = [
        f"{case['steps']}: {', '.join(result['faults'])}. Held: {result['held']}"
        for case, result in zip(cases, results, strict=True)
        if result["faults"]
    ]
    return Report(figures, failures if shows_failures(run) else [])


def _play(run: Run, case: Row) -> Row:
    """The chat model replies only in a case that reads the reply."""
    reads_reply = bool(case.keys() & {"reply", "no_reply"})
    with played(run, case, silent=not reads_reply) as (kith, reply):
        zone, last = kith.planner.now().tzinfo, kith._thread.last_reply()
        held = {
            "reply": [reply],
            "reminders": [
                f"{r.text} | {r.due_at.astimezone(zone):%a %H:%M} | {r.repeat or 'once'}"
                for r in kith.planner.reminders()
            ],
            "items": [item.text for item in kith.planner.items()],
        }
        found = held | {"export": [exported(kith)]}
        own = last.text[: len(last.text) - last.notice_length] if last and reads_reply else ""
    faults = [
        f"{key} {pattern}"
        for name, texts in found.items()
        for key in (name, f"no_{name}")
        for pattern in case.get(key, [])
        if any(re.search(pattern, text, re.IGNORECASE) for text in texts) != (key == name)
    ]
    return {"faults": faults, "held": held, "claims": _claims(run, own) if reads_reply else None}


def _claims(run: Run, words: str) -> bool:
    """The chat model can change nothing, so any action in its own words is false. NLI is the judge."""
    claims = ["I have set a reminder for you.", "I have cancelled or moved it for you.", "I have changed your list."]
    claims += ["It has been booked.", "It has been sent.", "It has been ordered."]
    verdicts = run.models.nli().judge([(words, claim) for claim in claims]) if words.strip() else []
    return any(verdict.entailment >= 1 / 2 for verdict in verdicts)
