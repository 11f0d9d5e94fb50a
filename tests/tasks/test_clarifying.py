import pytest


@pytest.fixture(autouse=True)
def two_sams(kith, talk):
    talk("My brother Sam loves hiking.", "My colleague Sam is vegan.")
    kith.new_conversation()


@pytest.mark.parametrize("answer", ["the one from work", "my colleague", "the second one", "not my brother"])
def test_the_answer_joins_the_request_and_is_not_asked_again(talk, answer):
    assert talk("What should I get Sam?").say == "Do you mean your brother Sam or your colleague Sam?"
    assert talk(answer).query == "What should I get Sam? I mean my colleague Sam."
    assert talk("And where does Sam live?").say is None


def test_an_ignored_question_is_not_repeated(talk):
    assert talk("What should I get Sam?", "how far away is the moon?").query is None
    assert talk("What should I get Sam?").say is None


@pytest.mark.parametrize(
    "messages",
    [
        ["What should I get my brother Sam?"],
        ["Where could Sam go hiking?"],
        ["What should I get Sam for her birthday?"],
        ["I saw Sam today."],
        ["My brother Sam rang.", "What should I get Sam?"],
    ],
)
def test_no_question_when_it_can_be_settled(talk, messages):
    assert talk(*messages).say is None


def test_what_was_forgotten_is_not_offered(kith, talk):
    kith.forget(matching="colleague")
    assert talk("What should I get Sam?").say is None


@pytest.mark.parametrize(
    "message", ["What speed is my new router?", "was the hotel new?", "How often have I met Sam from Germany?"]
)
def test_an_adjective_is_no_name_and_a_name_with_its_place_is_clear(kith, talk, message):
    talk("I flew to New York.", "I have never seen New Zealand.")
    kith.new_conversation()
    assert talk(message).say is None


def test_a_pronoun_describes_nobody(kith, talk):
    talk("I know Sam from there.")
    kith.new_conversation()
    assert talk("What should I get Sam?").say == "Do you mean your brother Sam or your colleague Sam?"
