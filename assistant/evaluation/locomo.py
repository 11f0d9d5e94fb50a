"""LoCoMo (Maharana et al., 2024): how much of a question's evidence is among the ten turns recalled."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import cache
from typing import Any

from assistant import Assistant
from assistant.evaluation.histories import HistoryQuestion, read_locomo
from assistant.evaluation.probes import Probe
from assistant.evaluation.report import Figure, Report, mean
from assistant.evaluation.run import Run
from assistant.memory.bm25 import Bm25

_K = 10
_RECALL = "evidence turns in the top 10"


def evaluate(run: Run) -> Report:
    histories = read_locomo(run.data)
    # Questions with no answer, and a few whose evidence ids match no turn, have nothing to recall.
    usable = [
        q
        for history in histories
        for q in history
        if (q.evidence if q.answer is not None else "abstention" in run.parts)
    ]
    chosen = {question.id for question in run.sample(usable)}
    rows = [row for history in histories for row in _measure(run, [q for q in history if q.id in chosen])]
    answerable = [row for row in rows if row["answerable"]]
    figures: list[Figure] = []
    if "recall" in run.parts:
        figures += [mean(_RECALL, "Kith", (row["kith"] for row in answerable), "at least 0.80")]
        figures += [mean(_RECALL, "BM25", (row["bm25"] for row in answerable))]
        for field in ("kind", "history"):
            for group in sorted({row[field] for row in answerable}):
                figures.append(mean(f"  {group}", "Kith", (row["kith"] for row in answerable if row[field] == group)))
    if "abstention" in run.parts:
        declined = (row["declined"] for row in rows if not row["answerable"])
        figures.append(mean("adversarial questions declined", "Kith", declined, "at least 0.85"))
        figures.append(
            mean("answerable questions declined", "Kith", (row["declined"] for row in answerable), "at most 0.05")
        )
    return Report(figures, ["Turns are imported and embedded; no facts are extracted."])


def _measure(run: Run, questions: Sequence[HistoryQuestion]) -> list[dict[str, Any]]:
    if not questions:
        return []
    first, probe = questions[0], Probe(run.models)
    history = first.id.partition("/")[0]
    baseline = Bm25([f"{message['name']}: {message['content']}" for message in first.messages])
    with ExitStack() as stack:

        @cache
        def kith() -> Assistant:
            opened = stack.enter_context(
                run.kith(
                    first.messages, settings={"chat.reply_tokens": 48}, now=lambda: first.asked_at, models=probe.models
                )
            )
            opened.run_jobs(only=["index"])
            return opened

        def work(question: HistoryQuestion) -> dict[str, Any]:
            row: dict[str, Any] = {"answerable": question.answer is not None, "kind": question.kind, "history": history}
            if "recall" in run.parts and row["answerable"]:
                found = [hit.external_id for hit in kith().recall(question.text, _K, ["turn"], question.asked_at)]
                plain = [first.messages[number]["id"] for number in baseline.ranking(question.text)[:_K]]
                for system, ids in (("kith", found), ("bm25", plain)):
                    row[system] = sum(id in ids for id in question.evidence) / len(question.evidence)
            if "abstention" in run.parts:
                row["declined"] = probe.ask(kith(), question.text, silent=False).declined
            return row

        return run.each(f"{history}: {', '.join(run.parts)}", questions, work)
