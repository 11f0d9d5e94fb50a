"""A claim about the user stands only if the evidence bears it out."""

import pytest

from assistant.chat.verify import NOT_TOLD
from assistant.core.events import Corrected, Recalled
from assistant.core.models import Labels


@pytest.mark.parametrize(
    ("question", "invention"),
    [("what is my blood type", "Your blood type is Rhesus negative."), ("Where do I live?", "You live in Oslo.")],
)
def test_an_invented_answer_is_declined_and_nothing_unrelated_is_quoted(any_models, talk, told, question, invention):
    told("My dog is called Biscuit.", 30)
    told("My favourite food is ramen.", 9)
    assert talk(question, invention) == NOT_TOLD
    assert [event.text for event in talk.of(Corrected)] == [NOT_TOLD]
    assert talk.of(Recalled)[-1].hits == ()


def test_with_an_empty_memory_any_answer_about_the_user_is_declined(talk):
    assert talk("what is my dog called", "Your dog is called Biscuit.") == NOT_TOLD


@pytest.mark.parametrize("reply", ["Your dog is called Biscuit.", "Biscuit."])
def test_a_supported_answer_stands(any_models, talk, told, reply):
    told("My dog is called Biscuit.", 30)
    assert talk("what is my dog called", reply) == reply
    assert not talk.of(Corrected)


@pytest.mark.parametrize("reply", ["I don't have access to that.", "Your dog is called Rex."])
def test_a_bad_answer_gives_way_to_the_users_own_words(talk, told, reply):
    told("My dog is called Biscuit.", 21)
    mended = talk("What is my dog called?", reply)
    assert "“My dog is called Biscuit.”" in mended
    assert "3 weeks ago" in mended
    assert reply not in mended


@pytest.mark.parametrize(("logit", "quoted"), [(9.0, True), (-9.0, False)])
def test_the_nearest_thing_is_quoted_only_if_it_is_near(talk, told, models, monkeypatch, logit, quoted):
    told("I bought my tennis racket at the market.", 9)
    monkeypatch.setattr(models.reranker(), "score", lambda _, texts: [logit] * len(texts))
    reply = talk("Where did I buy my squash racket?", "You bought your squash racket at the market.")
    assert reply.startswith(NOT_TOLD)
    assert ("tennis racket" in reply) == quoted


def test_a_question_does_not_support_its_own_answer(talk):
    assert talk("Do I own a yacht?", "You own a yacht.") == NOT_TOLD
    assert talk("Do I own a yacht?", "You own a yacht.") == NOT_TOLD


@pytest.mark.parametrize(
    ("message", "reply"),
    [
        ("What is a blood type?", "Your blood type is set by antigens."),
        ("Explain why my code hangs", "Your loop never ends.\n\n```python\nwhile n:\n    n -= 1\n```"),
        ("Write my note to the landlord", "I've set the rent aside. You owe me a repair."),
        ("Translate: my dog is called Rex", "Mon chien s'appelle Rex."),
        ("Who wrote Beowulf?", "I don't know. Nobody does."),
    ],
)
def test_a_general_answer_is_never_touched(talk, told, models, message, reply):
    told("My dog is called Biscuit.", 30)
    assert talk(message, reply) == reply
    assert (talk.of(Corrected), models.nli().pairs) == ([], [])


def test_a_sum_in_words_is_answered_though_it_sounds_like_a_question_about_the_user(talk, models, monkeypatch):
    classify = models.classify

    def in_doubt(table, texts):
        doubt = Labels(dict.fromkeys(classify("requests", [""])[0], 0.0), recall=0.75, general=0.25)
        return [doubt] * len(texts) if table == "requests" else classify(table, texts)

    monkeypatch.setattr(models, "classify", in_doubt)
    question = "I bought 3 apples and my friend gave me 4. How many do I have?"
    assert talk(question, "You have 7 apples.") == "You have 7 apples."
    assert talk.afresh("How many pears do I have?", "You have 7 pears.").startswith(NOT_TOLD)


def test_an_invented_aside_is_taken_out_and_the_rest_stands(talk, told):
    told("I live in Porto.", 30)
    assert talk("Nice day.", "It is! Since you live in Leeds, take a coat.") == "It is!"
    assert "Leeds" in talk.of(Corrected)[0].reason
    talk("Nice day.", "If you live in Leeds, take a coat.")
    assert not talk.of(Corrected)
    talk("I live in Leeds now.", "You live in Leeds now.")
    assert not talk.of(Corrected)


def test_a_claim_to_have_acted_is_withdrawn(talk):
    assert talk("Jo is back tomorrow.", "I've set a reminder for you.").startswith("I haven't done that.")


@pytest.mark.parametrize(("able", "follows"), [(True, True), (True, False), (False, True)])
def test_only_an_able_model_may_vouch_for_what_nli_cannot_see(talk, told, models, able, follows):
    models.skills = {"evidence"} if able else set()
    told("My children are Ana and Rui.", 30)
    talk.chat.scorer = lambda _, options: [float((option == "Yes") == follows) for option in options]
    reply = talk("how many children do i have", "You have two children.")
    assert (reply == "You have two children.") == (able and follows)


def test_the_check_can_be_switched_off(talk):
    talk.reopen({"chat.check_replies": False})
    assert talk("what is my dog called", "Your dog is called Rex.") == "Your dog is called Rex."


@pytest.mark.parametrize(
    ("question", "again", "stands"),
    [
        ("where did i buy my kiln", "You did buy your kiln at Vigo harbour market.", True),
        ("where did i learn pottery", "You did buy your kiln at Vigo harbour market.", False),
    ],
)
def test_an_embroidered_answer_is_tried_again_but_must_answer_the_question(talk, told, question, again, stands):
    told("I did buy my kiln at Vigo harbour market.", 9)
    reply = talk(question, "You did buy your kiln at Vigo harbour market in Spain.", again)
    assert reply == again if stands else reply.startswith(NOT_TOLD)


def test_a_value_that_was_replaced_is_never_the_last_word(talk, models, clock):
    models.nli().clashes.append(("Leeds", "Porto"))
    for news in ("I live in Leeds.", "I moved to Porto."):
        talk(news)
        talk.kith.run_jobs(only=["index", "extract", "refine"])
        clock.advance(days=30)
    reply = talk.afresh("where do i live", "You live in Leeds.", "You live in Leeds.")
    assert "Porto" in reply and "Leeds" not in reply
