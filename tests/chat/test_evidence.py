"""What is put in front of the model for a message."""

from dataclasses import replace
from datetime import timedelta

import pytest

from assistant.core.events import Recalled
from assistant.core.records import Refinement
from assistant.dialogue.move import Move


@pytest.fixture
def moved(home, told, believe):
    """Two homes, the second told in words that a question about living somewhere does not match."""
    old, new = told("I live in Leeds.", 200), told("Big news, got the keys to a flat in Porto!", 20)
    leeds = believe("I live in Leeds.", sources=(old.id,), said_at=old.said_at, status="superseded")
    porto = believe("I have a flat in Porto.", sources=(new.id,), said_at=new.said_at)
    decision = {"strategy": "resolution", "inputs": (leeds.id, porto.id), "retired": (leeds.id,), "rationale": "Moved."}
    home.store.write([Refinement(id="r", made_at=home.now(), updated_at=home.now(), **decision)])


@pytest.mark.parametrize("kind", ["recall", "general", "advice", "remark"])
def test_recall_runs_whatever_a_message_is_taken_for(talk, told, models, kind):
    told("The tandem has a bent derailleur.", 9)
    models.labels["requests"].append((kind, "^tandem derailleur$"))
    talk("tandem derailleur")
    assert talk.recalled == ["The tandem has a bent derailleur."]
    assert talk.message.index("bent") < talk.message.index("tandem derailleur")


def test_a_question_needs_no_capitals_or_question_mark(any_models, talk, told):
    told("my cats are called Miso and Tofu", 40)
    assert talk("what are my cats called", "Your cats are called Miso and Tofu.").endswith("Miso and Tofu.")
    assert "Miso and Tofu" in talk.message


def test_a_general_question_with_nothing_relevant_reaches_the_model_bare(talk, told, believe):
    told("The tandem has a bent derailleur.", 9)
    believe("I am allergic to peanuts.", category="limit", topic="allergy")
    talk("How far away is the Moon?")
    assert (talk.message, talk.of(Recalled)) == ("How far away is the Moon?", [Recalled(())])


def test_excerpts_come_in_order_of_time_each_with_its_age(talk, told):
    for fruit, days_ago in (("medlar", 21), ("quince", 1), ("damson", 800)):
        told(f"I planted a {fruit} tree.", days_ago)
    talk("which tree have i planted")
    assert talk.message.index("damson") < talk.message.index("medlar") < talk.message.index("quince")
    for fruit, age in (("damson", "2 years ago"), ("medlar", "3 weeks ago"), ("quince", "yesterday")):
        assert age in talk.line_with(fruit)


@pytest.mark.parametrize("question", ["when did i get the greyhound", "what did i say about turning five"])
def test_a_message_of_a_burst_brings_its_neighbour(talk, tell, home, question):
    tell("we adopted a greyhound", ("assistant", "Lovely."), "he's turning five btw", at=home.now() - timedelta(days=9))
    talk(question)
    assert any("greyhound" in line and "turning five btw" in line for line in talk.message.splitlines())
    assert "Lovely" not in talk.message


def test_messages_that_are_weeks_apart_are_no_burst(talk, told):
    told("we adopted a greyhound", 40)
    told("he's turning five btw", 9)
    talk("what did i say about turning five")
    assert "greyhound" not in talk.line_with("btw")


def test_the_newer_value_comes_with_the_older(any_models, talk, moved):
    talk("where do i live")
    assert talk.message.index("Leeds") < talk.message.index("Porto")


def test_the_older_value_comes_when_it_is_asked_for(talk, moved):
    assert talk("Where did I live before the Porto flat?", "Leeds.") == "Leeds."
    assert "Leeds" in talk.message


def test_words_whose_fact_was_withdrawn_are_not_shown(talk, told, believe):
    turn = told("I drive a Vespa. I keep bees.", 9)
    believe("I drive a Vespa.", sources=(turn.id,), status="retracted")
    believe("I keep bees.", sources=(turn.id,))
    talk("what do i drive and keep")
    assert "bees" in talk.message
    assert "Vespa" not in talk.prompt


def test_a_request_for_several_things_gets_them_all(talk, told, models):
    towns = ["Ghent", "Turin", "Split", "Bergen", "Cadiz", "Graz"]
    for number, town in enumerate(towns, 1):
        told(f"I visited {town}.", 10 * number)
    models.labels["requests"].append(("several", "^list"))
    talk("list the towns i visited")
    assert [town for town in towns if town not in talk.message] == []


