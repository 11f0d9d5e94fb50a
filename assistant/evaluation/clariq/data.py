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
from assistant.language.terms import spelt_words

Layout = Literal["train", "single-turn", "multi-turn", "poor-questions"]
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
    topic: str = ""
    """The id of the request, which its facets share."""


@dataclass(frozen=True)
class Asked:
    """All that a simulated user is shown."""

    need: Need
    question: str
    history: tuple[Exchange, ...] = ()


@dataclass(frozen=True)
class Case:
    asked: Asked
    answer: str
    """A person's."""
    kind: str = ""
    """Of a poor question: `repeated`, `off_topic`, or `similar_` and the two answers expected."""


def bare(text: str) -> str:
    """As most of ClariQ's answers were published: in lower case, with no punctuation."""
    return " ".join(spelt_words(text.replace("'", "").replace("’", "")))


def stance(answer: str) -> str:
    """The yes or no that an answer begins with, if any."""
    return next((word for word in spelt_words(answer)[:1] if word in ("yes", "no")), "")


def read_cases(data: Path, layout: Layout) -> list[Case]:
    """From the file given, or from the folder's file of that layout."""
    name, delimiter, cases = _LAYOUTS[layout]
    path = find_files(data, name)[0]
    with reading(path, f"ClariQ's {name}") as file:
        try:
            rows = csv.DictReader(io.StringIO(file.read().decode("utf-8-sig"), newline=""), delimiter=delimiter)
            read = (case for row in rows for case in cases(row))
            found = [case for case in read if case.asked.question.strip() and case.answer.strip()]
        except (csv.Error, SyntaxError) as error:
            raise ValueError(str(error)) from error
    if not found:
        raise InputError(f"{path} has no answered question. Give --data ClariQ's folder, or its {name}.")
    return found


def _single_turn(row: _Row) -> Iterator[Case]:
    yield Case(Asked(_need(row, "initial_request", "facet_desc"), row["question"]), row["answer"])


def _multi_turn(row: _Row) -> Iterator[Case]:
    need = _need(row, "initial_request", "facet")
    exchanges = [(row[f"question{depth}"], row[f"answer{depth}"]) for depth in (1, 2, 3)]
    for depth, (question, answer) in enumerate(exchanges):
        yield Case(Asked(need, question, tuple(exchanges[:depth])), answer)


def _poor_question(row: _Row) -> Iterator[Case]:
    history = tuple((turn["question"], turn["answer"]) for turn in ast.literal_eval(row["history"]))
    yield Case(Asked(_need(row, "query", "facet_desc"), row["question"], history), row["answer"], row["question2_case"])


def _need(row: _Row, request: str, text: str) -> Need:
    """Some of the published descriptions still have the backslashes of an earlier format."""
    return Need(row["facet_id"], row[request].strip(), row[text].replace("\\", "").strip(), row["topic_id"])


_LAYOUTS: dict[Layout, tuple[str, str, Callable[[_Row], Iterable[Case]]]] = {
    "train": ("train.tsv", "\t", _single_turn),
    "single-turn": ("dev.tsv", "\t", _single_turn),
    "multi-turn": ("multi_turn_human_generated_data.tsv", "\t", _multi_turn),
    "poor-questions": ("question_cases_answered.csv", ",", _poor_question),
}
