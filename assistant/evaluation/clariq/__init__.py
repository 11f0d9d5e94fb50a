"""A simulated user on ClariQ: how like people it answers, and what Kith's clarifying questions are worth."""

from assistant.core.errors import InputError
from assistant.evaluation.clariq import answers, retrieval
from assistant.evaluation.clariq.data import Layout
from assistant.evaluation.report import Figure, Report
from assistant.evaluation.run import Run

_LAYOUTS: tuple[Layout, ...] = ("single-turn", "multi-turn", "poor-questions")
_ANSWERS = (
    "Answers are compared in lower case and without punctuation. Yes and no are counted where the person's answer"
    " begins with one. A share whose interval holds 1 is within noise."
)
_RETRIEVAL = (
    "A system is whose questions were asked, who answered, and the most questions allowed. A facet's description is"
    " both the hidden need and the document to find, so an answer that restates it makes the search easy: a bare yes or"
    " no shows what the questions do alone. A gain is paired, and within noise if its interval holds 0."
)


def evaluate(run: Run) -> Report:
    layouts = [layout for layout in _LAYOUTS if layout in run.parts]
    files = {*layouts, *(["single-turn"] if "retrieval" in run.parts else [])}
    if len(files) > 1 and run.data.is_file():
        raise InputError(f"Those parts read {len(files)} different files. Give --data ClariQ's folder.")
    figures: list[Figure] = []
    notes = [_ANSWERS] if layouts else []
    for layout in layouts:
        figures += answers.measure(run, layout)
    if "retrieval" in run.parts:
        figures += retrieval.measure(run)
        notes.append(_RETRIEVAL)
    return Report(figures, notes)
