from datetime import UTC, datetime, timedelta
from itertools import groupby
from statistics import median

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant import Assistant, KithError
from assistant.core.models import Verdict
from assistant.core.records import Fact, Refinement, Turn
from assistant.persona import arbiter
from assistant.persona.evidence import Verdicts
from assistant.persona.graph import after, contradiction_graph, one_pass
from assistant.persona.nominate import MOST_NOMINEES
from assistant.persona.strategy import decide
from tests.memory import building
from tests.scripted import CONTRADICTS


@pytest.fixture(autouse=True)
def clashes(models):
    models.labels["wordings"].append(("exception", "after lunch"))
    models.nli().clashes += [
        ("Leeds", "Porto"),
        ("Porto", "Ghent"),
        ("Leeds", "Ghent"),
        ("dog", "cat"),
        ("love coffee", "don't drink"),
    ]


def judges(models, choice, margin=9.0):
    """Make the chat model a calibrated one that always chooses so."""
    models.skills.add("judging")
    models.chat().scorer = lambda messages, options: [-margin * (one != arbiter._WORDS[choice]) for one in options]


def ruling_out(percent):
    return Verdicts(CONTRADICTS, Verdict(0.01, 0.99 - percent / 100, percent / 100))


def test_the_heaviest_node_goes_first_with_its_strongest_edge():
    graph = contradiction_graph({("a", "b"): 0.85, ("b", "c"): 0.9, ("d", "e"): 0.99, ("a", "e"): 0.5}, mu=0.8)
    assert list(one_pass(graph)) == [("b", "c"), ("d", "e")]


@given(st.dictionaries(st.tuples(st.sampled_from("abcd"), st.sampled_from("wxyz")), st.floats(0.8, 1)))
def test_when_nothing_is_retired_every_edge_is_judged_once(graph):
    judged, left = [], graph
    while left:
        edges = list(one_pass(left))
        assert len({node for edge in edges for node in edge}) == 2 * len(edges)
        for edge in edges:
            judged.append(edge)
            left = after(left, edge, set())
    assert sorted(judged) == sorted(graph)


def test_a_move_supersedes_with_a_reason_and_undo_is_for_good(kith, tell):
    assert tell("I live in Leeds.", "I moved to Porto.") == ["I moved to Porto."]
    leeds = kith.facts(history=True)[0]
    assert leeds.status == "superseded"
    assert "Porto" in leeds.reason
    assert [refinement.strategy for refinement in kith.why(leeds.id).refinements] == ["resolution"]
    kith.undo()
    assert tell("I moved to Porto.", "I live in Leeds.") == ["I moved to Porto.", "I live in Leeds."]
    with pytest.raises(KithError, match="nothing to undo"):
        kith.undo()


def test_a_chain_of_moves_leaves_the_last(kith, tell):
    assert tell("I live in Leeds.", "I moved to Porto.", "I moved to Ghent.") == ["I moved to Ghent."]
    assert len(kith.why(kith.facts()[0].id).timeline) == 3


def test_a_cat_does_not_retire_a_dog(home, tell):
    assert len(tell("I have a dog.", "I have a cat now.")) == 2
    assert [(r.strategy, r.open) for r in home.store.all(Refinement)] == [("preservation", False)]


def test_a_circumstance_is_disambiguated(home, tell):
    assert len(tell("I love coffee.", "I don't drink coffee after lunch.")) == 2
    assert [refinement.strategy for refinement in home.store.all(Refinement)] == ["disambiguation"]


def test_an_old_statement_that_arrives_late_does_not_displace_a_newer(clock, tell):
    tell("I moved to Porto.")
    assert tell("I moved to Leeds.", at=clock() - timedelta(days=900)) == ["I moved to Porto."]


def test_unrelated_facts_never_retire_each_other_whatever_the_models_say(kith, home, models, tell, monkeypatch):
    monkeypatch.setattr(models.nli(), "_verdict", lambda premise, hypothesis: CONTRADICTS)
    models.labels["facts"] += [("job", "rota"), ("vehicle", "vespa")]
    judges(models, "resolution")
    told = ["My name is Odile.", "I run the rota.", "I'm allergic to sesame.", "I sold my Vespa.", "I moved to Porto."]
    assert tell(*told) == told
    assert kith.beliefs.conflicts() == []
    assert "I moved to Porto." not in tell("I moved to Ghent.")


