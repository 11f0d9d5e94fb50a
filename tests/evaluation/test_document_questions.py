import json
from contextlib import closing

import pytest

from assistant.chat.verify import NOT_TOLD
from assistant.core.errors import InputError
from assistant.evaluation import documents
from assistant.evaluation.cache import Cache
from assistant.evaluation.probes import ProbedTurn
from assistant.evaluation.run import Run

FERRY = {"question": "Ferry fare?", "any": ["12"], "source": "trip.pdf", "where": "page 2"}


def test_questions_are_asked_of_real_files_and_marked(tmp_path, models):
    folder = tmp_path / "set"
    folder.mkdir()
    (folder / "questions.jsonl").write_text(f"{json.dumps(FERRY)}\n{json.dumps(FERRY | {'question': 'Ferry price?'})}")
    models.chat().replies.extend(["The ferry fare is 12 euros.", "It is free."])
    with closing(Cache(tmp_path / "cache")) as cache:
        run = Run(name="documents", cache=cache, data_path=folder, given_models=models)
        with pytest.raises(InputError, match="files is missing"):
            documents.evaluate(run)
        (folder / "files").mkdir()
        (folder / "files" / "trip.pdf.txt").write_text("Welcome aboard.\fThe ferry fare is 12 euros.")
        report = documents.evaluate(run)
    figures = {figure.measure: figure.value for figure in report.figures}
    assert figures["answered, from the right file"] == figures["and with the right page or heading"] == 0.5
    assert report.notes == ["Ferry price? -> 'It is free.'"]


@pytest.mark.parametrize(
    ("reply", "passed", "placed"),
    [
        ("12 euros.\n\n(From trip.pdf, page 2)", True, True),
        ("12 euros.\n\n(From trip.pdf, page 21)", True, False),
        ("12 euros.\n\n(From other.md; trip.pdf, page 2)", False, False),
        ("12 euros.", False, False),
        ("120 euros.\n\n(From trip.pdf, page 2)", False, False),
        ("Free.\n\n(From trip.pdf, page 12)", False, False),
        (f"{NOT_TOLD} The nearest thing is from trip.pdf, page 2: “12 euros”", False, False),
    ],
)
def test_an_answer_needs_its_source(reply, passed, placed):
    marks = documents.marked(FERRY, ProbedTurn((), reply, reply))
    assert (marks["passed"], marks["placed"]) == (passed, placed)
