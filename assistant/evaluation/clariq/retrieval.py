"""How far Kith's questions raise the facet that the user is after, when every facet is a document in its memory."""

import random
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from assistant import Assistant
from assistant.dialogue.clarifying.answers import read_answer
from assistant.dialogue.clarifying.inquiry import MOST_QUESTIONS, SEVERAL, Inquiry
from assistant.evaluation.clariq.data import Asked, Exchange, Need, read_cases
from assistant.evaluation.clariq.user import User, untaught
from assistant.evaluation.probes import watched_turn
from assistant.evaluation.report import Figure, mean, ratio
from assistant.evaluation.run import Run

NONE = "no question"
KITH, TERSE = "Kith's, {}", "Kith's, {}, a bare yes or no"
PEOPLE, SIMULATED = "ClariQ's, people's answers", "ClariQ's, {}"
"""Each takes the name of the simulated user."""
_K = 10


@dataclass(frozen=True)
class Trial:
    need: Need
    exchanges: tuple[Exchange, ...]
    """Some of the questions that people wrote for the request, with the answers of a person who had this need."""


class Collection:
    """The facets, imported under names that say nothing, and in an order that says nothing."""

    def __init__(self, kith: Assistant, needs: Sequence[Need]) -> None:
        self.kith = kith
        texts = sorted({need.text for need in needs})
        random.Random(0).shuffle(texts)
        self._files = {text: f"{number:05}.txt" for number, text in enumerate(texts)}
        self._found = cache(lambda query: kith.recall(query, 2 * _K, ["document"]))
        with tempfile.TemporaryDirectory(prefix="kith-eval-") as folder:
            for text, name in self._files.items():
                Path(folder, name).write_text(text, encoding="utf-8")
            kith.import_file(folder, text_as="document")
        kith.run_jobs(only=["index"])

    def reciprocal_rank(self, need: Need, query: str, ruled_out: Sequence[str] = ()) -> float:
        names = [Path(hit.speaker).name for hit in self._found(query) if hit.id not in ruled_out][:_K]
        return 1 / (names.index(name) + 1) if (name := self._files[need.text]) in names else 0.0


def measure(run: Run, user: User) -> list[Figure]:
    cases = read_cases(run.data, "single-turn")
    needs = list(dict.fromkeys(case.asked.need for case in cases))
    answered: dict[Need, list[Exchange]] = {}
    for case in untaught(user, cases):
        answered.setdefault(case.asked.need, []).append((case.asked.question, case.answer))
    trials = [
        Trial(need, tuple(random.Random(f"{run.seed} {need.facet}").sample(its, len(its))[:MOST_QUESTIONS]))
        for need, its in run.sample(answered.items())
    ]
    with ExitStack() as stack:
        collection = cache(lambda: Collection(stack.enter_context(run.kith(silent=True)), needs))
        # The collection and the user are part of what a result depends on.
        label = f"retrieval among {len(needs)} facets ({user.version[:8]})"
        rows = run.each(label, trials, lambda trial: _try(user, collection(), trial))
    asked = [row for row in rows if row["questions"][KITH]]
    figures = [mean("requests that get a question", "Kith", (bool(row["questions"][KITH]) for row in rows))]
    figures.append(mean("needs that get one when stated in full", "Kith", (row["stated"] for row in rows), "<= 0.05"))
    for system in (KITH, TERSE):
        counts = [row["questions"][system] for row in asked]
        figures.append(ratio("questions, where Kith asks", system.format(user.name), counts, [1] * len(counts)))
    return figures + _figures("all requests", user, rows) + _figures("where Kith asks", user, asked)


def _try(user: User, collection: Collection, trial: Trial) -> dict[str, Any]:
    need = trial.need
    ranks = {NONE: [collection.reciprocal_rank(need, need.request)]}
    questions = {}
    for system, answer in ((KITH, lambda asked: user.answers([asked])[0]), (TERSE, user.yes_or_no)):
        found = _converse(collection, need, answer)
        questions[system], ranks[system] = len(found), _padded(found or ranks[NONE])
    ranks[PEOPLE] = _padded(_replay(collection, need, trial.exchanges))
    first = trial.exchanges[0][0]
    ranks[SIMULATED] = _replay(collection, need, [(first, user.answers([Asked(need, first)])[0])])
    collection.kith.new_conversation(incognito=True)
    return {
        "ranks": ranks,
        "questions": questions,
        "stated": watched_turn(collection.kith, need.text).dialogue == "clarify",
    }


def _converse(collection: Collection, need: Need, answer: Callable[[Asked], str]) -> list[float]:
    """The facet's reciprocal rank after each answer, for as long as Kith asks. Incognito leaves memory as it was."""
    collection.kith.new_conversation(incognito=True)
    move, ranks = watched_turn(collection.kith, need.request), []
    history: list[Exchange] = []
    while move.dialogue == "clarify" and move.say and len(history) < MOST_QUESTIONS:
        question = move.say.removeprefix(SEVERAL).strip()
        history.append((question, said := answer(Asked(need, question, tuple(history)))))
        move = watched_turn(collection.kith, said)
        ranks.append(collection.reciprocal_rank(need, move.query or said, move.ruled_out))
    return ranks


def _replay(collection: Collection, need: Need, exchanges: Sequence[Exchange]) -> list[float]:
    """Other people's questions, folded into the query as Kith folds its own. They offer no record to rule out."""
    inquiry, ranks = Inquiry(request=need.request, subject=need.request), []
    for question, answer in exchanges:
        inquiry = replace(inquiry, offers=((question, "", ()),)).heard(read_answer(answer))
        ranks.append(collection.reciprocal_rank(need, inquiry.query))
    return ranks


def _padded(ranks: list[float]) -> list[float]:
    return ranks + ranks[-1:] * (MOST_QUESTIONS - len(ranks))


def _figures(scope: str, user: User, rows: Sequence[dict[str, Any]]) -> list[Figure]:
    ones, before = [1] * len(rows), [row["ranks"][NONE][0] for row in rows]
    after = {
        f"{system.format(user.name)}: {depth + 1}": [row["ranks"][system][depth] for row in rows]
        for system in (KITH, TERSE, PEOPLE, SIMULATED)
        for depth in range(1 if system == SIMULATED else MOST_QUESTIONS)
    }
    every = {NONE: before} | after
    return [
        *(mean(f"{scope}: right facet first", system, (r == 1 for r in its)) for system, its in every.items()),
        *(ratio(f"{scope}: MRR", system, its, ones) for system, its in every.items()),
        *(
            ratio(f"{scope}: gain in MRR", system, [new - old for new, old in zip(its, before, strict=True)], ones)
            for system, its in after.items()
        ),
    ]
