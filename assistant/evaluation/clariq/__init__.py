"""A simulated user on ClariQ: training it, how like people it answers, and what Kith's questions are worth."""

from assistant.core.errors import InputError
from assistant.evaluation.clariq import answers, retrieval
from assistant.evaluation.clariq.data import Layout
from assistant.evaluation.clariq.user import FINE_TUNED, needing_torch, simulated_user
from assistant.evaluation.report import Figure, Report
from assistant.evaluation.run import Run

_LAYOUTS: tuple[Layout, ...] = ("single-turn", "multi-turn", "poor-questions")
_ANSWERS = (
    "Answers are compared in lower case and without punctuation. Yes and no are counted where the person's answer"
    " begins with one. A gain is paired, its interval is over topics, and it is within noise if that holds 0."
)
_RETRIEVAL = (
    "A system is whose questions were asked, who answered, and the most questions allowed. A facet's description is"
    " both the hidden need and the document to find, so an answer that restates it makes the search easy: a bare yes or"
    " no shows what the questions do alone. A gain is paired, and within noise if its interval holds 0."
)
_UNSEEN = "Topics that the user was trained on are left out."
_UNTRAINED = "The simulated user is only prompted. For USi's, run `kith eval clariq --data DIR --part train` first."


def evaluate(run: Run) -> Report:
    layouts = [layout for layout in _LAYOUTS if layout in run.parts]
    files = {*layouts, *(["single-turn"] if "retrieval" in run.parts else [])}
    if (len(files) > 1 or "train" in run.parts) and run.data.is_file():
        raise InputError("That takes more than one file. Give --data ClariQ's folder.")
    figures: list[Figure] = []
    notes: list[str] = []
    if "train" in run.parts:
        with needing_torch():
            from assistant.evaluation.clariq.training import train
        trained = train(run)
        figures, notes = [*trained.figures], [*trained.notes]
    if not files:
        return Report(figures, notes)
    user = simulated_user(run)
    notes += [_UNSEEN if user.name == FINE_TUNED else _UNTRAINED, *[_ANSWERS] * bool(layouts)]
    for layout in layouts:
        figures += answers.measure(run, user, layout)
    if "retrieval" in run.parts:
        figures += retrieval.measure(run, user)
        notes.append(_RETRIEVAL)
    return Report(figures, notes)
