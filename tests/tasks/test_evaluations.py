import json

import pytest

from assistant.core.errors import InputError
from assistant.evaluation import clarifying, reminders, routing, sgd
from assistant.evaluation.cache import Cache
from assistant.evaluation.run import Run

ROW = {"restaurant_name": "Salt Heron", "city": "Sheffield", "cuisine": "Seafood", "phone_number": "0114 496 0104"}
BOOKED = {"restaurant_name": "Salt Heron", "city": "Sheffield", "date": "2019-03-02", "time": "19:00"}


@pytest.fixture
def run(tmp_path, models):
    return lambda **given: Run(name="test", cache=Cache(tmp_path), given_models=models, **given)


def exchange(said, act, method="", **parameters):
    call = {"service_call": {"method": method, "parameters": parameters}, "service_results": [ROW]} if method else {}
    return [{"utterance": said, "frames": [{"actions": [{"act": act}]}]}, {"frames": [call]}]


@pytest.fixture
def data(tmp_path):
    schema = json.loads((routing.DATA / "library/services/restaurants/schema.json").read_text())
    turns = [
        *exchange("Book Salt Heron in Sheffield tomorrow at 7pm", "INFORM"),
        *exchange("Yes", "AFFIRM", "ReserveRestaurant", **BOOKED),
        *exchange("Fine, try that", "AFFIRM", "ReserveRestaurant", **BOOKED | {"time": "19:30"}),
    ]
    (tmp_path / "schema.json").write_text(json.dumps([schema]))
    (tmp_path / "dialogues.json").write_text(
        json.dumps([{"dialogue_id": "1", "services": ["Restaurants"], "turns": turns}])
    )
    return tmp_path


def test_a_replay_counts_the_call_made_and_the_call_missed(run, data):
    figures = sgd.evaluate(run(data_path=data, parts=("replay",))).figures
    assert (figures[0].value, figures[0].n) == (0.5, 2)
    assert [figure.value for figure in figures[-2:]] == [0, 0]


def test_the_simulated_user_succeeds_and_a_blind_judge_is_not_quoted(run, data):
    report = sgd.evaluate(run(data_path=data, parts=("judged",)))
    assert [f.value for f in report.figures if f.measure == "task success"] == [1, 1, 1]
    assert not any("preferred" in figure.measure for figure in report.figures)
    assert "failed its check" in report.notes[-1]


def test_data_of_another_kind_is_refused(run, data):
    (data / "dialogues.json").write_text('[{"turns": []}]')
    with pytest.raises(InputError, match="SGD dialogues"):
        sgd.evaluate(run(data_path=data, parts=("replay",)))


@pytest.mark.parametrize("module", [routing, reminders, clarifying])
def test_a_sample_of_each_labelled_set_is_mostly_right(run, module):
    figures = [one for one in module.evaluate(run(limit=6, parts=("labelled",))).figures if one.n]
    right = sum(one.n * (1 - one.value if one.target.startswith("<=") else one.value) for one in figures)
    assert sum(one.n for one in figures) == 6 and right >= 4