def test_news_of_one_half_of_a_fact_does_not_take_the_other(kith, models, tell):
    judges(models, "resolution")
    told = ["I live in Leeds and teach the oboe.", "I live in Porto."]
    assert tell(*told) == told
    assert len(kith.beliefs.conflicts()) == 1


def test_a_plan_or_a_mood_ends_nothing_that_lasts(models, tell):
    models.labels["facts"] += [("plan", "will"), ("mood", "tired")]
    judges(models, "resolution")
    told = ["I live in Leeds.", "I will live in Porto.", "I'm too tired to live in Ghent."]
    assert tell(*told, days=0) == told


def test_one_persons_move_is_not_anothers(models, tell):
    models.labels["facts"].append(("home", "Leeds|Porto"))
    assert len(tell("I live in Leeds.", "My sister Ola lives in Porto.")) == 2


def test_between_keeping_and_replacing_there_is_doubt(models):
    old, new = building.fact("a", "I live in Leeds."), building.fact("b", "I live in Porto.")
    decisions = [decide(models, old, new, ruling_out(percent), new.text) for percent in range(99)]
    assert [outcome for outcome, _ in groupby((one.strategy, one.sure) for one in decisions)] == [
        ("preservation", True),
        ("preservation", False),
        ("resolution", True),
    ]


@pytest.mark.parametrize(("keep", "left"), [("older", [0]), ("newer", [1]), ("both", [0, 1])])
def test_doubt_opens_a_conflict_for_the_user(kith, models, tell, monkeypatch, keep, left):
    told = ["I live in Leeds.", "I live in Porto."]
    pair = [building.fact(text, text) for text in told]
    doubts = [n / 100 for n in range(99) if not decide(models, *pair, ruling_out(n), told[1]).sure]
    unsure, plain = Verdict(0.01, 0.99 - median(doubts), median(doubts)), models.nli()._verdict
    monkeypatch.setattr(models.nli(), "_verdict", lambda p, h: unsure if "still" in h else plain(p, h))
    assert tell(*told) == told
    (conflict,) = kith.beliefs.conflicts()
    kith.beliefs.settle(conflict.id, keep)
    assert (tell(), kith.beliefs.conflicts()) == ([told[place] for place in left], [])


@pytest.mark.parametrize(
    ("told", "choice", "left"),
    [
        (("I have a dog.", "I have a cat."), "resolution", 1),
        (("I live in Leeds.", "I moved to Porto."), "preservation", 2),
    ],
)
def test_a_calibrated_model_has_the_say(kith, models, tell, told, choice, left):
    judges(models, choice)
    assert (tell(*told), kith.beliefs.conflicts()) == (list(told[-left:]), [])


def test_a_calibrated_model_that_is_unsure_retires_nothing(kith, models, tell):
    judges(models, "resolution", margin=0.1)
    assert len(tell("I live in Leeds.", "I moved to Porto.")) == 2
    assert len(kith.beliefs.conflicts()) == 1


def test_a_model_that_is_not_calibrated_is_not_asked(models, tell):
    judges(models, "resolution")
    models.skills.clear()
    assert len(tell("I have a dog.", "I have a cat.")) == 2
    assert models.chat().side_prompts == []


@pytest.mark.parametrize("choice", ["resolution", "disambiguation", "preservation"])
def test_a_model_that_always_gives_one_answer_fails_the_trials(models, choice):
    judges(models, choice)
    assert sum(not trial(models) for trial in arbiter.JUDGING.trials) > arbiter.JUDGING.mistakes_allowed


@pytest.mark.parametrize("protect", ["pin", "edit"])
def test_what_the_user_pinned_or_wrote_is_never_retired(kith, tell, protect):
    tell("I live in Leeds.")
    id = kith.facts()[0].id
    kith.beliefs.pin(id) if protect == "pin" else kith.beliefs.edit(id, "I live in north Leeds.")
    assert len(tell("I moved to Porto.")) == 2
    assert len(kith.beliefs.conflicts()) == 1


