import random
from dataclasses import replace
from itertools import pairwise

import pytest

from assistant.core.events import Notice, Recalled
from assistant.core.settings import Settings
from assistant.core.settings.recall import ChatSettings
from assistant.dialogue import reply as replying
from assistant.dialogue.recalling.request import read_request
from assistant.dialogue.thread import Thread
from assistant.persona import profile


def size(talk, messages):
    return sum(talk.chat.count_tokens(message.content) + 8 for message in messages)


def whole(messages):
    return "\n".join(message.content for message in messages)


@pytest.mark.parametrize(
    ("text", "kind", "only_memory"),
    [
        ("Where do I live?", "memory", True),
        ("whats my dog's name", "memory", True),
        ("Remind me which hotel you recommended.", "memory", True),
        ("What did we talk about last week?", "memory", True),
        ("You mentioned a podcast, what was it?", "memory", True),
        ("What have you learned about me?", "memory", True),
        ("What is the total cost of the chairs I bought?", "memory", True),
        ("What helps when I have a cold?", "objective", False),
        ("Can you remind me how to bleed a radiator?", "memory", False),
        ("Can you remind me how to cook it, as you told me earlier?", "memory", True),
        ("Why do I feel tired?", "objective", False),
        ("What are clever ways to train staff in my factory?", "subjective", False),
        ("Is my dog allowed grapes?", "memory", False),
        ("What should I cook tonight?", "subjective", False),
        ("I was in Rome. Any tips for my next trip?", "subjective", False),
        ("What are my options for dinner?", "subjective", False),
        ("How do I reverse a list in Python?", "objective", False),
        ("Why does my knee hurt?", "objective", False),
        ("What is wrong with my code?", "objective", False),
        ("How much is my tip if I pay 15% of 80?", "subjective", False),
        ("What is the capital of France?", "objective", False),
        ("I moved to Porto.", "remark", False),
    ],
)
def test_requests_are_classified(text, kind, only_memory):
    request = read_request(text)
    assert (request.kind, request.only_memory) == (kind, only_memory)


def test_the_prompt_only_grows_and_repeats_nothing(home, talk, believe, clock):
    believe("My dog is called Biscuit.")
    talk("What is my dog called?", "Biscuit.")
    believe("I want you to keep answers short.")
    talk("Thanks.", style="Be warm.")
    clock.advance(days=1)
    talk("What is my dog called?", "Biscuit.", style="Be warm.", instruction="Add a joke.")
    for earlier, later in pairwise(talk.chat.prompts):
        assert later[: len(earlier)] == earlier
    last = whole(talk.chat.prompts[-1])
    for once in (
        "My dog is called Biscuit.",
        "keep answers short",
        "Be warm.",
        "10 March 2026",
        "11 March 2026",
        "Add a joke.",
    ):
        assert last.count(once) == 1
    assert [hit.text for hit in talk.of(Recalled)[0].hits] == ["My dog is called Biscuit."]


def test_a_withdrawn_instruction_leaves_the_prompt(home, talk, believe):
    fact = believe("I want you to keep answers short.")
    talk("Hello.")
    home.store.write([replace(fact, status="retracted")])
    talk("Hello again.")
    assert ["answers short" in whole(prompt) for prompt in talk.chat.prompts] == [True, False]


def test_recalled_material_keeps_to_its_budget(home, talk, believe):
    talk.replier = replying.Replier(replace(home, settings=Settings(chat=ChatSettings(recall_tokens=30))))
    for food in ("onions", "garlic", "mushrooms", "fish", "cheese", "rice", "pasta", "soup"):
        believe(f"I hate {food} in my dinner.")
    talk("What should I cook for dinner?")
    shown = talk.message.partition("\n\n")[0]
    assert 0 < shown.count("I hate") == len(talk.of(Recalled)[0].hits) < 8
    assert talk.chat.count_tokens(shown) <= 30


def test_pertinent_lines_follow_the_excerpts_and_only_for_subjective_requests(home, talk, tell, believe):
    believe("I am allergic to peanuts.")
    believe("I hate horror films.")
    profile.step(home)
    talk("How far away is the Moon?")
    assert talk.message == "How far away is the Moon?"
    tell("I ate that snack on the train.")
    talk("Suggest a snack for the train.")
    assert "horror" not in talk.message
    assert talk.message.index("on the train") < talk.message.index("peanuts") < talk.message.index("Suggest")


def test_an_old_reply_is_shown_only_when_it_is_asked_for(talk, tell):
    tell(("assistant", "Hotel Astoria is a hotel that I recommend."))
    talk("Is there a hotel you'd recommend?")
    assert "Astoria" not in talk.message
    talk("Which hotel did you recommend?", "The Astoria.")
    assert "Earlier you said" in talk.message


def test_a_follow_up_uses_the_dialogue(talk, tell):
    tell("Ana has a brother who flies planes.")
    tell("Jo has a brother who bakes.")
    talk("Tell me about Ana.")
    talk("and her brother?", "He flies planes.")
    assert talk.of(Recalled)[0].hits[0].text.startswith("Ana")


def test_a_clarified_request_is_what_is_answered(talk, believe):
    believe("My brother Sam is a chef.")
    talk("my brother", "He is a chef.", query="What does Sam do? I mean my brother Sam.")
    assert "chef" in talk.message
    assert "I mean my brother Sam." in talk.message


