"""The transcript that the model reads: how it grows, what is read ahead, and what must never be in it."""

import random
from dataclasses import replace
from itertools import pairwise

import pytest

from assistant import KithError
from assistant.chat.evidence import Gatherer
from assistant.core.events import Notice, Replied, Token
from assistant.core.models import CUT_OFF
from assistant.core.records import Turn


def size(talk, messages):
    return sum(talk.chat.count_tokens(message.content) + 8 for message in messages)


def own_words(talk):
    return [message.content for message in talk.chat.prompts[-1] if message.role == "assistant"]


def pause(talk, draft=""):
    talk.kith.prepare(draft)


@pytest.fixture
def cut_off(talk, monkeypatch):
    """A scripted reply that ends in "…" runs into its limit there."""
    stream = talk.chat.stream

    def limited(messages, sampling):
        return (CUT_OFF if piece.strip() == "…" else piece for piece in stream(messages, sampling))

    monkeypatch.setattr(talk.chat, "stream", limited)


def test_the_prompt_only_grows_and_repeats_no_standing_line(talk, believe, clock):
    believe("My dog is called Biscuit.")
    talk("What is my dog called?", "Biscuit.")
    believe("I want you to keep answers short.", category="instruction", topic="instruction")
    talk("Thanks.")
    clock.advance(days=1)
    talk("Tell me about owls.", "They hunt.")
    talk("Tell me about bats.", "They fly.")
    assert len(talk.chat.prompts) == 4
    for earlier, later in pairwise(talk.chat.prompts):
        assert later[: len(earlier)] == earlier
    for once in ("My dog is called Biscuit.", "keep answers short", "10 March 2026", "11 March 2026"):
        assert talk.prompt.count(once) == 1


def test_an_able_model_is_not_shown_again_what_it_has_in_view(talk, believe, models):
    models.skills.add("evidence")
    believe("My dog is called Biscuit.")
    talk("What is my dog called?", "Biscuit.")
    assert talk("What is my dog called?", "Biscuit.") == "Biscuit."
    assert talk.prompt.count("My dog is called Biscuit.") == 1
    assert talk.recalled == ["My dog is called Biscuit."]


def test_a_withdrawn_instruction_leaves_the_prompt(home, talk, believe):
    fact = believe("I want you to keep answers short.", category="instruction", topic="instruction")
    talk("Hello.")
    assert "answers short" in talk.prompt
    home.store.write([replace(fact, status="retracted")])
    talk("Hello again.")
    assert "answers short" not in talk.prompt


def test_a_huge_paste_is_cut_and_says_so(talk):
    talk("START " + "filler words here. " * 3000 + "END\n\nSummarise this.")
    assert "START" in talk.message
    assert "END\n\nSummarise this." in talk.message
    assert size(talk, talk.chat.prompts[-1]) <= 4096 - 512
    assert "too long" in talk.of(Notice)[0].text
    talk("Thanks.")
    assert size(talk, talk.chat.prompts[-1]) < 1200


