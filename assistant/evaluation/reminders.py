"""Whether a request for a reminder, followed by a yes, is stored with the right time, repeat and text."""

from datetime import datetime
from zoneinfo import ZoneInfo

from assistant.evaluation.report import Report, mean
from assistant.evaluation.routing import labelled
from assistant.evaluation.run import Run
from assistant.language.terms import spelt_words

# A Tuesday, 19 days before the clocks go forward.
NOW = datetime(2026, 3, 10, 12, tzinfo=ZoneInfo("Europe/London"))


def evaluate(run: Run) -> Report:
    rows = run.sample(labelled("reminders.tsv"))
    stored = run.each("reminders", rows, lambda row: _stored(run, row["messages"].split(" | ")))
    right = [
        got == [[row["due"], row["repeat"], spelt_words(row["text"])]] for row, got in zip(rows, stored, strict=True)
    ]
    figures = [
        mean(
            f"stored right ({split})",
            "Kith",
            (ok for row, ok in zip(rows, right, strict=True) if row["split"] == split),
            ">= 0.95",
        )
        for split in dict.fromkeys(row["split"] for row in rows)
    ]
    notes = [
        f"{row['split']}: {row['messages']} gave {got}"
        for row, got, ok in zip(rows, stored, right, strict=True)
        if not ok
    ]
    return Report(figures, notes)


def _stored(run: Run, messages: list[str]) -> list[list[object]]:
    with run.kith(now=lambda: NOW, silent=True) as kith:
        for message in (*messages, "yes"):
            kith.ask(message)
        return [
            [f"{r.due_at.astimezone(NOW.tzinfo):%Y-%m-%d %H:%M}", r.repeat, spelt_words(r.text)]
            for r in kith.planner.reminders()
        ]
