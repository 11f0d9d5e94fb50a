from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.core.errors import InputError
from assistant.language.when.periods import period_of
from assistant.memory.query import read_query
from assistant.memory.recall import recall

NOW = datetime(2026, 3, 10, 12, tzinfo=UTC)  # A Tuesday.


def best(home, query, **options):
    return recall(home, query, **options)[0]


def test_names_accents_exact_strings_and_cjk_are_found(home, models, tell):
    del models.installed["reranker"]
    cases = {
        "cafe sao joao": "We met at Café São João.",
        "Zoë": "Zoe lent me a ladder.",
        "Who is Will?": "Will is my neighbour.",
        "東京": "来週は東京大学に行きます",
        "猫": "我的猫叫小白",
        "서울": "저는 서울에서 살아요",
        "ERR-4021": "The pump shows ERR-4021.",
        '"green door"': "It is the green door.",
        "What did I buy?": "I bought a kayak.",
    }
    for text in (*cases.values(), "The door was not green at all, but a green gate by a door.", "Code 4021 is no ERR."):
        tell(text)
    assert {query: best(home, query).text for query in cases} == cases


def test_the_end_of_a_long_turn_is_found_once(home, tell):
    tell("Nothing much happened today. " * 200 + "The spare key is under the gnome.")
    (hit,) = recall(home, "spare key gnome")
    assert hit.text.endswith("under the gnome.")


def test_an_answer_is_found_through_its_question(home, tell):
    tell(("assistant", "What is your tortoise called?"), "Gerald.")
    tell("The weather is poor.")
    assert "Gerald." in [hit.text for hit in recall(home, "tortoise", k=2)]


def test_a_fact_is_a_key_to_its_source(home, tell, believe):
    (turn,) = tell("Coeliac, sadly.")
    believe("I avoid gluten.", sources=(turn.id,))
    assert [hit.id for hit in recall(home, "gluten", kinds=["turn"])] == [turn.id]


def test_kinds_narrow_the_search(home, tell, believe):
    tell("I like chess.")
    tell("Chess openings.", role="document", speaker="chess.md")
    believe("I like chess.")
    assert {hit.kind for hit in recall(home, "chess")} == {"turn", "document", "fact"}
    assert [(hit.kind, hit.speaker) for hit in recall(home, "chess", kinds=["document"])] == [("document", "chess.md")]


def test_an_ended_fact_appears_only_as_history_and_a_guess_as_a_guess(home, believe):
    believe("I live in Leeds.", status="superseded")
    believe("I live on a boat.", expires_at=NOW - timedelta(days=1))
    believe("I live in Hull.", status="retracted")
    believe("I live in Porto.")
    believe("I live well.", origin="inferred")
    assert [hit.text for hit in recall(home, "Where do I live?")] == ["I live in Porto.", "I live well. (a guess)"]
    past = [hit.text for hit in recall(home, "Where did I live before?")]
    assert "I live in Leeds. (no longer current)" in past
    assert not any("Hull" in text for text in past)


def test_time_picks_among_like_turns(home, tell):
    for days, dish in ((0, "soup"), (6, "curry"), (55, "stew")):
        tell(f"I cooked {dish}.", at=NOW - timedelta(days=days))
    assert "curry" in best(home, "What did I cook last week?", now=NOW).text
    assert "stew" in best(home, "What did I cook in January?", now=NOW).text
    assert "curry" in best(home, "What did we talk about last week?", now=NOW).text
    assert "soup" in best(home, "What did I cook last week?", now=(NOW + timedelta(days=7)).replace(tzinfo=None)).text


def test_an_event_dates_a_query(home, tell):
    tell("My gym is Ironworks.", at=NOW - timedelta(days=90))
    tell("I moved to Porto.", at=NOW - timedelta(days=60))
    tell("My gym is Solinca.", at=NOW - timedelta(days=30))
    for side, gym in (("before", "Ironworks"), ("after", "Solinca")):
        assert gym in next(hit.text for hit in recall(home, f"Which gym {side} I moved?") if "gym" in hit.text)


@pytest.mark.parametrize(
    ("query", "start", "end"),
    [
        ("last week", "2026-03-02", "2026-03-09"),
        ("yesterday", "2026-03-09", "2026-03-10"),
        ("last Tuesday", "2026-03-03", "2026-03-04"),
        ("last weekend", "2026-03-07", "2026-03-09"),
        ("in March", "2026-03-01", "2026-04-01"),
        ("last March", "2025-03-01", "2025-04-01"),
        ("in May", "2025-05-01", "2025-06-01"),
        ("last summer", "2025-06-01", "2025-09-01"),
        ("on 7 May, 2023", "2023-05-07", "2023-05-08"),
        ("on May 7th 2023", "2023-05-07", "2023-05-08"),
        ("October 2023", "2023-10-01", "2023-11-01"),
        ("2024-02-29", "2024-02-29", "2024-03-01"),
        ("in 2022", "2022-01-01", "2023-01-01"),
        ("5 days ago", "2026-03-05", "2026-03-06"),
        ("in the last two months", "2026-01-10", "2026-03-11"),
        ("the week before 9 June 2023", "2023-06-02", "2023-06-10"),
    ],
)
def test_periods(query, start, end):
    period = period_of(f"What happened {query}?", NOW)
    assert [f"{datetime.fromtimestamp(time, UTC):%F}" for time in (period.start, period.end)] == [start, end]


@pytest.mark.parametrize("query", ["May I ask?", "We march on.", "2023-02-31", "my last name", "room 2019"])
def test_what_is_no_period(query):
    assert period_of(query, NOW) is None


PIECES = ["last", "999", "0", "years", "ago", "in", "May", "31", "2099", "before", "'", "past", "猫", "\0", "week"]


@given(st.lists(st.sampled_from(PIECES), max_size=7))
def test_any_query_can_be_read(words):
    query = read_query(" ".join(words), NOW)
    assert query.period is None or query.period.start < query.period.end
    assert 0 <= query.coverage("last May") <= 1


def test_the_scale_of_an_embedder_changes_nothing(home, models, tell, embed):
    for text in ("I play cello and piano.", "My cello needs strings.", "I play darts.", "It rained."):
        tell(text)
    embed()
    before = [(hit.id, round(hit.score, 2)) for hit in recall(home, "play cello")]
    embed_queries = models.embedder().embed_queries
    models.embedder().embed_queries = lambda texts: embed_queries(texts) * 40
    assert [(hit.id, round(hit.score, 2)) for hit in recall(home, "play cello")] == before


@pytest.mark.parametrize(
    ("options", "message"), [({"query": " "}, "empty"), ({"k": 0}, "1 or more"), ({"kinds": ["turns"]}, "no kind")]
)
def test_bad_calls_are_explained(home, options, message):
    with pytest.raises(InputError, match=message):
        recall(home, **{"query": "x"} | options)


def test_odd_queries_find_nothing_in_peace(home, tell):
    assert recall(home, "anything") == []
    tell("hello")
    assert [recall(home, query) for query in ("?!", "'; DROP --", "\ud83d", "x" * 50_000)] == [[]] * 4
