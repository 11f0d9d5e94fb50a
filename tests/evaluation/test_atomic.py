import json
from contextlib import closing

import pytest

from assistant.core.errors import InputError
from assistant.evaluation import atomic
from assistant.evaluation.cache import Cache
from assistant.evaluation.run import Run

ROWS = [
    {"head": "PersonX naps", "relation": "xAttr", "tails": ["none", "Sleepy."], "generations": ["none", "sleepy"]},
    {"head": "PersonX jogs", "relation": "xAttr", "tails": ["fit"], "generations": ["fit", "fast"]},
    {"head": "PersonX eats ___", "relation": "xAttr", "tails": ["hungry"], "generations": ["hungry"]},
    {"head": "PersonX sits", "relation": "oWant", "tails": ["none"], "generations": ["none"]},
    {"head": "bread", "relation": "AtLocation", "tails": ["bakery"], "generations": ["shop"]},
]


@pytest.fixture
def evaluate(tmp_path, models):
    models.commonsense().tails = {"xAttr": ["none", "sleepy"]}

    def figures(name, text):
        (data := tmp_path / "data").mkdir()
        (data / name).write_text(text)
        with closing(Cache(tmp_path / "cache")) as cache:
            report = atomic.evaluate(Run(name="atomic", cache=cache, data_path=data, given_models=models))
        return {figure.system: (figure.value, figure.n) for figure in report.figures if figure.measure == "ROUGE-L"}

    return figures


def test_the_expander_is_scored_beside_the_published_outputs_and_a_blind_baseline(evaluate, models):
    found = evaluate("generations.jsonl", "\n".join(map(json.dumps, ROWS)))
    assert found == {"Kith, with COMET": (50, 2), atomic.COMET: (100, 2), atomic.COMMONEST: (0, 2)}
    assert models.commonsense().heads == ["PersonX naps", "PersonX jogs"]


def test_atomics_own_file_and_the_chat_model_in_comets_place(evaluate, models):
    del models.installed["commonsense"]
    models.chat().completions.append("PersonX is seen as tired.")
    found = evaluate("test.tsv", "PersonX naps\txAttr\tlazy\nPersonX naps\txAttr\ttired\n")
    assert found == {"Kith, with the chat model": (100, 1), atomic.COMMONEST: (0, 1)}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.jsonl", '{"head": "PersonX naps"}', "lacks 'relation'"),
        ("a.jsonl", json.dumps(ROWS[-1]), "has no tails"),
        ("test.tsv", "one column", "can't be read as ATOMIC"),
        ("notes.txt", "", "holds no test.tsv"),
    ],
)
def test_bad_data_is_named(evaluate, name, text, message):
    with pytest.raises(InputError, match=message):
        evaluate(name, text)
