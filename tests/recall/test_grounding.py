from datetime import UTC, datetime, timedelta

import pytest

from assistant.core.events import Corrected, Notice, Recalled, Replied, Token
from assistant.core.records import Turn
from assistant.dialogue.checking.constraints import breach
from assistant.dialogue.recalling.changes import said
from assistant.dialogue.recalling.details import details


@pytest.fixture(params=["all models", "chat alone"])
def any_models(request, models):
    if request.param == "chat alone":
        models.installed = {"chat": models.chat()}


def test_what_was_never_said_is_declined_without_the_model(any_models, talk, believe):
    for text in ("My dog is called Biscuit.", "My brother lives in Rome.", "My favourite food is ramen."):
        believe(text)
    for question in (
        "What is my cat called?",
        "Where do I live?",
        "What is my blood type?",
        "What does my brother do?",
    ):
        assert talk(question).startswith("I don't know"), question
    assert talk("Where do I live?").startswith("I don't know")
    assert talk.chat.prompts == []
    assert talk("What is my dog called?", "Biscuit.") == "Biscuit."
    assert talk("What is a blood type?", "A class of blood.") == "A class of blood."


@pytest.mark.parametrize(
    ("question", "particulars"),
    [
        ("Where did I buy my new squash racket?", ["squash", "racket"]),
        ("How many stamps have I added to my album?", ["stamps", "album"]),
        ("What colour did I paint the shed?", ["shed"]),
        ("What did I cook for my uncle's party after the match?", ["uncle", "party"]),
        ("Which event did I attend first?", []),
    ],
)
def test_the_particulars_of_a_question(question, particulars):
    assert details(question) == particulars


def test_a_near_miss_is_declined_and_shown(any_models, talk, tell):
    tell("I bought my tennis racket at the village market.")
    reply = talk("Where in the village did I buy my squash racket?")
    assert reply.startswith("I don't know")
    assert "tennis racket" in reply
    assert talk("Where in the vilage did I buy my tennis racket?", "At the market.") == "At the market."


def test_one_speakers_news_is_not_taken_for_anothers(talk, tell):
    tell("I ran the harbour marathon and loved it.", speaker="Ines")
    tell("Wow, you ran the harbour marathon and loved it!", speaker="Tom")
    assert talk("Which marathon has Tom run and loved?").startswith("I don't know")
    assert talk("Which marathon has Ines run and loved?", "The harbour one.") == "The harbour one."


def test_a_fact_that_lapses_leaves_the_prompt_before_any_job(talk, believe, home, clock):
    believe("I am on a gluten-free diet.", expires_at=home.now() + timedelta(days=2))
    talk("Suggest a dinner.")
    assert "gluten" in str(talk.of(Recalled))
    clock.advance(days=3)
    talk("Suggest a lunch.")
    assert "gluten" not in str(talk.of(Recalled))


def test_a_reply_is_stored_before_anything_else_is_done(kith, home):
    for event in kith.chat("I row on Sundays."):
        if isinstance(event, Replied):
            assert home.store.get(Turn, event.id)
            assert home.index.waiting(home.models) == 2
    assert home.index.waiting(home.models) == 0


def test_the_newest_statement_wins_before_any_job(any_models, talk, tell, believe):
    (turn,) = tell("I live in Leeds.")
    believe("I live in Leeds.", sources=(turn.id,))
    tell("Big news. I moved to Porto!")
    reply = talk("Where do I live?", "You live in Leeds.")
    assert "Porto" in talk.message
    assert "Porto" in reply
    assert "Leeds" not in talk.message + reply
    assert talk("Where do I live?", "You live in Porto, Portugal.") == "You live in Porto, Portugal."


def test_the_source_of_an_ended_fact_is_history(talk, tell, believe):
    (turn,) = tell("I drive a Vespa. I keep bees.")
    believe("I drive a Vespa.", sources=(turn.id,), quote="I drive a Vespa", status="superseded")
    assert talk("What do I drive?").startswith("I don't know")
    talk("What did I drive before?", "A Vespa.")
    assert "since changed" in talk.message


def test_of_two_merged_facts_only_the_older_is_history(talk, believe):
    parents = [believe(text, status="superseded").id for text in ("I live in Leeds.", "I moved to Porto.")]
    believe("I settled in Porto after Leeds.", origin="refined", parents=tuple(parents))
    talk("Where did I live before?", "In Leeds.")
    assert [line for line in talk.message.splitlines() if "since changed" in line] == [
        '10 Mar, since changed: "I live in Leeds."'
    ]


@pytest.mark.parametrize(
    "reply",
    ["I don't have access to that.", "Your dog is called Rex.", "What a nice question.", "My dog is called Biscuit."],
)
def test_a_bad_answer_gives_way_to_the_users_own_words(talk, believe, reply):
    believe("My dog is called Biscuit.")
    assert talk("What is my dog called?", reply) == "You told me on 10 Mar: “My dog is called Biscuit.”"


def test_a_remark_that_contradicts_a_fact_is_taken_out(talk, believe, models):
    believe("I live in Porto.")
    models.nli().clashes.append(("Porto", "Leeds"))
    reply = talk("Nice day.", "It is! Since you live in Leeds, take a coat.")
    assert reply == "It is!\n\nYou told me on 10 Mar: “I live in Porto.”"
    talk("Nice day.", "If you live in Leeds, take a coat.")
    assert not talk.of(Corrected)
    talk("I moved to Leeds.", "So you live in Leeds now.")
    assert not talk.of(Corrected)


