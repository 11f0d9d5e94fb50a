"""`kith eval refinement` and `disambiguation`, their baselines and their intervals, on tiny sets made here."""

import json
from contextlib import closing

import pytest

from assistant.evaluation import disambiguation, refinement
from assistant.evaluation.cache import Cache
from assistant.evaluation.memory import messages
from assistant.evaluation.probes import watched_turn
from assistant.evaluation.report import clustered
from assistant.evaluation.run import Run

TOLD = ["I live in Leeds.", "I have a dog.", "I have a cat.", "I moved to Porto."]
LIFE = [
    *({"days_ago": 90 - 10 * number, "say": text} for number, text in enumerate(TOLD)),
    {"kind": "update", "ask": "Where do I live?", "want": ["porto"]},
    {"kind": "lookup", "ask": "What barks at me?", "want": ["dog"]},
    {"kind": "lookup", "ask": "What do I drive?", "want": ["never read"]},
]
CHATS = [
    {"kind": "change", "steps": [TOLD[0], "/jobs", TOLD[3], "/jobs"], "facts": ["porto"], "no_facts": ["leeds"]},
    {"kind": "change", "steps": [TOLD[1], "/jobs", TOLD[2], "/jobs"], "facts": ["dog", "cat"]},
    {"kind": "learn", "steps": ["I row."], "facts": ["zebras"]},
]


def write(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture
def run(tmp_path, models):
    models.nli().clashes += [("Leeds", "Porto"), ("a dog", "a cat")]
    with closing(Cache(tmp_path / "cache")) as cache:
        yield lambda **given: Run(name="test", cache=cache, given_models=models, **given)


def test_each_policy_is_marked_by_its_replies_and_by_what_it_loses(run, tmp_path, models):
    def stream(messages, sampling):
        yield "You moved to Porto." if "No longer true" in messages[-1].content else "You live in Leeds."

    models.chat().stream = stream
    write(tmp_path / "life" / "one.jsonl", LIFE)
    write(tmp_path / "chats" / "one.jsonl", CHATS)
    figures = refinement.evaluate(run(data_path=tmp_path)).figures

    def values(measure):
        return [figure.value for figure in figures if figure.measure == measure]

    # No refinement, NLI-remove, NLI-recent and Caffeine.
    assert values("lives: replies with the current value") == [0, 0, 1, 1]
    assert values("lives: true facts lost") == [0, 1, 0.5, 0]
    assert values("changes: right beliefs afterwards") == [0.5, 0, 0.5, 1]
    assert values("changes: true facts lost") == [0, 1, 1 / 3, 0]
    assert values("changes: difference in true facts lost") == [0, -1, -1 / 3]


@pytest.mark.parametrize(
    ("policy", "answer", "left"),
    [
        ("nli-remove", "both", []),
        ("nli-recent", "both", TOLD[2:3]),
        ("all", "both", TOLD[1:3]),
        ("all", "changed", TOLD[2:3]),
    ],
)
def test_the_setting_puts_any_evaluation_under_a_baseline(run, models, policy, answer, left):
    models.chat().scorer = lambda _, options: [-9.0 * (option != answer) for option in options]
    with run(overrides={"facts.policy": policy}).kith(messages(TOLD[1:3])) as kith:
        kith.run_jobs(only=["extract", "refine"])
        assert [fact.text for fact in kith.facts()] == left


def test_situations_and_changes_are_marked_apart(run, tmp_path, models):
    models.labels["facts"].append(("home", "Leeds|Porto"))
    models.chat().completions.append(" on night shifts.")
    situation = {
        "kind": "situation",
        "keep": ["leeds", "porto"],
        "context": "shifts",
        "ask": "Where?",
        "want": ["porto"],
    }
    cases = [
        situation | {"say": [TOLD[0], "A: And on night shifts?", "I live in Porto."]},
        situation | {"say": [TOLD[0], "I live in Porto."]},
        {"kind": "change", "say": [TOLD[0], TOLD[3]], "gone": "leeds"},
    ]
    figures = disambiguation.evaluate(run(data_path=write(tmp_path / "own.jsonl", cases))).figures
    assert [figure.value for figure in figures] == [0.5, 0.5, 0.5, 0, 1, 0]


def test_a_silent_turn_is_a_real_one_without_the_models_reply(run, models):
    with run().kith(silent=True) as kith:
        assert watched_turn(kith, "remind me to stir at 5pm").dialogue == "reminders"
        assert watched_turn(kith, "my password is hunter2").say is None
        assert "hunter2" not in repr(kith._thread.turns)
    assert models.chat().prompts == []


def test_values_that_move_together_count_as_one():
    alone = clustered("", "", [[value] for value in (1, 2, 3, 6)])
    assert alone.interval == pytest.approx((3 - 3.437, 3 + 3.437), abs=0.001)
    assert clustered("", "", [[value] * 50 for value in (1, 2, 3, 6)]).interval == pytest.approx(alone.interval)
    assert clustered("", "", [[0], [1]] * 8).interval == pytest.approx((0.225, 0.775), abs=0.001)


def test_a_share_that_all_groups_agree_on_is_still_uncertain_and_one_group_has_no_interval():
    assert clustered("", "", [[0] * 5, [0] * 5], share=True).interval == pytest.approx((0, 0.278), abs=0.001)
    assert [(one.value, one.interval) for one in (clustered("", "", [[1, 2], []]), clustered("", "", []))] == [
        (1.5, None),
        (None, None),
    ]