@pytest.mark.parametrize(
    ("ending", "accepted"),
    [
        (" at breakfast.", True),
        (" at breakfast in bed.", False),
        (" at breakfast with you.", False),
        (" for breakfast.", False),
        (" at breakfast", False),
    ],
    ids=["sound", "invented", "in the asker's person", "no circumstance", "cut short"],
)
def test_a_rewrite_is_kept_only_if_it_passes_its_checks(kith, models, tell, ending, accepted):
    models.chat().completions.append(ending)
    told = ["I love coffee.", "I don't drink coffee after lunch."]
    assert tell("A: What do you have at breakfast?", *told) == [
        f"I love coffee{ending}" if accepted else told[0],
        told[1],
    ]
    assert kith.facts()[0].origin == ("refined" if accepted else "stated")
    if accepted:
        kith.undo()
    assert tell() == told


@pytest.fixture
def on_shifts(models, tell):
    """Say where one lives, and a month later somewhere else, each after the messages given."""

    def say(first, second, news="I live in Porto."):
        models.labels["facts"].append(("home", "Leeds|Porto"))
        models.chat().completions += [" on night shifts."] * 2
        tell(*first, "I live in Leeds.", days=0, at=datetime(2026, 1, 5, tzinfo=UTC))
        return tell(*second, news, days=0)

    return say


SHIFTS = "A: Where do you stay on night shifts?"


@pytest.mark.parametrize(
    ("first", "second", "news", "left"),
    [
        ([], [SHIFTS], "I live in Porto.", ["I live in Leeds.", "I live in Porto on night shifts."]),
        ([SHIFTS], [], "I live in Porto.", ["I live in Leeds on night shifts.", "I live in Porto."]),
        ([], [], "I live in Porto.", ["I live in Porto."]),
        ([SHIFTS], [SHIFTS], "I live in Porto.", ["I live in Porto."]),
        ([], [SHIFTS], "I moved to Porto.", ["I moved to Porto."]),
        ([], ["A: Many stay away on night shifts."], "I live in Porto.", ["I live in Porto."]),
    ],
    ids=["the newer", "the older", "none", "the same for both", "a change announced", "only Kith's remark"],
)
def test_the_dialogue_tells_circumstances_from_a_change(on_shifts, first, second, news, left):
    assert on_shifts(first, second, news) == left


def test_a_calibrated_model_is_shown_the_circumstances(models, on_shifts):
    judges(models, "disambiguation")
    assert on_shifts([], [SHIFTS])[-1] == "I live in Porto on night shifts."
    assert any(f"Second: {SHIFTS[3:]} I live in Porto." in asked[-1].content for asked in models.chat().side_prompts)


def test_the_circumstances_reach_a_reply_and_are_forgotten_with_their_turn(kith, home, models, on_shifts):
    on_shifts([], ["Things differ on night shifts."])
    kith.new_conversation(incognito=True)
    kith.ask("Where do I live?")
    assert "I live in Porto on night shifts." in models.chat().prompts[-1][-1].content
    kith.forget([turn.id for turn in home.store.all(Turn) if "differ" in turn.text])
    assert [fact.text for fact in kith.facts()] == ["I live in Leeds.", "I live in Porto."]
    assert "shifts" not in repr([*home.store.all(Fact), *home.store.all(Refinement)])


def test_a_baseline_in_the_settings_applies_to_a_home_and_spares_a_pinned_fact(home, models, clock, tell):
    tell("I have a dog.", "I have a cat.", jobs=["extract"])
    with Assistant.open(home.folder, settings={"facts.policy": "nli-remove"}, _models=models, _now=clock) as other:
        other.beliefs.pin(next(fact.id for fact in other.facts() if "dog" in fact.text))
        other.run_jobs(only=["refine"])
        assert [fact.text for fact in other.facts()] == ["I have a dog."]


def test_comparisons_are_bounded_however_much_is_known(home, models, clock, tell):
    now = clock()
    known = [f"I live near stop {n}." for n in range(150)] + [f"I moved a box {n} times." for n in range(150)]
    home.store.write(
        Fact(
            id=f"{n}", text=text, speaker="user", said_at=now, learned_at=now, updated_at=now, topic="" if n else "home"
        )
        for n, text in enumerate(["I live in Leeds.", *known])
    )
    assert "I live in Leeds." not in tell("I moved to Porto.")
    assert 0 < len(models.nli().pairs) <= 4 * MOST_NOMINEES
