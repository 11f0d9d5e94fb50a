from dataclasses import replace
from datetime import timedelta

import pytest

from assistant import Assistant
from assistant.core.errors import ModelError
from assistant.core.events import Notice
from assistant.core.models import Labels
from assistant.core.records import DialogueState, Fact, Refinement, Turn
from assistant.evaluation.routing import labelled, routed
from assistant.tasks.actions import clauses
from assistant.tasks.actions.kinds import KINDS
from tests.selecting import step


def fact(home, id, text, **fields):
    now = home.now()
    made = Fact(id=id, text=text, speaker="user", said_at=now, learned_at=now, updated_at=now, **fields)
    home.store.write([made])
    return made


@pytest.fixture
def conflict(home):
    fact(home, "a", "I live in Leeds.")
    fact(home, "b", "I live in Porto.")
    times = {"made_at": home.now(), "updated_at": home.now()}
    home.store.write([Refinement(id="c", strategy="preservation", inputs=("a", "b"), rationale="", open=True, **times)])


def test_an_ordinary_message_waits_for_no_large_model(models, talk):
    models.installed.clear()
    models.calibration = lambda skill: pytest.fail(f"ran the trials of {skill.name}")
    story = ["my dog is called Biscuit and I live in Leeds", "What's my dog's name?", "I moved to Porto"]
    moves = [talk(message) for message in (*story, "Where do I live?", "that song reminds me of Lisbon")]
    assert [move.dialogue for move in moves] == ["chat", "memory", "chat", "memory", "chat"]
    assert all(move.say is None and move.may_tell_facts and not move.follow_up for move in moves)


@pytest.mark.real
def test_the_real_models_route_unusual_wordings(real_kith):
    assert routed(real_kith, "I'd hate to forget the oven, so let me know in 20 minutes") == "reminders"
    chat = [r["message"] for r in labelled("routing.tsv") if (r["split"], r["dialogue"]) == ("tuning", "chat")]
    assert {routed(real_kith, message) for message in chat} <= {"chat", "memory"}


@pytest.mark.real
def test_a_sentence_in_plain_talk_is_a_request_only_if_it_plainly_asks(real_kith):
    talk = "The market was heaving this morning, and the cheese man had sold out by ten."
    assert routed(real_kith, f"{talk} Maybe we could hit up the other stalls next time.") in ("chat", "memory")
    assert routed(real_kith, f"{talk} Put brie on my shopping list.") == "lists"


def test_piped_text_is_never_a_command(kith):
    assert kith._selector.choose(kith._thread, kith._thread.append("user", "forget that", attachment="x")).say is None


def test_incognito_refuses_and_writes_nothing(kith, home, talk):
    kith.new_conversation(incognito=True)
    version = home.store.version
    for message in ("remind me to stir at 5pm", "remember that I swim", "forget that", "add jam to my shopping list"):
        assert "incognito" in talk(message).say
    assert not talk("hello", "thanks").follow_up
    assert home.store.version == version


def test_remembering(kith, talk):
    assert "allergic to peanuts" in talk("remember that I am allergic to peanuts").say
    talk("I play the oboe", "remember that")
    assert "password" in talk("remember that my password is hunter2").say
    assert [f.text for f in kith.facts()] == ["I am allergic to peanuts.", "I play the oboe."]


@pytest.mark.parametrize("request_", ["forget that", "forget about Zbigniew", "forget that I owe Zbigniew money"])
def test_forgetting_is_confirmed_and_leaves_no_word(kith, home, talk, request_):
    talk("I keep bees", "remember that I owe Zbigniew money")
    assert "Zbigniew" in talk(request_).say
    talk("no")
    assert len(kith.facts()) == 1
    talk(request_, "yes")
    left = [*home.store.all(Turn), *home.store.all(DialogueState), *kith.facts(history=True)]
    assert "Zbigniew" not in repr(left)
    assert "I keep bees" in repr(left)


def test_a_yes_to_something_else_forgets_nothing(kith, talk):
    talk("remember that I keep bees", "forget that", "is honey vegan?", "yes")
    assert len(kith.facts()) == 1


@pytest.mark.parametrize(
    ("answer", "kept"),
    [("Porto", "b"), ("the first", "a"), ("not Leeds any more", "b"), ("both", "ab"), ("I'm not sure", "ab")],
)
def test_a_conflict_is_raised_at_a_pause_and_settled(kith, talk, conflict, answer, kept):
    assert not talk("explain tides").follow_up
    assert "“I live in Leeds.”, then “I live in Porto.”" in talk("ok thanks").follow_up
    talk(answer)
    assert "".join(f.id for f in kith.facts()) == kept
    assert bool(kith.beliefs.conflicts()) == (answer == "I'm not sure")


