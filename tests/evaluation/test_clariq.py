import gzip
from contextlib import closing

import pytest

from assistant.core.errors import InputError
from assistant.core.models import Verdict
from assistant.evaluation import clariq
from assistant.evaluation.cache import Cache
from assistant.evaluation.clariq.answers import PEOPLE, TEMPLATE
from assistant.evaluation.clariq.data import Asked, Need
from assistant.evaluation.clariq.prompted import Prompted
from assistant.evaluation.clariq.retrieval import KITH, NONE, TERSE
from assistant.evaluation.run import Run

USER = Prompted.name
REQUEST = "Information about otters"
NEED = Need("F1", REQUEST, "Find pictures of otters.")
NEEDS = [NEED.text, "What do otters eat?", "Where do otters sleep?"]
HEADER = (
    "topic_id\tinitial_request\ttopic_desc\tclarification_need\tfacet_id\tfacet_desc\tquestion_id\tquestion\tanswer\n"
)
FILES = {
    "dev.tsv": HEADER
    + "".join(
        f"1\t{REQUEST}\tOtters\t2\tF{n}\t{need}\tQ2\tdo you want pictures\t{answer}\n"
        for n, (need, answer) in enumerate(zip(NEEDS, ("yes", "no what they eat", "no where they sleep"), strict=True))
    )
    + f"1\t{REQUEST}\tOtters\t2\tF0\t{NEED.text}\tQ1\t\t\n",
    "multi_turn_human_generated_data.tsv": (
        "\tUnnamed: 0\ttopic_id\tfacet_id\tfacet\tinitial_request"
        "\tquestion1\tanswer1\tquestion2\tanswer2\tquestion3\tanswer3\n"
        f"0\t0\t1\tF1\t{NEED.text}\t{REQUEST}\tdo you want a zoo\tno thanks\tdo you want pictures\tYes.\t\t\n"
    ),
    "question_cases_answered.csv": (
        "topic_id,query,facet_id,facet_desc,question,question2_case,answer,history,distractor\n"
        f"1,{REQUEST},F1,{NEED.text},do you want a zoo,repeated,No,"
        "\"[{'question': 'do you want a zoo', 'answer': 'yes'}]\",x\n"
        f"1,{REQUEST},F1,{NEED.text},do you need a loan,off_topic,I don't know,"
        "\"[{'question': 'do you want a zoo', 'answer': 'no'}]\",x\n"
    ),
}


@pytest.fixture
def data(tmp_path):
    (folder := tmp_path / "data").mkdir()
    for name, text in FILES.items():
        (folder / f"{name}.gz").write_bytes(gzip.compress(text.encode()))
    return folder


@pytest.fixture
def evaluate(tmp_path, models):
    def figures(data, *parts):
        with closing(Cache(tmp_path / "cache")) as cache:
            report = clariq.evaluate(Run(name="clariq", cache=cache, data_path=data, parts=parts, given_models=models))
        return {(figure.measure, figure.system): (figure.value, figure.n) for figure in report.figures}

    return figures


def prompted(models, seed=0):
    return Prompted(Run(name="clariq", cache=None, seed=seed, given_models=models))


def answer(models, question, *history, seed=0):
    return prompted(models, seed).answers([Asked(NEED, question, history)])[0]


def test_the_chat_models_words_are_used_when_they_keep_to_the_need(models):
    models.chat().completions.append(" want some pictures. And a pony.")
    assert answer(models, "do you want to buy otters", ("which kind", "sea otters")) == "No, I want some pictures."
    assert "sea otters" in [message.content for message in models.chat().side_prompts[0]]


@pytest.mark.parametrize("draft", [" want a cheap red pony", " don't want pictures", " want to buy pictures", ""])
def test_a_draft_that_strays_is_replaced_by_the_need(models, draft):
    models.chat().completions.extend([draft, draft])
    assert answer(models, "do you want to buy otters") == "No, I am looking for pictures of otters."


