"""The fine-tuned user, on a tiny GPT-2 with random weights and a made-up ClariQ."""

import csv
import json
import sys
from contextlib import closing
from itertools import chain, product

import pytest
from tokenizers import Tokenizer
from tokenizers.models import WordLevel
from tokenizers.pre_tokenizers import Split
from typer.testing import CliRunner

from assistant.cli.root import app
from assistant.core.errors import InputError
from assistant.evaluation import clariq
from assistant.evaluation.cache import Cache
from assistant.evaluation.clariq.answers import TEMPLATE
from assistant.evaluation.clariq.data import Asked, Need, read_cases, stance
from assistant.evaluation.clariq.lessons import Lesson, is_kept_apart, steps
from assistant.evaluation.clariq.retrieval import KITH
from assistant.evaluation.clariq.user import FINE_TUNED
from assistant.evaluation.report import Report
from assistant.evaluation.run import Run

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

from assistant.evaluation.clariq import training, weights  # noqa: E402
from assistant.evaluation.clariq.network import Network  # noqa: E402
from assistant.evaluation.clariq.writing import write  # noqa: E402

ASPECTS = ("pictures", "food", "prices", "history")
TRAIN, DEV = range(48), range(100, 102)
NEED = Need("F", "about t0", "t0 food")


def row(topic, wanted, offered):
    need = f"t{topic} {wanted}"
    asked = {"question": f"want {offered}", "answer": "yes please" if wanted == offered else "no thanks"}
    return (
        {"topic_id": topic, "facet_id": need, "question2_case": "repeated", "history": [asked], **asked}
        | dict.fromkeys(("initial_request", "query"), f"about t{topic}")
        | dict.fromkeys(("facet", "facet_desc"), need)
        | {f"{key}{depth}": text for key, text in asked.items() for depth in (1, 2, 3)}
    )


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clariq")
    for name, topics, aspects in (
        ("train.tsv", TRAIN, ASPECTS),
        ("dev.tsv", DEV, ASPECTS),
        ("multi_turn_human_generated_data.tsv", range(200, 208), ASPECTS[:2]),
        ("question_cases_answered.csv", TRAIN[:12], ASPECTS[:2]),
    ):
        rows = [row(*one) for one in product(topics, aspects, aspects)]
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0], delimiter="," if name.endswith("csv") else "\t")
            writer.writeheader()
            writer.writerows(rows)
    return folder


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny-gpt2")
    known = ["?", "\n", "yes", "no", "please", "thanks", "want", "about", *ASPECTS]
    tokeniser = Tokenizer(WordLevel({word: number for number, word in enumerate(known)}, "?"))
    tokeniser.pre_tokenizer = Split(" ", "removed")
    tokeniser.save(str(folder / "tokenizer.json"))
    torch.manual_seed(0)
    config = transformers.GPT2Config(vocab_size=len(known), n_embd=32, n_layer=1, n_head=2, initializer_range=0.1)
    transformers.GPT2Model(config).save_pretrained(folder)
    return folder


@pytest.fixture
def evaluate(tmp_path, data, base, models, monkeypatch):
    # Random weights have further to go than GPT-2's.
    monkeypatch.setattr(training, "_RATE", 1e-2)
    monkeypatch.setattr(training, "_NEW_RATE", 5e-2)

    def figures(*parts, cache="cache", **given):
        with closing(Cache(tmp_path / cache)) as kept:
            given = {"data_path": data, "base": str(base), "overrides": {"models.threads": 1}} | given
            report = clariq.evaluate(Run(name="clariq", cache=kept, parts=parts, given_models=models, **given))
        return {(figure.measure, figure.system): (figure.value, figure.n) for figure in report.figures}

    return figures


def test_both_heads_learn_and_the_other_parts_use_the_result(evaluate, data, models):
    found = evaluate("train")
    assert found["topics kept apart: true answer told from a distractor", FINE_TUNED][0] > 0.9
    found = evaluate("single-turn", "poor-questions", "retrieval")
    assert found["single-turn: ROUGE-L", FINE_TUNED] == (100, 32)
    assert found["single-turn: yes or no as people did", TEMPLATE] == (0.75, 32)
    assert found["single-turn: yes or no as people did, gain over the template", FINE_TUNED] == (0.25, 32)
    assert found["all requests: right facet first", f"{KITH.format(FINE_TUNED)}: 3"][1] == 8
    apart = [case for case in read_cases(data, "poor-questions") if is_kept_apart(case.asked.need)]
    assert 0 < found["poor-questions: ROUGE-L", FINE_TUNED][1] == len(apart) < 48
    assert not models.chat().side_prompts


def test_training_reads_no_topic_that_is_tested_and_no_more_than_the_limit(evaluate, monkeypatch):
    taught, losses = [], Network.losses
    monkeypatch.setattr(
        Network,
        "losses",
        lambda self, lessons: taught.extend(lessons * torch.is_grad_enabled()) or losses(self, lessons),
    )
    evaluate("train", limit=100)
    assert len(taught) == 100
    assert not [one for one in taught if is_kept_apart(one.asked.need) or int(one.asked.need.topic) in DEV]
    histories = [bool(one.asked.history) for one in taught]
    assert not any(histories[:80]) and any(histories[80:])
    evaluate("train", limit=100)
    assert len(taught) == 100


