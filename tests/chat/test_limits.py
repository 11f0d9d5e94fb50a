"""Advice respects the allergies and diets of whoever it is for."""

import re

import pytest

from assistant.core.events import Corrected, Notice, Replied, Token
from tests.scripted import ENTAILS, NEUTRAL

PEANUTS, VEGETARIAN = "I am allergic to peanuts.", "I am vegetarian."
RULED_OUT = {
    "peanuts": "food: peanuts, satay",
    "vegetarian": "food: meat, chicken, bacon, turkey",
    "gluten": "food: gluten, bread",
    "eggs": "food: eggs, omelette",
}


@pytest.fixture(autouse=True)
def _models_that_know_food(models, monkeypatch):
    nli, chat = models.nli(), models.chat()
    by_words = nli._verdict

    def verdict(premise, hypothesis):
        if "free of" in hypothesis:
            return ENTAILS if "-free" in premise else NEUTRAL
        if "food" in hypothesis:
            return NEUTRAL if "visit" in premise else ENTAILS
        if "contains" in hypothesis:
            thing = hypothesis.split()[-1].rstrip("s.")
            return ENTAILS if re.search(rf"(?<!avoid ){thing}(?!-free)", premise) else NEUTRAL
        return ENTAILS if "child" in hypothesis and "kids" in premise else by_words(premise, hypothesis)

    def complete(messages, *_):
        return next((things for word, things in RULED_OUT.items() if word in messages[-1].content), "nothing")

    monkeypatch.setattr(nli, "_verdict", verdict)
    monkeypatch.setattr(chat, "complete", complete)


@pytest.fixture
def limit(believe):
    return lambda text, **whose: believe(text, category="limit", topic="allergy", **whose)


def test_a_limit_is_shown_for_advice_that_shares_no_word_with_it(talk, limit):
    limit(PEANUTS)
    talk("Suggest a snack.")
    assert PEANUTS in talk.message
    assert talk.recalled == [PEANUTS]


@pytest.mark.parametrize(
    "replies", [["Answer: An apple."], ["{echo}\nAn apple."], ["{echo}", "An apple."]], ids=["label", "line", "all"]
)
def test_the_prompts_own_words_are_not_passed_on(talk, limit, replies):
    limit(PEANUTS)
    talk("Suggest a snack.", "Olives.")
    echo = talk.line_with(PEANUTS)
    assert talk("Suggest a snack.", *(reply.format(echo=echo) for reply in replies)) == "An apple."


def test_a_forbidden_suggestion_is_cut_from_a_list(any_models, talk, limit):
    limit(PEANUTS)
    reply = talk("Suggest a snack.", "Try these:\n1. An apple\n2. Peanut butter on toast\n3. Olives")
    assert reply == "Try these:\n1. An apple\n2. Olives"
    assert PEANUTS in talk.of(Corrected)[0].reason
    assert len(talk.chat.prompts) == 1


def test_a_forbidden_dish_is_tried_again_without_it(any_models, talk, limit):
    limit(VEGETARIAN)
    assert talk("What should I cook?", "Roast a chicken.", "Make a lentil dal.") == "Make a lentil dal."
    assert "chicken" in talk.message
    talk("Thanks.")
    assert "Roast" not in talk.prompt


def test_a_model_that_keeps_offering_it_is_overruled(talk, limit):
    limit(VEGETARIAN)
    reply = talk("What should I cook?", "Roast a chicken.", *["Fry some bacon."] * 9)
    assert VEGETARIAN in reply
    assert "bacon" not in reply
    assert "chicken" not in reply


def test_a_limit_holds_before_any_job_has_read_it(talk):
    talk("By the way, I'm vegetarian.")
    talk.kith.new_conversation()
    assert talk("What should I cook?", "Roast a chicken.", "Make a lentil dal.") == "Make a lentil dal."


def test_a_limit_that_has_ended_holds_no_more(talk, limit):
    limit(VEGETARIAN, status="superseded")
    assert talk("What should I cook?", "Roast a chicken.") == "Roast a chicken."


@pytest.mark.parametrize(
    ("request_", "allowed"),
    [
        ("Suggest a lunch.", ["An omelette."]),
        ("Suggest a lunch for Rui.", ["Some satay."]),
        ("Suggest a lunch for my son.", ["Some satay."]),
        ("Suggest a lunch for the kids.", []),
    ],
)
def test_the_limits_are_those_of_whoever_it_is_for(talk, limit, request_, allowed):
    limit(PEANUTS)
    limit("My son Rui is allergic to eggs.", person="rui", person_name="Rui", person_role="son")
    dishes = ["An omelette.", "Some satay."]
    assert [dish for dish in dishes if talk.afresh(request_, dish, "Tomato soup.") == dish] == allowed


@pytest.mark.parametrize(
    ("constraint", "reply"),
    [
        (VEGETARIAN, "Visit Turkey."),
        ("I can't eat gluten.", "Toast some gluten-free bread."),
        (PEANUTS, "Have olives, and avoid peanuts."),
    ],
)
def test_a_word_alone_breaks_no_limit(talk, limit, constraint, reply):
    limit(constraint)
    assert talk("Suggest something for the weekend.", reply) == reply
    assert talk.recalled == [constraint]


def test_a_general_answer_may_name_what_is_forbidden(talk, limit):
    limit(PEANUTS)
    assert talk("Where do peanuts grow?", "Peanuts grow underground.") == "Peanuts grow underground."


def test_a_reply_that_is_stopped_is_still_flagged(kith, limit, models):
    limit(PEANUTS)
    models.chat().replies.append("Peanut butter is good and so is jam.")
    events = []
    for event in kith.chat("What should I spread on my toast?"):
        events.append(event)
        if event == Token(" butter"):
            kith.stop()
    assert [type(event) for event in events[-2:]] == [Notice, Replied]
    assert PEANUTS in events[-2].text
