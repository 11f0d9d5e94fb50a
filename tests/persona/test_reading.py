"""What the chat model proposes, and what of it is kept."""

import pytest


@pytest.fixture
def credulous(entail):
    """NLI lets everything through, except a claim of a friend."""
    entail(lambda premise, hypothesis: "friend" not in hypothesis)


def prompt(models):
    return models.chat().side_prompts[-1][-1].content


def test_only_what_the_message_entails_is_kept(tell, reads, fact):
    message = "ugh long day. i keep bees, hate wasps tho"
    reads[message] = "I keep bees.\n- I hate wasps.\nI keep wasps happy.\nI keep bees.\nI hate"
    assert sorted(tell(message)) == ["I hate wasps.", "I keep bees."]
    assert fact("keep bees").quote == "i keep bees, hate wasps tho"


@pytest.mark.parametrize(
    "unsound",
    ["I keep bees in Ghent.", "I keep 12 hives.", "I love them.", "My friend keeps bees."],
    ids=["name", "number", "pronoun", "relation"],
)
def test_what_is_invented_or_loose_is_dropped_even_if_nli_agrees(tell, reads, credulous, unsound):
    reads["i keep bees, three hives, love them"] = f"I keep 3 hives.\n{unsound}"
    assert tell("i keep bees, three hives, love them") == ["I keep 3 hives."]


def test_a_relation_that_nobody_gave_leaves_only_the_name(models, tell, reads):
    models.labels["messages"].append(("news", "Jo"))
    reads["Jo keeps bees"] = "My friend Jo keeps bees."
    assert tell("Jo keeps bees") == ["Jo keeps bees."]


def test_a_line_that_opens_with_a_pronoun_is_begun_again(tell, reads):
    reads |= {"My ": "sister is vegan.", "she is vegan": "She is vegan."}
    assert tell("saw my sister, she is vegan") == ["My sister is vegan."]


def test_chatter_that_the_model_lists_is_no_fact(models, tell, reads):
    models.labels["messages"].append(("nothing", r"^I see\.$"))
    reads["i see. i keep bees"] = "I see.\nI keep bees."
    assert tell("i see. i keep bees") == ["I keep bees."]


def test_a_pronoun_is_read_with_the_message_before_which_is_not_learned_twice(models, tell, reads, fact):
    models.labels["messages"].append(("news", "^she"))
    reads |= {"my aunt Zofia rang": "My aunt Zofia rang.", "lifts": "My aunt Zofia hates lifts.\nMy aunt Zofia rang."}
    assert tell("my aunt Zofia rang", "she hates lifts", days=0) == [
        "My aunt Zofia rang.",
        "My aunt Zofia hates lifts.",
    ]
    assert len(fact("rang").sources) == 1


def test_a_bare_answer_is_read_with_its_question(models, tell, reads):
    reads["Biscuit"] = "My dog is called Biscuit."
    assert tell("A: Lovely. What is your dog called?", "Biscuit") == ["My dog is called Biscuit."]
    assert "What is your dog called?" in prompt(models) and "Lovely" not in prompt(models)


def test_the_reader_is_told_of_the_people_mentioned_and_no_others(kith, models, tell, reads):
    kith.remember("My sister Ola is a nurse. My brother Tom is a vet.")
    reads["i hear Ola rows"] = "My sister Ola rows."
    assert "My sister Ola rows." in tell("i hear Ola rows")
    assert "sister" in prompt(models) and "Tom" not in prompt(models)


def test_a_secret_never_reaches_the_reader_even_as_context(models, tell, reads):
    reads["Ghent."] = "I live in Ghent."
    assert tell("My PIN is 4471 and I live in Ghent.", "i like it", days=0) == ["I live in Ghent."]
    assert "i like it" in str(models.chat().side_prompts) and "4471" not in str(models.chat().side_prompts)


def test_a_model_that_failed_its_trials_is_not_asked_and_own_sentences_are_kept(models, tell):
    message = "Nice day. My brother is a vet. He lives in Cork. I keep bees and I hate wasps. I row, is that odd?"
    assert sorted(tell(message)) == [
        "I hate wasps.",
        "I keep bees.",
        "I row.",
        "My brother is a vet. He lives in Cork.",
    ]
    assert models.chat().side_prompts == []