def test_a_guess_is_marked_and_never_answers_a_question(talk, believe):
    believe("I want a kayak.", origin="inferred")
    assert talk("Which kayak do I want?").startswith("I don't know")
    talk("Recommend a kayak.")
    assert "which I never said:\n- I want a kayak." in talk.message


def test_a_huge_paste_is_cut_and_says_so(talk):
    talk("Summarise this.", attachment="START " + "filler words here. " * 3000 + "END")
    assert "START" in talk.message
    assert "END\n\nSummarise this." in talk.message
    assert size(talk, talk.chat.prompts[-1]) <= 4096 - 512
    assert "start and the end" in talk.of(Notice)[0].text
    talk("Thanks.")
    assert size(talk, talk.chat.prompts[-1]) < 1000


@pytest.mark.parametrize("pauses", [True, False])
def test_the_window_is_shortened_ahead_of_time(talk, pauses):
    """Whether or not the front end pauses, all that a prompt adds to what was read before is one exchange."""
    talk.chat.context_tokens, draw = 1024, random.Random(0)
    shortened, read = 0, []
    for number in range(14):
        warmed = len(talk.chat.warmed)
        if pauses:
            talk.replier.prepare(talk.thread, "", "")
            read = talk.chat.warmed[-1]
        talk(f"remark{number} " * draw.randint(3, 12), f"reply{number} " * draw.randint(5, 25) + "end")
        prompt = talk.chat.prompts[-1]
        assert prompt[: len(read)] == read
        assert len(prompt) - len(read) <= 2
        assert size(talk, prompt) <= 1024 - 256
        assert [message.role for message in prompt[1:]] == ["user", "assistant"] * (len(prompt) // 2 - 1) + ["user"]
        shortened += number > 0 and "remark0" not in whole(prompt)
        read = talk.chat.warmed[-1] if not pauses and len(talk.chat.warmed) > warmed else prompt
    assert shortened


@pytest.mark.parametrize(
    ("request_", "shown"),
    [
        ("Tell me about the wedding.", True),
        ("What do you know about that wedding?", True),
        ("Tell me about the royal wedding.", False),
        ("Tell me about weddings.", False),
    ],
)
def test_a_thing_taken_as_known_brings_what_the_user_said_of_it(talk, tell, models, monkeypatch, request_, shown):
    tell("Our wedding is in June.")
    monkeypatch.setattr(models.reranker(), "score", lambda _, texts: [-5.0] * len(texts))
    talk(request_)
    assert ("in June" in talk.message) == shown


def test_a_reply_is_read_back_only_in_a_running_conversation_that_nobody_prepares(home, talk):
    talk("Hello.", "Hi.")
    talk.thread = Thread(home)
    talk("Hello.", "Hi.")
    assert talk.chat.warmed == []
    talk("Nice day.", "It is.")
    assert [messages[-1].content for messages in talk.chat.warmed] == ["It is."]
    talk.replier.prepare(talk.thread, "", "")
    talk("Bye.", "Goodbye.")
    assert talk.chat.warmed[-1][-1].content == "It is."


def test_a_draft_is_recalled_for_and_read_while_it_is_typed(talk, believe, monkeypatch):
    believe("My dog is called Biscuit.")
    talk("Hello.")
    talk.replier.prepare(talk.thread, "What is my dog called?", "")
    monkeypatch.setattr(replying, "brief", lambda *_, **__: pytest.fail("recalled twice"))
    talk("What is my dog called?", "Biscuit.")
    assert talk.chat.warmed[-1] == talk.chat.prompts[-1]
    assert "Biscuit" in talk.message


def test_nothing_in_the_window_or_read_ahead_outlives_a_forgetting(home, talk, believe):
    fact = believe("My dog is called Biscuit.")
    talk("What is my dog called?", "It is called what you said it is.")
    talk.replier.prepare(talk.thread, "What is my dog called?", "")
    home.store.write(delete=[fact.id, talk.thread.turns[-1].id])
    home.store.mark("erased", "1")
    assert talk("What is my dog called?").startswith("I don't know")
    talk("Hello.")
    assert "Biscuit" not in whole(talk.chat.prompts[-1])
    assert talk.chat.cleared == 1


def test_incognito_recalls_its_own_turns_and_writes_nothing(home, talk, tell):
    tell("I keep bees.")
    talk.thread, version = Thread(home, incognito=True), home.store.version
    talk("My locker is number 12.")
    assert talk("Which locker is mine?", "Number 12.") == "Number 12."
    assert (home.store.version, home.index.shelves["turn"].embedded()) == (version, 0)


def test_careful_mode_searches_as_planned_and_drops_what_the_model_rejects(home, talk, tell):
    talk.replier = replying.Replier(replace(home, settings=Settings(chat=ChatSettings(careful=True))))
    for place in ("Prado", "Louvre", "Tate"):
        tell(f"I visited a museum, the {place}.")
    talk.chat.completions.append("gallery")
    talk.chat.scorer = lambda messages, options: [-2.0, -1.0]
    talk("Which museum have I visited?", "The Tate.")
    assert talk.message.count("I visited a museum") == 2
    assert len(talk.chat.side_prompts) == 2
