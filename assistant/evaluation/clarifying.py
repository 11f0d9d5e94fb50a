"""Whether ambiguous requests get a question, and clear ones none."""

from assistant.evaluation.probes import watched_turn
from assistant.evaluation.report import Report, mean
from assistant.evaluation.routing import labelled
from assistant.evaluation.run import Run


def evaluate(run: Run) -> Report:
    rows = run.sample(labelled("clarifying.tsv"))
    asked = run.each("clarifying", rows, lambda row: _question(run, row["said"].split(" | "), row["request"]))
    figures = []
    for split in dict.fromkeys(row["split"] for row in rows):
        for kind, target in (("ambiguous", ">= 0.8"), ("clear", "<= 0.05")):
            got = [bool(q) for row, q in zip(rows, asked, strict=True) if (row["split"], row["kind"]) == (split, kind)]
            figures.append(mean(f"{kind} requests that get a question ({split})", "Kith", got, target))
    wrong = [(row, q) for row, q in zip(rows, asked, strict=True) if bool(q) != (row["kind"] == "ambiguous")]
    return Report(
        figures, [f"{row['split']}: {row['said']} > {row['request']} > {q or 'no question'}" for row, q in wrong]
    )


def _question(run: Run, said: list[str], request: str) -> str:
    """Each statement was made in an earlier conversation of its own, and facts have been extracted and refined."""
    earlier = [
        {"role": "user", "content": text, "conversation": str(n), "at": f"2026-01-{n + 1:02}T12:00:00Z"}
        for n, text in enumerate(said)
    ]
    with run.kith(earlier, silent=True) as kith:
        kith.run_jobs(only=["extract", "refine"])
        kith.new_conversation()
        move = watched_turn(kith, request)
        return move.say or "" if move.dialogue == "clarify" else ""
