import gzip
import json
import sys
from contextlib import closing

import pytest

from assistant.core.errors import InputError, ModelError
from assistant.evaluation import msc
from assistant.evaluation.cache import Cache
from assistant.evaluation.msc.memory import Condition, remember_episode
from assistant.evaluation.msc.replies import LIKELIHOOD, score_reply
from assistant.evaluation.multisession import read_episodes
from assistant.evaluation.overlap import Overlap
from assistant.evaluation.run import Run
from tests.scripted import ENTAILS

CONVERSATIONS = [
    [("Leeds is home, and I have a dog.", "I live in Leeds. I have a dog."), ("I play chess.", "I play chess.")],
    [("Porto is home, and I have a cat.", "I live in Porto. I have a cat."), ("Lovely news.", "")],
    [("Guess where I live, and about my pets.", ""), ("In Porto, with a dog and a cat.", "")],
]


def write_sessions(folder, conversations):
    for number, conversation in enumerate(conversations, 1):
        dialog = [
            {"id": f"bot_{place % 2}", "text": text, "persona_text": personas}
            for place, (text, personas) in enumerate(conversation)
        ]
        (folder / f"session_{number}").mkdir(parents=True)
        with gzip.open(folder / f"session_{number}" / "valid.jsonl.gz", "wt") as file:
            file.write(json.dumps({"initial_data_id": "one", "dialog": dialog}) + "\n")
    return folder


@pytest.fixture
def run_with(tmp_path, models):
    models.nli().clashes += [("Leeds", "Porto"), ("a dog", "a cat")]
    with closing(Cache(tmp_path / "cache")) as cache:

        def make(conversations=CONVERSATIONS, **given):
            data = write_sessions(tmp_path / "msc", conversations)
            return Run(name="msc", cache=cache, data_path=data, **({"given_models": models} | given))

        yield make


def remembered(run, condition):
    return remember_episode(run, read_episodes(run.data)[0], condition, [[1], [1]])


@pytest.mark.parametrize(
    ("policy", "left"),
    [
        ("no refinement", {"Leeds", "Porto", "dog", "cat"}),
        ("NLI-remove", set()),
        ("NLI-recent", {"Porto", "cat"}),
        ("Caffeine", {"Porto", "dog", "cat"}),
    ],
)
def test_each_policy_leaves_its_own_personas(run_with, policy, left):
    first, second = remembered(run_with(), Condition(False, policy))
    assert ("B", "I play chess.") in first["recalled"][0]
    assert "Porto" not in str(first["recalled"]), "a conversation's own personas are not known during it"
    assert {word for word in ("Leeds", "Porto", "dog", "cat") if word in str(second["recalled"])} == left


def test_k_limits_the_personas(run_with):
    _, second = remembered(run_with(overrides={"facts.k": 2}), Condition(False))
    assert len(second["recalled"][0]) == 2


def test_the_calls_part_counts_only_the_refine_job_and_writes_no_reply(run_with, models, monkeypatch):
    plain = models.nli()._verdict
    monkeypatch.setattr(
        models.nli(), "_verdict", lambda p, h: ENTAILS if "settled" in h and "leeds" in p else plain(p, h)
    )
    models.commonsense().tails = {"xAttr": ["settled"]}
    models.nli().clashes.append(("chess", "settled"))
    figures = {(f.measure, f.system): f for f in msc.evaluate(run_with(parts=("calls",))).figures}
    calls = [figure for (measure, _), figure in figures.items() if measure == "LLM calls per conversation"]
    assert sum(figure.value * figure.n for figure in calls) == len(models.chat().side_prompts) > 0
    ours, theirs = (figures["LLM calls per conversation", f"GOLD + {name}"].value for name in ("Caffeine", "ALL"))
    assert theirs - ours == figures["pairs refined per conversation", "GOLD + ALL"].value == 1
    assert figures["LLM calls against ALL", "GOLD + Caffeine"].value == ours / theirs
    assert figures["contradictions across conversations", "GOLD"].value == 1
    assert figures["contradictions within a conversation", "GOLD"].value == 0
    assert figures["share of resolution", "GOLD + Caffeine"].value == 0.5
    filtered = figures["share of expansions filtered", "COMET-EXP"]
    assert (filtered.value, filtered.n) == (0.8, 5)


