from dataclasses import replace
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant import Assistant, KithError
from assistant.core.records import Fact, Refinement
from assistant.core.settings import Settings
from assistant.persona import arbiter
from assistant.persona.graph import after, contradiction_graph, one_pass
from assistant.persona.nominate import MOST_NOMINEES
from tests.scripted import ENTAILS


@pytest.fixture(autouse=True)
def clashes(models, monkeypatch):
    monkeypatch.setattr(arbiter, "_trusted", {})
    models.nli().clashes += [
        ("Leeds", "Porto"),
        ("Porto", "Ghent"),
        ("Leeds", "Ghent"),
        ("dog", "cat"),
        ("love coffee", "don't drink"),
    ]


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
    tell("I live in Porto.")
    assert tell("I moved to Leeds.", at=clock() - timedelta(days=900)) == ["I live in Porto."]


def test_doubt_opens_a_conflict_for_the_user(kith, tell):
    assert len(tell("I live in Leeds.", "I live in Porto.", days=0)) == 2
    (conflict,) = kith._ledger.conflicts()
    kith._ledger.settle(conflict.id, "older")
    assert (tell(), kith._ledger.conflicts()) == (["I live in Leeds."], [])


def test_a_model_that_passes_the_calibration_settles_the_doubt(kith, models, tell):
    answers = {second: arbiter._WORDS[choice] for _, second, choice in arbiter._CALIBRATION}

    def knows(messages, options):
        right = answers.get(messages[-1].content.partition("Second: ")[2], "changed")
        return [0.0 if option == right else -9.0 for option in options]

    models.chat().scorer = knows
    assert tell("I live in Leeds.", "I live in Porto.", days=0) == ["I live in Porto."]


def test_a_model_that_always_gives_one_answer_has_no_say(kith, models, tell):
    models.chat().scorer = lambda messages, options: [0.0, -9.0, -9.0]
    assert len(tell("I live in Leeds.", "I live in Porto.", days=0)) == 2


@pytest.mark.parametrize("protect", ["pin", "edit"])
def test_what_the_user_pinned_or_wrote_is_never_retired(kith, tell, protect):
    tell("I live in Leeds.")
    id = kith.facts()[0].id
    kith._ledger.pin(id) if protect == "pin" else kith._ledger.edit(id, "I live in north Leeds.")
    assert len(tell("I moved to Porto.")) == 2
    assert len(kith._ledger.conflicts()) == 1


@pytest.mark.parametrize(
    ("rewrite", "accepted"),
    [
        ("I moved to Porto, and I used to live in Leeds.", True),
        ("I moved to Porto, and I used to live in York.", False),
        ("I moved to sunny Porto, and I used to live in Leeds.", False),
        ("I moved to Porto and I live in Leeds.", False),
    ],
)
def test_a_rewrite_is_kept_only_if_it_passes_its_checks(kith, models, tell, monkeypatch, rewrite, accepted):
    nli, plain = models.nli(), models.nli()._verdict
    monkeypatch.setattr(
        nli,
        "_verdict",
        lambda p, h: (
            ENTAILS if p.startswith("in the past") else plain("porto" if "used to" in p and "leeds" in h else p, h)
        ),
    )
    models.chat().completions.append(rewrite)
    assert tell("I live in Leeds.", "I moved to Porto.") == [rewrite if accepted else "I moved to Porto."]
    assert kith.facts()[0].origin == ("refined" if accepted else "stated")
    kith.undo()
    assert tell() == ["I live in Leeds.", "I moved to Porto."]


@pytest.mark.parametrize(
    ("policy", "left"),
    [("nli-remove", []), ("nli-recent", ["I have a cat."]), ("all", ["I have a dog.", "I have a cat."])],
)
def test_the_baseline_policies(home, tell, policy, left):
    tell("I have a dog.", "I have a cat.", jobs=["extract"])
    with Assistant(replace(home, settings=Settings.model_validate({"facts": {"policy": policy}}))) as other:
        other.run_jobs(only=["refine"])
        assert [fact.text for fact in other.facts()] == left


def test_comparisons_are_bounded_however_much_is_known(home, models, clock, tell):
    now = clock()
    known = [f"I live near stop {n}." for n in range(150)] + [f"I moved a box {n} times." for n in range(150)]
    home.store.write(
        Fact(id=f"{n}", text=text, speaker="user", said_at=now, learned_at=now, updated_at=now)
        for n, text in enumerate(["I live in Leeds.", *known])
    )
    assert "I live in Leeds." not in tell("I moved to Porto.")
    assert 0 < len(models.nli().pairs) <= 4 * MOST_NOMINEES