def test_an_own_sentence_with_nobody_behind_its_pronoun_is_not_kept(tell):
    assert tell("She took my car. I keep bees.") == ["I keep bees."]


def test_chatter_costs_no_model_call(models, tell, reads):
    assert tell("What's 17*23?", "thanks!", "Write a haiku", "How do I boil an egg?") == []
    assert models.chat().side_prompts == models.nli().pairs == []


def test_kiths_own_words_are_never_read(kith, models, tell, reads):
    tell("A: I live in Leeds. I find axolotls charming.", "ok", days=0)
    assert kith.facts(history=True) == models.chat().side_prompts == []


def test_pasted_words_are_not_the_users_life(kith, models, tell):
    models.labels["messages"].append(("borrowed", "^proofread"))
    assert tell("Proofread this: I am a surgeon. I want you to write in French.", "I keep bees.") == ["I keep bees."]
    kith.ask("Summarise", attachment="I am a surgeon.")
    assert tell() == ["I keep bees."]


def test_a_game_is_ignored_until_it_is_left(models, tell):
    models.labels["messages"].append(("leave", "stop the game"))
    messages = ("Let's pretend we're pirates.", "I own a galleon.", "Stop the game.", "I own a canoe.")
    assert tell(*messages, days=0) == ["I own a canoe."]


def test_a_game_ends_when_the_talk_moves_on(tell):
    assert tell("Let's pretend we're pirates.", "I own a galleon.", *["hm"] * 15, "I own a canoe.", days=0) == [
        "I own a canoe."
    ]


def test_a_game_ends_with_a_long_pause(kith, clock, tell):
    kith.ask("Let's pretend we're pirates.")
    kith.ask("I own a galleon.")
    clock.advance(hours=12)
    kith.ask("I own a canoe.")
    assert tell() == ["I own a canoe."]


def test_a_huge_message_is_read_only_at_its_ends(models, tell, reads):
    paste = " ".join(f"I measured {number} units on my gauge." for number in range(1200))
    reads["I keep bees."] = "I keep bees."
    assert len(paste) > 40_000
    assert tell(f"{paste} I keep bees.") == ["I keep bees."]
    shown = sum(len(asked[-1].content) for asked in models.chat().side_prompts)
    assert shown + sum(len(premise) for premise, _ in models.nli().pairs) < len(paste) / 5


def test_the_i_of_a_quotation_is_not_the_user(tell):
    assert tell('Got a card today. "I am a surgeon now." I keep bees.\n> I live in Ghent.') == ["I keep bees."]


def test_a_clause_that_gave_no_fact_is_read_by_itself(tell, reads):
    reads |= {"Message: i row on Sundays": "I row on Sundays.", "i keep bees, i row on Sundays": "I keep bees."}
    assert sorted(tell("i keep bees, i row on Sundays")) == ["I keep bees.", "I row on Sundays."]


def test_a_game_can_be_left_in_passing(models, tell):
    models.labels["messages"].append(("leave", "^enough of that$"))
    messages = ("Let's pretend we're pirates.", "I own a galleon.", "enough of that. I own a canoe.")
    assert tell(*messages, days=0) == ["I own a canoe."]


@pytest.mark.parametrize("chatter", ["The weather is foul.", "Hives everywhere.", "My name is not Jo."])
def test_a_line_that_is_about_no_one_is_dropped(tell, reads, credulous, chatter):
    message = "the weather is foul, hives everywhere, i keep bees with Jo"
    reads[message] = f"I keep bees with Jo.\n{chatter}"
    assert tell(message) == ["I keep bees with Jo."]


def test_a_place_is_not_taken_for_the_writers_name(tell, reads, credulous):
    message = "Ferran here. no water in my flat in Vigo again"
    reads[message] = "My name is Ferran.\nMy name is Vigo."
    assert tell(message) == ["My name is Ferran."]


def test_an_allergy_that_the_model_passes_over_is_kept_as_it_was_said(tell, reads):
    assert tell("i am allergic to quince") == ["I am allergic to quince."]


def test_so_is_someone_elses_with_the_sentence_that_says_whose(models, tell, reads):
    models.labels["messages"].append(("news", "allergic"))
    assert tell("Cake for Bruno. Sadly he is allergic to lupin") == ["Cake for Bruno. Sadly he is allergic to lupin."]
