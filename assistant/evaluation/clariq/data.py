"""ClariQ's files (Aliannejadi et al., 2020), and the poor questions that USi added (Sekulić et al., 2022)."""

import ast
import csv
import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from assistant.core.errors import InputError
from assistant.evaluation.datasets import find_files, reading

Layout = Literal["single-turn", "multi-turn", "poor-questions"]
Exchange = tuple[str, str]
"""A question and its answer."""
_Row = dict[str, str]


@dataclass(frozen=True)
class Need:
    facet: str
    request: str
    """What the user first says."""
    text: str
    """What they are really after, which only they know."""


@dataclass(frozen=True)
class Case:
    need: Need
    question: str
    answer: str
    """A person's."""
    history: tuple[Exchange, ...] = ()
    kind: str = ""
    """Of a poor question: `repeated`, `off_topic`, or `similar_` and the two answers expected."""


def read_cases(data: Path, layout: Layout) -> list[Case]:
    """From the file given, or from the folder's file of that layout. Of the single-turn files, that is `dev.tsv`."""
    name, delimiter, cases = _LAYOUTS[layout]
    path = find_files(data, name)[0]
    with reading(path, f"ClariQ's {name}") as file:
        try:
            rows = csv.DictReader(io.StringIO(file.read().decode("utf-8-sig"), newline=""), delimiter=delimiter)
            found = [case for row in rows for case in cases(row) if case.question.strip() and case.answer.strip()]
        except (csv.Error, SyntaxError) as error:
            raise ValueError(str(error)) from error
    if not found:
        raise InputError(f"{path} has no answered question. Give --data ClariQ's folder, or its {name}.")
    return found


def _single_turn(row: _Row) -> Iterator[Case]:
    yield Case(_need(row["facet_id"], row["initial_request"], row["facet_desc"]), row["question"], row["answer"])


def _multi_turn(row: _Row) -> Iterator[Case]:
    need = _need(row["facet_id"], row["initial_request"], row["facet"])
    exchanges = [(row[f"question{depth}"], row[f"answer{depth}"]) for depth in (1, 2, 3)]
    for depth, (question, answer) in enumerate(exchanges):
        yield Case(need, question, answer, tuple(exchanges[:depth]))


def _poor_question(row: _Row) -> Iterator[Case]:
    history = tuple((turn["question"], turn["answer"]) for turn in ast.literal_eval(row["history"]))
    need = _need(row["facet_id"], row["query"], row["facet_desc"])
    yield Case(need, row["question"], row["answer"], history, row["question2_case"])


def _need(facet: str, request: str, text: str) -> Need:
    """Some of the published descriptions still have the backslashes of an earlier format."""
    return Need(facet, request.strip(), text.replace("\\", "").strip())


_LAYOUTS: dict[Layout, tuple[str, str, Callable[[_Row], Iterable[Case]]]] = {
    "single-turn": ("dev.tsv", "\t", _single_turn),
    "multi-turn": ("multi_turn_human_generated_data.tsv", "\t", _multi_turn),
    "poor-questions": ("question_cases_answered.csv", ",", _poor_question),
}
