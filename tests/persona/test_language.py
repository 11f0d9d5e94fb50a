from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.persona.language import answers
from assistant.persona.language.atomic import as_head, as_sentence
from assistant.persona.language.claim import read_claim
from assistant.persona.language.dates import anchor, undated
from assistant.persona.language.own_words import in_role_play
from assistant.persona.language.references import acquaintances
from assistant.persona.language.statements import noted, statements
from assistant.persona.secrets import holds_secret

WEDNESDAY = datetime(2025, 3, 12, 9, tzinfo=UTC)


def said(message, before="", known=()):
    return [statement.text for statement in statements(message, before, acquaintances(known))]


@pytest.mark.parametrize(
    ("message", "facts"),
    [
        ("My dog is called Biscuit and I live in Leeds.", ["My dog is called Biscuit.", "I live in Leeds."]),
        ("I live in Oslo and work at a bakery", ["I live in Oslo.", "I work at a bakery."]),
        ("My wife and I keep hens.", ["My wife and I keep hens."]),
        ("I love fish and chips", ["I love fish and chips."]),
        ("btw im diabetic, what can i snack on", ["I'm diabetic."]),
        ("been rowing since march", ["I've been rowing since march."]),
        ("Just adopted a ferret!", ["I just adopted a ferret."]),
        ("As a beekeeper, which veil should I buy?", ["I'm a beekeeper."]),
        ("I've played piano since I was five.", ["I've played piano since I was five."]),
        ("My brother is a vet. He lives in Cork.", ["My brother is a vet.", "My brother lives in Cork."]),
        ("I'm not vegan, my son is.", ["I'm not vegan.", "My son is vegan."]),
        ("From now on, keep your answers short.", ["I want you to keep your answers short."]),
        ("Any gift ideas for my niece Freya?", ["I have a niece called Freya."]),
    ],
)
def test_what_was_asserted_is_found(message, facts):
    assert said(message) == facts


@pytest.mark.parametrize(
    "message",
    [
        "Do I need a visa?",
        "I wish I lived by the sea.",
        "If I had a boat and I lived in Split, I would sail daily.",
        "I think that makes sense, I'll try it.",
        "I love it!",
        "Proofread this: I am a surgeon and I live in Lima.",
        'She wrote "I am leaving the firm" last night',
        "> I have three children\nWhat does she mean?",
        "```\n// I own this lock\n```",
        "Imagine I'm a pilot. I fly to Rome daily.",
        "My neighbour thinks I'm a spy.",
        "I'm a billionaire. Just kidding!",
        "I'm looking for some tips on pruning.",
        "Dear Sir,\nI am the owner of the shop.",
        "How do you say I am a nurse and I work nights in Czech?",
    ],
)
def test_what_was_not_asserted_is_not(message):
    assert said(message) == []


def test_a_known_name_is_spelled_out_unless_two_people_share_it():
    assert said("Ana got a puppy", known=["My sister Ana is vegan."]) == ["My sister Ana got a puppy."]
    assert said("Ana got a puppy", known=["My sister Ana is vegan.", "My boss Ana is strict."]) == []


def test_role_play_lasts_until_it_is_ended():
    assert in_role_play(["Let's pretend we are spies.", "I have the microfilm."])
    assert not in_role_play(["Let's pretend we are spies.", "ok stop the game"])


@pytest.mark.parametrize(
    ("question", "answer", "fact"),
    [
        ("Nice! Where do you work?", "Siemens", "I work at Siemens"),
        ("What's your cat called?", "Miso.", "My cat is called Miso"),
        ("How old are you?", "41", "I am 41 years old"),
        ("How many kids do you have?", "Three", "I have three kids"),
        ("Do you drive?", "nope", "I do not drive"),
    ],
)
def test_a_short_answer_is_read_with_its_question(question, answer, fact):
    assert answers.combined(answers.asked(question), answers.short_answer(answer)).strip() == fact


def test_an_offer_is_not_a_question_about_the_user():
    assert answers.asked("Would you like a recipe?") is None
    assert answers.asked("Do you want more detail?") is None


@pytest.mark.parametrize(
    ("note", "facts"),
    [
        ("User lives in Leeds and has a dog", ["I live in Leeds.", "I have a dog."]),
        ("Prefers short answers", ["I prefer short answers."]),
        ("Occupation: PhD student", ["My occupation is PhD student."]),
        ("The spare key is with Priya", ["The spare key is with Priya."]),
    ],
)
def test_notes_are_put_in_the_first_person_or_kept_whole(note, facts):
    assert [statement.text for statement in noted(note)] == facts