def test_a_topic_is_never_repeated(kith, home, talk, clock):
    fact(home, "p", "I have an interview on Friday.", expires_at=clock() + timedelta(days=3))
    assert not talk("hi").follow_up
    clock.advance(days=4)
    assert talk("hi").follow_up.endswith("“I have an interview on Friday.” How did it go?")
    kith.new_conversation()
    assert not talk("hi").follow_up


def test_kith_can_be_told_not_to_open_topics(kith, talk, conflict):
    talk("stop asking me questions")
    kith.new_conversation()
    assert not talk("hi").follow_up
    assert talk("you can bring up topics again", "hi").follow_up


def test_getting_to_know_skips_what_is_known(kith, talk):
    kith.remember("I live in Leeds")
    assert talk("get to know me").say == "What should I call you?"
    assert talk("robin").say.endswith("What do you do for work, or study?")
    assert kith.facts()[-1].text == "My name is Robin."


def test_the_prompt_has_six_parts_and_the_model_picks_a_number(home, models, conflict):
    chosen = {"selector_prompt": "Pick well.", "selector_turns": 2, "selector_information": "Likes puzzles."}
    settings = home.settings.model_copy(update={"dialogue": home.settings.dialogue.model_copy(update=chosen)})
    kith = Assistant(replace(home, settings=settings))
    models.chat().scorer = lambda _, options: [-5.0 * (option != "2") for option in options]
    move = [step(kith, message) for message in ("show my reminders", "explain tides", "I'm bored")][-1]
    base, library, transcript, information, history, order = models.chat().side_prompts[-1][0].content.split("\n\n")
    assert (base, history, move.dialogue) == ("Pick well.", "Chosen before: reminders", "acquaint")
    assert "2. Learn something new" in library and "Likes puzzles." in information and "number" in order
    assert "I'm bored" in transcript and "tides" not in transcript


def test_a_failed_selection_takes_the_fallback_and_says_so(models, talk, conflict):
    def broken(*_):
        raise ModelError("It crashed.")

    models.chat().scorer = broken
    move = talk("I'm bored")
    assert move.dialogue == "chat"
    assert "It crashed." in move.notices[0]


@pytest.mark.parametrize(("able", "choice", "acts"), [(True, "1", True), (True, "2", False), (False, "2", True)])
def test_a_chat_model_that_passed_its_trials_settles_a_doubt(kith, models, talk, monkeypatch, able, choice, acts):
    doubt = Labels(dict.fromkeys(KINDS, 0.0) | {"set": 0.55, "none": 0.45})
    monkeypatch.setattr(clauses, "guess", lambda _, texts, masked, sparing: [doubt] * len(texts))
    models.skills = {"choosing"} if able else set()
    models.chat().scorer = lambda _, options: [-5.0 * (option != choice) for option in options]
    talk("tell me to stir at 5pm")
    assert bool(kith.planner.reminders()) == acts
    assert ["1. Set a reminder" in prompt[0].content for prompt in models.chat().side_prompts] == [True] * able


def test_forgetting_is_not_taken_for_cancelling(kith, talk):
    assert "would erase" in talk("remind me to call Zbigniew at 5pm", "forget about Zbigniew").say
    assert kith.planner.reminders()


def test_a_question_left_by_another_version_is_ignored(kith, home, talk):
    talk("hello")
    old = {"awaited": {"dialogue": "forget", "notes": {}}, "carried": {"waiting": {"kind": "unknown"}}}
    home.store.write([DialogueState(id=kith._thread._state_id, conversation=kith.conversations.current, values=old)])
    assert talk("yes").dialogue == "chat"


def test_a_dialogue_of_the_users_runs_to_its_end(library, talk):
    assert talk("let's do my evening journal").say == "What went well today?"
    move = talk("I finished the fence")
    assert (move.follow_up, move.instruction[:13]) == ("What was hard?", "Answer kindly")
    assert "the end" in talk("the rain", "a lie-in").follow_up
    assert talk("what is a quasar?").dialogue == "chat"
    assert "the end" in talk("evening journal", "that's enough").say


@pytest.mark.parametrize(
    ("text", "line"),
    [('description = "x"\n\nturns = = 3', 3), ('# a\ndescripton = "x"', 2), ('description = "x"\nturns = "a"', 2)],
)
def test_a_bad_file_is_reported_once_with_its_line(kith, home, text, line):
    (home.folder / "dialogues").mkdir()
    (home.folder / "dialogues" / "bad.toml").write_text(text)
    notices = [event.text for _ in range(2) for event in kith.chat("tides are odd") if isinstance(event, Notice)]
    assert len(notices) == 1
    assert f"bad.toml, line {line}:" in notices[0]
