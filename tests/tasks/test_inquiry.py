import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant import Assistant
from assistant.core.events import Recalled
from assistant.dialogue.clarifying.answers import Answer, read_answer
from assistant.dialogue.clarifying.inquiry import Inquiry
from tests.selecting import step

LEASES = {
    "flat.md": "The lease of the flat runs until June. The deposit was 900 pounds.",
    "car.md": "The lease of the car allows 8,000 miles a year.",
    "allotment.md": "Under the lease of the allotment, no bonfires are allowed.",
    "garage.md": "The garage lease needs one month of notice.",
    "boat.md": "The boat mooring lease is paid quarterly.",
}
REQUEST = "Tell me about the lease"


def add(kith, folder, files):
    (folder := folder / "files").mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    kith.import_file(folder, text_as="document")


@pytest.fixture
def leases(kith, tmp_path):
    add(kith, tmp_path, LEASES)


def offered(move):
    return next(name for name in LEASES if name in move.say)


def left(kith, move):
    hits = kith.recall(move.query, kinds=["document"])
    return [hit.speaker.rpartition("/")[2] for hit in hits if hit.id not in move.ruled_out]


def test_a_yes_keeps_only_what_was_offered_and_is_carried_over(kith, talk, leases):
    name = offered(talk(REQUEST))
    for move in (talk("yes"), talk("Tell me more about the lease")):
        assert move.say is None
        assert left(kith, move) == [name]


def test_each_no_rules_one_out_and_the_third_ends_the_questions(kith, talk, leases):
    names = [offered(talk(message)) for message in (REQUEST, "no", "nope")]
    move = talk("not that one")
    assert (move.say, move.query) == (None, REQUEST)
    assert len(set(names)) == 3
    assert set(left(kith, move)) == LEASES.keys() - set(names)


def test_a_description_ends_the_questions(kith, talk, leases):
    wanted = "car.md" if offered(talk(REQUEST)) == "boat.md" else "boat.md"
    move = talk(f"no, the {wanted[:-3]} one")
    assert (move.say, move.may_tell_facts) == (None, False)
    assert left(kith, move)[0] == wanted


def test_a_no_that_describes_the_file_offered_does_not_lose_it(kith, talk, leases):
    name = offered(talk(REQUEST))
    assert left(kith, talk(f"no, I mean {LEASES[name][-22:]}"))[0] == name


@pytest.mark.parametrize("message", ["I don't know", "any of them", "just answer", "doesn't matter", "skip"])
def test_a_shrug_gets_the_answer_at_once(kith, talk, leases, message):
    move = talk(REQUEST, message)
    assert (move.say, move.query) == (None, REQUEST)
    assert len(left(kith, move)) == len(LEASES)


@pytest.mark.parametrize(
    "message", ["How far away is the moon?", "My sister had a baby", "When does the flat lease end?", "thanks"]
)
def test_another_message_is_taken_as_it_is_and_the_question_is_not_repeated(talk, leases, message):
    move = talk(REQUEST, message)
    assert (move.say, move.query, move.may_tell_facts) == (None, None, True)
    assert talk(REQUEST).say is None


def test_never_mind_drops_the_request(talk, leases):
    assert talk(REQUEST, "never mind").say == "All right."


@pytest.mark.parametrize("message", ["lease", "I'm curious about that lease", "How long is the lease?"])
def test_any_wording_gets_a_question_when_recall_is_spread(kith, talk, tmp_path, models, monkeypatch, message):
    add(kith, tmp_path, {name: f"{text} It is long." for name, text in LEASES.items()})
    monkeypatch.setattr(models.reranker(), "score", lambda _, texts: [0.0] * len(texts))
    move = talk(message)
    assert (move.dialogue, move.may_tell_facts) == ("clarify", True)


@pytest.mark.parametrize(("lead", "asks"), [(3, True), (6, True), (12, False)])
def test_the_same_wording_gets_none_when_one_thing_stands_out(talk, leases, models, monkeypatch, lead, asks):
    monkeypatch.setattr(models.reranker(), "score", lambda _, texts: [lead * ("boat" in text) - 4 for text in texts])
    assert (talk(REQUEST).dialogue == "clarify") == asks


@pytest.mark.parametrize(("message", "asks"), [(REQUEST, True), ("How much is the lease?", False)])
def test_a_pointed_question_needs_a_nearer_tie(kith, talk, tmp_path, models, monkeypatch, message, asks):
    add(kith, tmp_path, {name: LEASES[name] for name in ("car.md", "boat.md")})
    monkeypatch.setattr(models.reranker(), "score", lambda _, texts: [2.5 * ("boat" in text) for text in texts])
    assert (talk(message).dialogue == "clarify") == asks