def test_an_earlier_question_is_no_evidence(talk, told):
    told("what is my dog called", 9)
    told("My dog is called Biscuit.", 30)
    talk("what is my dog called")
    assert talk.recalled == ["My dog is called Biscuit."]


def test_an_old_reply_is_shown_only_when_it_is_asked_for(talk, tell):
    tell(("assistant", "Hotel Astoria is a hotel that I recommend."))
    talk.afresh("Which hotel did I book?")
    assert "Astoria" not in talk.message
    talk.afresh("Which hotel did you recommend?")
    assert "Astoria" in talk.message


def test_another_speakers_words_bear_their_name(talk, tell):
    tell("I ran the harbour marathon.", speaker="Ines")
    talk("Who ran the harbour marathon?")
    assert "Ines" in talk.line_with("I ran")


def test_a_follow_up_uses_the_dialogue(talk, told, models):
    models.labels["requests"].append(("recall", "^tell me|^and her"))
    told("Ana has a brother who flies planes.", 30)
    told("Jo has a brother who bakes.", 9)
    talk("Tell me about Ana.", "Ana has a brother.")
    talk("and her brother?", "He flies planes.")
    assert next(text for text in talk.recalled if "brother" in text).startswith("Ana")


def test_a_clarified_request_is_what_is_answered(talk, believe, monkeypatch):
    believe("My brother Sam is a chef.")
    clarified = Move(query="What does Sam do? I mean my brother Sam.")
    monkeypatch.setattr(talk.kith._selector, "choose", lambda *_: clarified)
    talk("my brother", "He is a chef.")
    assert "chef" in talk.message
    assert clarified.query in talk.message


def test_a_guess_never_answers_a_question(talk, believe):
    believe("I want a kayak.", origin="inferred")
    assert "kayak" not in talk("What do I want?", "You want a kayak.")
    assert "kayak" not in talk.prompt


def test_a_document_is_named_and_its_i_is_not_the_user(talk, tell):
    tell("I am allergic to eggs. The wifi network is heron42.", role="document", speaker="flat.md")
    reply = talk("What is the wifi network?", "It is heron42.")
    assert reply.startswith("It is heron42.")
    assert "flat.md" in reply
    assert "flat.md" in talk.line_with("heron42")
    assert talk("What is the wifi network?", "flat.md says heron42.") == "flat.md says heron42."
    talk.chat.completions.append("food: eggs")
    assert talk.afresh("Suggest a breakfast.", "Porridge with eggs.").startswith("Porridge with eggs.")


def test_recalled_material_keeps_to_the_users_budget(talk, told):
    for number, food in enumerate(("onions", "garlic", "mushrooms", "fish", "cheese", "rice"), 1):
        told(f"I hate {food} in my dinner.", 5 * number)
    talk.afresh("what do i hate in my dinner")
    unlimited = len(talk.recalled)
    talk.reopen({"chat.recall_tokens": 45})
    talk.afresh("what do i hate in my dinner")
    assert 0 < talk.message.count("I hate") == len(talk.recalled) < unlimited
    assert talk.chat.count_tokens(talk.message.rpartition("\n")[0]) <= 45
    talk.reopen({"chat.recall_tokens": 0})
    talk.afresh("what do i hate in my dinner")
    assert (talk.message, talk.recalled) == ("what do i hate in my dinner", [])


def test_careful_mode_searches_with_the_words_that_the_model_plans(talk, told, models):
    models.installed = {"chat": models.chat()}
    told("The Prado gallery was superb.", 9)
    talk.afresh("which museum did i like")
    assert "Prado" not in talk.message
    talk.reopen({"chat.careful": True})
    talk.chat.completions.append("gallery")
    talk.afresh("which museum did i like")
    assert "Prado" in talk.message


def test_a_limit_that_lapses_leaves_the_prompt_before_any_job(talk, believe, home, clock):
    fact = believe("I am on a gluten-free diet.", category="limit", topic="diet")
    home.store.write([replace(fact, expires_at=home.now() + timedelta(days=2))])
    talk.afresh("Suggest a dinner.")
    assert talk.recalled == [fact.text]
    clock.advance(days=3)
    talk.afresh("Suggest a lunch.")
    assert "gluten" not in talk.prompt