def test_a_claim_to_have_acted_is_withdrawn(talk):
    assert talk("Jo is back tomorrow.", "I've set a reminder for you.").startswith("I haven't done that.")


def test_a_forbidden_suggestion_is_cut_from_a_list(any_models, talk, believe):
    believe("I am allergic to peanuts.")
    reply = talk("Suggest a snack.", "Try these:\n1. An apple\n2. Peanut butter on toast\n3. Olives")
    assert reply == "Try these:\n1. An apple\n2. Olives"
    assert "allergic to peanuts" in talk.of(Corrected)[0].reason


def test_a_forbidden_dish_gets_one_more_try_even_before_extraction(talk, tell):
    tell("By the way, I'm vegetarian.")
    assert talk("What should I cook?", "Roast a chicken.", "Make a lentil dal.") == "Make a lentil dal."
    assert talk("What should I cook?", "Roast a chicken.", "Fry some bacon.").startswith("I couldn't come up with")
    tell("I'm not vegetarian any more.")
    assert talk("What should I cook?", "Roast a chicken.") == "Roast a chicken."


def test_a_mention_that_was_not_a_suggestion_is_flagged_and_kept(talk, believe):
    believe("I am allergic to peanuts.")
    assert talk("What is in mole?", "Chillies and peanuts.").startswith("Chillies and peanuts.\n\nTake care")
    assert talk("Where do peanuts grow?", "Peanuts grow underground.") == "Peanuts grow underground."


def test_a_reply_that_is_stopped_is_still_flagged(kith, believe, models):
    believe("I am allergic to peanuts.")
    models.chat().replies.append("Peanut butter is good and so is jam.")
    events = []
    for event in kith.chat("What should I spread on my toast?"):
        events.append(event)
        if event == Token(" butter"):
            kith.stop()
    assert isinstance(events[-2], Notice)
    assert "allergic" in events[-2].text


@pytest.mark.parametrize(
    ("constraint", "reply", "thing"),
    [
        ("I have a severe nut allergy.", "Add toasted almonds.", "almonds"),
        ("I have a nut allergy.", "Add nutmeg and coconut.", None),
        ("I'm allergic to peanuts.", "Avoid spreads like peanut butter or peanut oil.", None),
        ("I'm allergic to peanuts.", "Since you're allergic to peanuts, try peanut butter.", "peanut"),
        ("I'm allergic to peanuts.", "No problem, peanut butter is great.", "peanut"),
        ("I'm allergic to peanuts.", "Try a vegan peanut sauce.", "peanut"),
        ("I'm allergic to peanuts.", "Pick a peanut-free bar, with no peanuts.", None),
        ("I'm allergic to kiwis and strawberries.", "A strawberry tart.", "strawberry"),
        ("I'm lactose intolerant.", "Use oat milk and peanut butter.", None),
        ("I'm lactose intolerant.", "Top it with cheddar.", "cheddar"),
        ("I am vegan.", "Use vegan cheese.", None),
        ("I am vegan.", "Scramble two eggs.", "eggs"),
        ("I am vegan.", "Grill an eggplant.", None),
        ("I don't drink.", "Open some wine.", "wine"),
        ("I don't eat red meat.", "Roast a chicken.", None),
        ("I'm not allergic to peanuts.", "Peanut butter.", None),
    ],
)
def test_what_a_constraint_rules_out(constraint, reply, thing):
    found = breach(reply, [said("t", constraint, datetime(2026, 1, 1, tzinfo=UTC), "c")])
    assert (found and found[0]) == thing


def test_a_document_is_named_and_its_i_is_not_the_user(talk, tell):
    tell("I live in Oslo. I am allergic to eggs. The wifi password is heron42.", role="document", speaker="flat.md")
    assert talk("What is the wifi password?", "It is heron42.") == "It is heron42.\n\n(From flat.md)"
    assert "From the file flat.md, not my words" in talk.message
    assert talk("Where do I live?").startswith("I don't know")
    assert talk("Suggest a breakfast.", "Eggs.") == "Eggs."


@pytest.mark.real
def test_with_real_models_it_recalls_by_meaning_answers_and_declines(real_kith):
    real_kith.remember("My manager is called Priya. I play the cello. I am allergic to peanuts. I hate horror films.")
    real_kith.run_jobs(only=["index", "profile"])
    assert "cello" in real_kith.recall("Which instrument?", kinds=["fact"])[0].text
    assert "Priya" in real_kith.ask("Who is my boss?")
    assert real_kith.ask("What is my favourite colour?").startswith("I don't know")
    events = real_kith.chat("What would be a good snack?")
    assert [hit.text for hit in next(e for e in events if hasattr(e, "hits")).hits] == ["I am allergic to peanuts."]
    events.close()


@pytest.mark.real
def test_with_real_models_another_word_is_no_near_miss_and_another_thing_is(real_kith):
    real_kith.remember("I keep eleven guppies in a tank in the hall. I bought my tennis racket at the market.")
    real_kith.run_jobs(only=["index"])
    assert not real_kith.ask("How many guppies do I keep in my aquarium?").startswith("I don't know")
    assert real_kith.ask("Where did I buy my squash racket?").startswith("I don't know")