@pytest.mark.parametrize(
    "message",
    [
        "Tell me about all the leases",
        "I'm so fed up with this lease",
        "When does the lease end?",
        "What do you know about volcanoes?",
        "Tell me about the quarterly boat mooring lease",
        "What did I say about the lease yesterday?",
    ],
)
def test_many_clear_messages_are_passed_without_the_reranker(talk, leases, models, monkeypatch, message):
    monkeypatch.setattr(models.reranker(), "score", lambda *_: pytest.fail("The reranker was run."))
    assert talk(message).say is None


@pytest.mark.parametrize("messages", [["I signed the garage lease.", REQUEST], ["Tell me about bonfires and deposits"]])
def test_a_subject_in_hand_and_things_that_match_different_words_get_no_question(talk, leases, messages):
    assert talk(*messages).say is None


def test_a_word_in_answer_to_the_chat_model_is_no_request(kith, talk, leases, models):
    models.chat().replies.append("What is on your mind?")
    list(kith.chat("I can't sleep"))
    assert talk("the lease").say is None


def test_it_can_be_turned_off(home, leases, models):
    with Assistant.open(home.folder, settings={"dialogue.clarify": False}, _models=models) as quiet:
        assert step(quiet, REQUEST).say is None


def test_copies_and_sections_of_one_file_are_one_thing(kith, talk, tmp_path):
    text = "# Rent\nThe lease sets the rent.\n# Pets\nThe lease forbids pets."
    add(kith, tmp_path, {"flat.md": text, "backup.md": text})
    assert talk(REQUEST).say is None


def test_a_file_with_no_telling_name_is_quoted(kith, talk, tmp_path):
    add(kith, tmp_path, {"scan-1.txt": LEASES["car.md"], "scan-2.txt": LEASES["boat.md"]})
    assert talk(REQUEST).say.endswith(tuple(f"“{LEASES[name][:-1]}”?" for name in ("car.md", "boat.md")))


def test_a_sort_may_be_named_by_what_it_belongs_to(kith, talk):
    talk("The lease on my flat ends in March.", "The lease for my car costs 240 a month.")
    kith.new_conversation()
    assert talk("Tell me about the lease").say.endswith(("lease on your flat?", "lease for your car?"))


def test_sorts_of_one_thing_in_conversation_are_told_apart(kith, talk):
    talk("The budget meeting ran late.", "I dreaded the meeting with the bank.")
    kith.new_conversation()
    assert talk("What did I say about the meeting?").say.endswith(("budget meeting?", "meeting with the bank?"))


def test_several_remarks_on_one_thing_get_no_question(kith, talk):
    talk("The wedding is in May.", "I bought shoes for the wedding.", "It will be a big wedding.")
    kith.new_conversation()
    assert talk("What did I say about the wedding?").say is None


def test_forgetting_takes_a_pending_question_with_it(kith, talk, leases):
    name = offered(talk(REQUEST))
    kith.forget(matching=name[:-3])
    assert talk("yes").query is None


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Yes, I want to know about the deposit.", Answer("yes", "the deposit")),
        ("no not the car i want the flat", Answer("no", "the flat", "not the car ")),
        ("the other one", Answer("no")),
        ("I'm not sure, the blue one", Answer("unsure", "the blue one")),
        ("the Norway one", Answer("", "the Norway one")),
    ],
)
def test_reading_an_answer(text, answer):
    assert read_answer(text) == answer


@given(st.text(max_size=60))
def test_whatever_follows_a_no_the_offer_never_joins_the_query(rest):
    inquiry = Inquiry(request=REQUEST, subject="lease", offers=[("zeppelin.md", "A zeppelin lease.", ["1"])])
    assert "zeppelin" not in inquiry.heard(read_answer(f"No, {rest}")).query


@pytest.mark.real
def test_the_reply_draws_on_the_file_that_was_meant(real_kith, tmp_path):
    add(real_kith, tmp_path, {name: LEASES[name] for name in ("flat.md", "car.md")})
    real_kith.run_jobs(only=["index"])
    refused = "flat.md" if "flat.md" in step(real_kith, REQUEST).say else "car.md"
    recalled = next(event for event in real_kith.chat("no") if isinstance(event, Recalled))
    assert [hit.text for hit in recalled.hits] == [LEASES["car.md" if refused == "flat.md" else "flat.md"]]