@pytest.mark.parametrize("pauses", [True, False])
def test_the_window_is_shortened_ahead_of_time(talk, pauses):
    """Whether or not the front end pauses, all that a prompt adds to what was read before is one exchange."""
    talk.chat.context_tokens, draw = 2048, random.Random(0)
    shortened, read = 0, []
    for number in range(16):
        warmed = len(talk.chat.warmed)
        if pauses:
            pause(talk)
            read = talk.chat.warmed[-1]
        talk(f"remark{number} " * draw.randint(6, 20), f"reply{number} " * draw.randint(10, 45) + "end")
        prompt = talk.chat.prompts[-1]
        assert prompt[: len(read)] == read
        assert len(prompt) - len(read) <= 2
        assert size(talk, prompt) <= 2048 - 512
        assert [message.role for message in prompt[1:]] == ["user", "assistant"] * (len(prompt) // 2 - 1) + ["user"]
        shortened += number > 0 and "reply0" not in talk.prompt
        read = talk.chat.warmed[-1] if not pauses and len(talk.chat.warmed) > warmed else prompt
    assert shortened


def test_a_reply_is_read_back_only_in_a_running_conversation_that_nobody_prepares(talk):
    talk("Hello.", "Hi.")
    talk.kith.new_conversation()
    talk("Hello.", "Hi.")
    assert talk.chat.warmed == []
    talk("Nice day.", "It is.")
    assert [messages[-1].content for messages in talk.chat.warmed] == ["It is."]
    pause(talk)
    talk("Bye.", "Goodbye.")
    assert talk.chat.warmed[-1][-1].content == "It is."


def test_a_draft_is_recalled_for_and_read_while_it_is_typed(talk, believe, monkeypatch):
    believe("My dog is called Biscuit.")
    talk("Hello.")
    pause(talk, "What is my dog called?")
    monkeypatch.setattr(Gatherer, "gather", lambda *_, **__: pytest.fail("recalled twice"))
    talk("What is my dog called?", "Biscuit.")
    assert talk.chat.warmed[-1] == talk.chat.prompts[-1]
    assert "Biscuit" in talk.message


def test_nothing_in_the_window_or_read_ahead_outlives_a_forgetting(talk):
    talk.kith.remember("My dog is called Biscuit.")
    talk("What is my dog called?", "Biscuit.")
    pause(talk, "What is my dog called?")
    talk.kith.forget(matching="Biscuit")
    assert "Biscuit" not in talk("What is my dog called?", "Your dog is called Biscuit.")
    assert "Biscuit" not in talk.prompt
    assert talk.chat.cleared == 1


def test_delete_that_after_a_question_erases_what_answered_it(talk, models):
    models.labels["requests"].append(("delete", "^delete that$"))
    talk.kith.remember("My dog is called Biscuit.")
    talk.kith.remember("My sister is called Ola.")
    talk.kith.new_conversation()
    talk("what is my dog called", "Your dog is called Biscuit.")
    preview = talk("delete that")
    assert "My dog is called Biscuit." in preview
    assert len(talk.kith.facts()) == 2
    talk("yes")
    assert [fact.text for fact in talk.kith.facts()] == ["My sister is called Ola."]
    assert [hit.text for hit in talk.kith.recall("dog Biscuit") if "Biscuit" in hit.text] == []


def test_incognito_recalls_its_own_turns_and_writes_nothing(home, talk, tell):
    tell("I keep bees.")
    version = home.store.version
    talk.afresh("My locker is number 12.")
    assert talk("Which locker is mine?", "Your locker is number 12.") == "Your locker is number 12."
    assert "My locker is number 12." in talk.recalled
    assert (home.store.version, home.index.by_kind["turn"].embedded()) == (version, 0)
    talk.kith.new_conversation()
    talk("Which locker is mine?")
    assert "number 12" not in talk.prompt
    assert talk.chat.cleared == 1


def test_a_reply_is_stored_before_anything_else_is_done(kith, home):
    at_the_reply = [
        (home.store.get(Turn, event.id).text, home.index.waiting(home.models))
        for event in kith.chat("I row on Sundays.")
        if isinstance(event, Replied)
    ]
    assert at_the_reply == [("Noted.", 2)]
    assert home.index.waiting(home.models) == 0


@pytest.mark.parametrize("reopened", [False, True])
@pytest.mark.parametrize(
    ("message", "reply", "kept"),
    [
        ("what is my cat called", "Your cat is called Rex.", []),
        ("Jo is back tomorrow.", "I've set a reminder for you.", []),
        ("add milk to my shopping list", "The model is not asked.", []),
        ("What is the wifi network?", "It is heron42.", ["It is heron42."]),
    ],
)
def test_what_code_wrote_is_never_shown_as_the_models_words(talk, tell, reopened, message, reply, kept):
    tell("The wifi network is heron42.", role="document", speaker="flat.md")
    by_code = talk(message, reply).removeprefix("".join(kept)).strip()
    assert by_code not in reply
    if reopened:
        talk.reopen()
    talk("Tell me about owls.")
    assert own_words(talk) == kept
    assert by_code in talk.prompt


def test_a_reply_that_is_cut_off_is_marked_and_continued(talk, cut_off):
    assert talk("Tell me about owls.", "Owls hunt at ni …") == "Owls hunt at ni"
    assert talk.of(Replied)[0].cut_off
    assert Token(CUT_OFF) not in talk.events
    talk.reopen()
    talk.chat.replies.extend(["ght and …", " sleep by day."])
    assert list(talk.kith.continue_reply())[-1].cut_off
    last = list(talk.kith.continue_reply())[-1]
    assert (last.text, last.cut_off) == (" sleep by day.", False)
    assert (talk.chat.prompts[-1][-1].role, talk.message) == ("assistant", "Owls hunt at night and")
    talk("Thanks.")
    assert own_words(talk) == ["Owls hunt at night and sleep by day."]


def test_a_reply_is_continued_from_the_models_words_and_not_from_a_note_after_them(talk, tell, cut_off):
    tell("The wifi network is heron42.", role="document", speaker="flat.md")
    assert "flat.md" in talk("What is the wifi network?", "It is heron42 and …")
    list(talk.kith.continue_reply())
    assert (talk.chat.prompts[-1][-1].role, talk.message) == ("assistant", "It is heron42 and")


@pytest.mark.parametrize(
    "exchange", [(), ("Tell me about owls.", "Owls hunt."), ("what is my cat called", "Your cat is called Rex and …")]
)
def test_only_a_reply_that_stands_cut_off_can_be_continued(talk, cut_off, exchange):
    if exchange:
        talk(*exchange)
    with pytest.raises(KithError, match="nothing to continue"):
        list(talk.kith.continue_reply())
