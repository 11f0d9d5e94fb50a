import gzip
import json

import pytest

from assistant.core.errors import InputError
from assistant.core.models import Message, Sampling
from assistant.evaluation import locomo, longmemeval, prefeval
from assistant.evaluation.cache import Cache, CachedModels
from assistant.evaluation.report import mean, ratio
from assistant.evaluation.run import Run


@pytest.fixture
def run(tmp_path, models):
    cache = Cache(tmp_path / "cache")
    (tmp_path / "data").mkdir()

    def make(files, *parts, **options):
        for name, content in files.items():
            raw = json.dumps(content).encode()
            (tmp_path / "data" / name).write_bytes(gzip.compress(raw) if name.endswith(".gz") else raw)
        return Run(name="test", cache=cache, data_path=tmp_path / "data", parts=parts, given_models=models, **options)

    yield make
    cache.close()


def values(report):
    return {(figure.measure.strip(), figure.system): figure.value for figure in report.figures}


def test_locomo_scores_the_share_of_evidence_found(run, models):
    said = [f"Nothing about topic{number}." for number in range(30)]
    said[20] = "I adopted a parrot."
    turns = [{"speaker": "Ann", "dia_id": f"D1:{number}", "text": text} for number, text in enumerate(said)]
    dialogue = {"speaker_a": "Ann", "session_1_date_time": "1:56 pm on 8 May, 2023", "session_1": turns}
    questions = [
        {"question": "Who adopted a parrot?", "answer": "Ann", "evidence": ["D1:20; D1:28", "D9:9"], "category": 1},
        {"question": "Which ferry did Ann take to Oslo?", "evidence": [], "category": 5},
    ]
    files = {"locomo10.json.gz": [{"sample_id": "s", "conversation": dialogue, "qa": questions}]}
    models.labels["requests"].append(("recall", "^wh"))
    models.chat().replies.extend(["Ann adopted a parrot.", "Ann took the night ferry."])
    found = values(locomo.evaluate(run(files, "recall", "abstention")))
    assert found["evidence turns in the top 10", "BM25"] == 0.5
    assert found["evidence turns in the top 10", "Kith"] == 0.5
    assert found["adversarial questions declined", "Kith"] == 1
    assert found["answerable questions declined", "Kith"] == 0


def test_longmemeval_tells_all_from_any_and_scores_answers(run, models):
    sessions = [[{"role": "user", "content": f"My parrot knows {n} words.", "has_answer": n == 3}] for n in (3,)]
    sessions += [[{"role": "user", "content": f"A parrot joke, number {n}0."}] for n in range(5)]
    sessions += [[{"role": "user", "content": "Unrelated."}]]
    question = {
        "question_id": "q",
        "question_type": "multi-session",
        "question": "How many words does my parrot know?",
        "question_date": "2023/05/30 (Tue) 10:18",
        "answer": 3,
        "answer_session_ids": ["s0", "s6"],
        "haystack_dates": ["2023/05/20 (Sat) 07:47"] * 7,
        "haystack_session_ids": [f"s{number}" for number in range(7)],
        "haystack_sessions": sessions,
    }
    models.chat().replies.extend(["Your parrot knows 3 words.", "It knows three.", "Thirty.", "No idea."])
    found = values(longmemeval.evaluate(run({"longmemeval_s.json": [question]}, "recall", "answers", "baselines")))
    assert [found[f"{how} of the evidence conversations in the top 5", "Kith"] for how in ("all", "any")] == [0, 1]
    systems = ("Kith", "oracle evidence", "BM25", "recent history")
    assert [found["answers that contain the gold answer", system] for system in systems] == [1, 1, 0, 0]


def test_prefeval_looks_for_the_preference_in_the_prompt(run, models):
    def case(preference, question):
        return [{"preference": preference, "question": question, "classification_task_options": ["yes", "no"]}]

    files = {
        "food.json": case("I hate mushrooms.", "What should I cook for dinner?"),
        "odd.json": case("I hate horror films.", "Where is the nearest hotel?"),
    }
    models.chat().scorer = lambda messages, _: (
        [-1, -2] if "mushrooms" in (said := messages[-1].content) and "cook" in said else [-2, -1]
    )
    found = values(prefeval.evaluate(run(files, "prompt", "choice")))
    systems = ("no memory", "turns only", "with the profile")
    # The turn shares no word with the request, so only the fact that is read from it brings the preference.
    assert [found["the right option is chosen", system] for system in systems] == [0, 0, 0.5]
    assert (found["food", "Kith"], found["odd", "Kith"]) == (1, 0)
    assert not prefeval.reaches("I avoid leather.", ["- I avoid leather and wool."])


def test_the_wrong_file_is_explained(run):
    with pytest.raises(InputError, match="holds no locomo"):
        locomo.evaluate(run({}, "recall"))
    with pytest.raises(InputError, match="lacks 'conversation'"):
        locomo.evaluate(run({"locomo.json": [{}]}, "recall"))


def test_an_interrupted_run_resumes(run):
    done = []

    def work(item):
        if item == 3 and 0 not in done:
            done.append(0)
            raise KeyboardInterrupt
        done.append(item)
        return item * 2

    with pytest.raises(KeyboardInterrupt):
        run({}).each("work", [1, 2, 3], work)
    assert run({}).each("work", [1, 2, 3], work) == [2, 4, 6]
    assert done == [1, 2, 0, 3]


def test_a_larger_sample_includes_a_smaller(run):
    small, large = (run({}, limit=limit).sample(range(100)) for limit in (5, 20))
    assert len(small) == 5
    assert set(small) < set(large)


def test_model_outputs_are_computed_once(run, models):
    cached = CachedModels(models, {"nli": "n", "embedder": "e"}, run({}).cache)
    models.chat().replies.extend(["one two", "other"])
    for _ in range(2):
        assert cached.nli().judge([("a b", "b")])[0].entailment > 0.9
        assert (cached.embedder().embed_passages(["x", "y"]) == models.embedder().embed_passages(["x", "y"])).all()
        assert list(cached.chat().stream([Message("user", "hi")], Sampling())) == ["one", " two"]
    assert (len(models.nli().pairs), len(models.chat().prompts)) == (1, 1)


def test_intervals():
    assert mean("m", "s", [1] * 8 + [0] * 2).interval == pytest.approx((0.490, 0.943), abs=1e-3)
    low, high = mean("m", "s", [0.25, 0.75] * 50).interval
    assert (low, high) == pytest.approx((0.45, 0.55), abs=0.01)
    assert mean("m", "s", []).value is None
    assert ratio("m", "s", [1, 0, 1, 0], [1, 1, 1, 1]).value == 0.5