@pytest.mark.parametrize(
    ("statement", "dated", "lapses_in_days"),
    [
        ("I ran a race yesterday.", "I ran a race on 11 March 2025.", None),
        ("I got married on Saturday.", "I got married on 8 March 2025.", None),
        ("I quit three months ago.", "I quit in December 2024.", None),
        ("I swim on Monday.", "I swim on Monday.", None),
        ("I'm flying to Rome on Friday.", "I'm flying to Rome on 14 March 2025.", 2),
        ("I'm in Bern this week.", "I'm in Bern in the week of 10 March 2025.", 4),
        ("I'm so tired.", "I'm so tired.", 2),
        ("I'm tired every winter.", "I'm tired every winter.", None),
        ("I'm planning to repaint the hall.", "I'm planning to repaint the hall.", 90),
    ],
)
def test_relative_times_become_dates_and_passing_things_lapse(statement, dated, lapses_in_days):
    text, expires_at = anchor(statement, WEDNESDAY)
    assert (text, expires_at and (expires_at - WEDNESDAY).days) == (dated, lapses_in_days)


@given(st.integers(0, 3000), st.sampled_from(["yesterday", "last week", "last month", "two days ago", "last weekend"]))
def test_dates_can_always_be_taken_out_again(days, when):
    assert undated(anchor(f"I sold my bike {when}.", WEDNESDAY + timedelta(days=days))[0]) == "I sold my bike."


@pytest.mark.parametrize(
    ("fact", "attribute", "state"),
    [
        ("I finally moved to Porto in the week of 3 March 2025.", "home", "I live in Porto."),
        ("My sister Ana joined Kestrel.", "employer", "My sister Ana works at Kestrel."),
        ("These days my favorite band is Low.", "my band favourite", "My favorite band is Low."),
        ("I got laid off.", "", "I don't have a job."),
        ("I have a cat.", "", "I have a cat."),
    ],
)
def test_a_change_is_read_as_the_state_that_it_leaves(fact, attribute, state):
    claim = read_claim(fact)
    assert (claim.attribute, claim.state) == (attribute, state)


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("my password is hunter2", True),
        ("The door code is 4471", True),
        ("pin 0000", True),
        ("swordfish is my password", True),
        ("I use k7Qm2Zx9Lp4Vt8Rw3Hs6Yd1B", True),
        ("My card is 4111 1111 1111 1111", True),
        ("I use a password manager", False),
        ("I collect enamel pins", False),
    ],
)
def test_secrets_are_recognised(text, secret):
    assert holds_secret(text) == secret


def test_facts_go_to_atomic_and_back():
    assert as_head("I often walk my dog.") == "PersonX often walks PersonX's dog"
    assert as_head("My dog is old.") is None
    assert as_sentence("xWant", "to feed his dog") == "I want to feed my dog."
    assert as_sentence("xEffect", "PersonX gets tired") == "I get tired."
    assert as_sentence("oWant", "to thank PersonX") == "Others want to thank me."
    assert as_sentence("xAttr", "none") is None


PIECES = (
    "I|I'm|my|My sister Ana|and|but|because|,|.|?|:|\"|'|\n|moved to|Porto|she|it|no more|yesterday|in 999 years"
    "|User|is|as a|999|✨|(|\\1"
)


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES.split("|")) | st.text(max_size=6), max_size=14).map(" ".join))
def test_any_text_gives_whole_sentences_or_nothing(text):
    for statement in [*statements(text, text, {"ana": "My sister Ana"}), *noted(text)]:
        assert statement.text.endswith(".")
        assert read_claim(anchor(statement.text, WEDNESDAY)[0]).state
    if answer := answers.short_answer(text):
        assert answers.combined("Where do you live", answer) != ""


@pytest.mark.parametrize(
    ("message", "stated"),
    [
        ("I avoid prawns because I'm allergic to them.", ["I avoid prawns.", "I'm allergic to prawns."]),
        ("I only drink herbal and Japanese leaf teas.", ["I only drink herbal and Japanese leaf teas."]),
        ("I will never buy a diesel.", ["I will never buy a diesel."]),
        ("I only consider ground-floor flats.", ["I only consider ground-floor flats."]),
        ("I only wanted to say hi.", []),
        ("Scented candles give me migraines.", ["Scented candles give me migraines."]),
    ],
)
def test_aversions_are_kept_whole(message, stated):
    assert [found.text for found in statements(message)] == stated