def test_an_interrupted_training_ends_with_the_same_weights(evaluate, tmp_path, monkeypatch):
    def interrupt(progress):
        if progress.done == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(training, "_STEPS_BETWEEN_SAVES", 2)
    evaluate("train", limit=60, cache="straight")
    with pytest.raises(KeyboardInterrupt):
        evaluate("train", limit=60, progress=interrupt)
    assert ("single-turn: ROUGE-L", "simulated user") in evaluate("single-turn", limit=1)
    shown = []
    evaluate("train", limit=60, progress=shown.append)
    assert (shown[0].done, shown[-1].done) == (2, shown[-1].total)
    straight, resumed = (weights.load(tmp_path / name / "clariq-user.pt")[0] for name in ("straight", "cache"))
    torch.testing.assert_close(straight.state_dict(), resumed.state_dict())
    assert [path.name for path in (tmp_path / "cache").glob("*.pt")] == ["clariq-user.pt"]


def test_a_distractor_is_on_the_topic_and_is_not_the_answer(data):
    cases = read_cases(data, "train")
    cases = [type(case)(case.asked, f"{case.answer} t{case.asked.need.topic}") for case in cases]
    for lesson in chain(*steps([cases], None, 0)):
        assert stance(lesson.distractor) != stance(lesson.answer)
        assert lesson.distractor.split()[-1] == lesson.answer.split()[-1]


def test_what_is_read_together_comes_out_as_it_does_alone(base):
    network = Network.pretrained(base)
    for head in (network.fitting, network.copying, network.chooser):
        torch.nn.init.normal_(head.weight, std=0.1)
    asked = [
        Asked(NEED, "want food"),
        Asked(NEED, "want prices", (("want food", "yes please"),)),
        Asked(Need("G", "about pictures", "history " * 2000), "want " * 2000, (("food " * 99, "no " * 99),) * 50),
    ]
    lessons = [Lesson(one, "yes please", "no") for one in asked]
    together, alone = network.losses(lessons), [network.losses([lesson]) for lesson in lessons]
    torch.testing.assert_close(together.words, torch.cat([one.words for one in alone]))
    torch.testing.assert_close(together.lead, torch.cat([one.lead for one in alone]))
    assert write(network, asked) == [write(network, [one])[0] for one in asked]


def test_copying_is_learned_for_words_that_no_answer_had(base):
    network = Network.pretrained(base)
    optimiser = torch.optim.Adam(network.copying.parameters(), 0.05)

    def asked(need):
        return Asked(Need("F", "about", need), "want please")

    taught = [Lesson(asked(need), need, "no") for need in ("food prices", "prices food", "food", "prices")]
    for _ in range(150):
        network.losses(taught).total().backward()
        optimiser.step()
        network.zero_grad()
    unseen = ["history pictures", "pictures history", "history"]
    assert write(network, [asked(need) for need in unseen]) == unseen


@pytest.mark.parametrize(("each_side", "opening"), [(2.0, "no"), (-1.0, "please")])
def test_a_side_is_taken_unless_the_question_is_open(base, monkeypatch, each_side, opening):
    network = Network.pretrained(base)
    logits = torch.zeros(network.gpt.config.vocab_size)
    logits[network.reader.tokens("yes no please")] = torch.tensor([each_side - 0.1, each_side, 2.5])
    monkeypatch.setattr(network, "logits", lambda *_, **__: logits.clone()[None])
    assert write(network, [Asked(NEED, "want prices")])[0].split()[0] == opening


def test_a_wrong_base_and_damaged_weights_are_explained(evaluate, tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "bert"}), encoding="utf-8")
    with pytest.raises(InputError, match="not a GPT-2"):
        evaluate("train", base=str(tmp_path))
    (tmp_path / "cache" / "clariq-user.pt").write_bytes(b"half a file")
    with pytest.raises(InputError, match=r"clariq-user\.pt is damaged"):
        evaluate("single-turn")


def test_without_torch_the_extra_is_named(evaluate, monkeypatch):
    monkeypatch.delitem(sys.modules, training.__name__)
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match=r"needs torch.*convert"):
        evaluate("train")


def test_training_has_to_be_asked_for_by_name(tmp_path, monkeypatch):
    runs = []
    monkeypatch.setattr(clariq, "evaluate", lambda run: runs.append(run) or Report([]))
    for part in ("all", "train"):
        result = CliRunner().invoke(app, ["eval", "clariq", "--part", part, "--base", "mine", "--cache", str(tmp_path)])
        assert result.exit_code == 0, result.output
    assert ["train" in run.parts for run in runs] == [False, True]
    assert runs[1].base == "mine"