def test_a_calibrated_model_is_counted_once_for_each_pair_that_it_judges(run_with, models):
    models.skills.add("judging")
    _, second = remembered(run_with(), Condition(False, "Caffeine"))
    assert second["calls"] == len(second["pairs"]) == len(models.chat().side_prompts) == 2


def test_replies_are_scored_under_all_eleven_conditions_and_resumed(run_with, models):
    chat = models.chat()
    chat.scorer = lambda messages, options: [-3.0 if "chess" in messages[-1].content else -6.0] * len(options)
    run = run_with(CONVERSATIONS[:2], parts=("replies",))
    report = msc.evaluate(run)
    figures = {(figure.measure, figure.system): figure for figure in report.figures}
    assert len({system for measure, system in figures if measure == "conversation 2: ROUGE-L"}) == 11
    assert figures["BLEU-1", "COMET-EXP + Caffeine"].target == "paper: 22.26"
    assert figures[f"gain in {LIKELIHOOD}", "GOLD, over no memory"].value == 3 / chat.count_tokens(" Lovely news.")
    assert figures[f"gain in {LIKELIHOOD}", "GOLD + Caffeine, over GOLD"].interval == (0, 0)
    asked = len(chat.side_prompts)
    assert msc.evaluate(run) == report
    assert len(chat.side_prompts) == asked


def test_every_reply_of_the_last_conversation_is_scored_once_for_each_memory(run_with, models):
    chat, asked = models.chat(), []

    def score(messages, options, prefix):
        asked.append((messages[-1].content, prefix, *options))
        return [-chat.count_tokens(options[0]) * (3.0 - ("a dog" in asked[-1][0]) + ("Leeds" in asked[-1][0]) / 2)]

    chat.score = score
    run = run_with([*CONVERSATIONS[:2], [*CONVERSATIONS[2], ("Quite so.", "")]], parts=("likelihood",))
    report = msc.evaluate(run)
    retired = {figure.system: figure.value for figure in report.figures if "retired" in figure.measure}
    assert retired == {"GOLD + NLI-remove": 4, "GOLD + Caffeine": 1}
    figures = {figure.system: (figure.value, figure.n) for figure in report.figures if "gain" in figure.measure}
    assert figures["GOLD, over no memory"] == figures["GOLD + Caffeine, over GOLD"] == (0.5, 2)
    assert figures["GOLD + NLI-remove, over GOLD"] == (-0.5, 2)
    assert len(asked) == 8
    assert asked[1][1:] == (f"{asked[0][1]}{asked[0][2]}\nA:", " Quite so."), "the prompt only grows"


def test_the_true_reply_is_scored_but_never_shown(run_with, models):
    dialogue = read_episodes(run_with().data)[0][2]
    models.chat().completions.append(" in Porto, with a dog and a cat.")
    scores = score_reply(models.chat(), Overlap(), dialogue, [("A", "I sing."), ("B", "I row."), ("A", "I ski.")])
    assert scores["BLEU-1"] == pytest.approx(100) == scores["ROUGE-L"]
    prompt = models.chat().side_prompts[0][-1].content
    assert "Porto" not in prompt
    assert "What A said on other days: I sing. I ski." in prompt


def test_a_failed_job_is_not_reported_as_no_contradictions(run_with, models):
    models.nli().error = ModelError("out of memory")
    with pytest.raises(ModelError, match="out of memory"):
        remembered(
            run_with([[("Hi.", "I like plums."), ("Hi.", ""), ("Oh.", "I hate plums.")]] * 3), Condition(False, "ALL")
        )


def test_one_session_is_refused(run_with):
    with pytest.raises(InputError, match="two conversations"):
        msc.evaluate(run_with(CONVERSATIONS[:1], parts=("calls",)))


def test_a_missing_library_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "rouge_score.rouge_scorer", None)
    with pytest.raises(InputError, match=r"install .*\[.*eval"):
        Overlap()


@pytest.mark.real
def test_a_real_model_finds_the_true_reply_likelier_with_the_personas(run_with):
    run = run_with(given_models=None)
    dialogue, chat = read_episodes(run.data)[0][2], run.models.chat()
    known = [("A", "I moved to Porto."), ("A", "I have a dog."), ("A", "I have a cat.")]
    with_them, without = (score_reply(chat, Overlap(), dialogue, personas)[LIKELIHOOD] for personas in (known, []))
    assert without < with_them < 0