def test_nli_hears_a_yes_in_other_words(models, monkeypatch):
    user, asked = prompted(models), Asked(NEED, "do you want photos")
    assert user.yes_or_no(asked) == "No."
    monkeypatch.setattr(models.nli(), "judge", lambda _: [Verdict(0.9, 0.1, 0)])
    assert user.yes_or_no(asked) == "Yes."


def test_a_repeated_question_gets_the_same_answer_and_an_off_topic_one_the_subject(models):
    assert answer(models, "Are you looking for a zoo?", ("do you want a zoo", "not today")) == "not today"
    models.chat().completions.extend([" want pictures.", " want otter pictures."])
    assert answer(models, "do you need a loan") == "No, I want otter pictures."


def test_sampling_follows_the_seed(models, monkeypatch):
    seen = []
    monkeypatch.setattr(models.chat(), "complete", lambda _, sampling, __: seen.append(sampling) or " want pictures")
    for seed in (0, 0, 1):
        answer(models, "which kind", seed=seed)
    assert seen[0] == seen[1] != seen[2]
    assert seen[0].temperature > 0


def test_answers_are_scored_in_each_layout_and_a_second_run_resumes(evaluate, data, models):
    found = evaluate(data, "single-turn", "multi-turn", "poor-questions")
    assert found["single-turn: yes or no as people did", USER] == (1, 3)
    assert found["single-turn: yes or no as people did", TEMPLATE] == (pytest.approx(2 / 3), 3)
    assert found["single-turn: yes or no as people did, gain over the template", USER] == (pytest.approx(1 / 3), 3)
    assert found["multi-turn: yes or no as people did", USER] == (1, 2)
    for measure in ("repeated question: the same yes or no", "off-topic question: corrected"):
        assert (found[measure, USER], found[measure, PEOPLE]) == ((1, 1), (0, 1))
    models.chat().side_prompts.clear()
    assert evaluate(data, "single-turn", "multi-turn", "poor-questions") == found
    assert not models.chat().side_prompts


def test_kiths_questions_find_the_facet(evaluate, data):
    found = evaluate(data / "dev.tsv.gz", "retrieval")
    first = {system: value for (measure, system), (value, _) in found.items() if measure.endswith("right facet first")}
    assert found["requests that get a question", "Kith"] == (1, 3)
    assert found["needs that get one when stated in full", "Kith"] == (0, 3)
    terse, full = TERSE.format(USER), KITH.format(USER)
    assert [first[NONE], first[f"{terse}: 1"], first[f"{terse}: 2"]] == pytest.approx([1 / 3, 2 / 3, 1])
    assert first[f"{full}: 1"] == 1


@pytest.mark.parametrize(
    ("text", "parts", "message"),
    [
        ("a\tb\n1\t2\n", ["single-turn"], "lacks 'facet_id'"),
        (HEADER, ["retrieval"], "no answered question"),
        (HEADER + "1\tcut short\n", ["retrieval"], "can't be read"),
        (FILES["question_cases_answered.csv"].replace("[{", "[[{"), ["poor-questions"], "can't be read"),
        (FILES["dev.tsv"], ["retrieval", "multi-turn"], "ClariQ's folder"),
        (FILES["dev.tsv"], ["train"], "ClariQ's folder"),
    ],
)
def test_a_wrong_file_is_explained(evaluate, tmp_path, text, parts, message):
    (path := tmp_path / "file.tsv").write_text(text)
    with pytest.raises(InputError, match=message):
        evaluate(path, *parts)


@pytest.mark.real
def test_the_real_models_answer_for_the_need(real_kith):
    models = real_kith._home.models
    assert prompted(models).yes_or_no(Asked(NEED, "would you like to see photos of otters")) == "Yes."
    said = answer(models, "do you want to adopt an otter")
    assert said.startswith("No, I")
    assert "picture" in said
