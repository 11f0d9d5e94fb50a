from datetime import UTC, datetime, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.core.records import Fact
from assistant.persona.language.claim import read_claim
from assistant.persona.pool import Pool

START = datetime(2025, 1, 1, tzinfo=UTC)
TEXTS = ["I live in Leeds.", "I live in Porto.", "I love Porto.", "I have a dog.", "I walk my dog in Leeds."]


def fact(id, text, day):
    at = START + timedelta(days=day)
    return Fact(id=id, text=text, speaker="user", said_at=at, learned_at=at, updated_at=at)


FACTS = st.builds(fact, st.sampled_from("abcdef"), st.sampled_from(TEXTS), st.integers(0, 2))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.lists(FACTS, unique_by=lambda one: one.id), min_size=1, max_size=4))
def test_a_pool_holds_its_latest_facts_newest_first_whatever_it_held_before(states):
    pool = Pool()
    for facts in states:
        pool.update(facts, lambda one: read_claim(one.text))
    newest = sorted(facts, key=lambda one: (one.said_at, one.id), reverse=True)
    assert [filed.fact for filed in pool.newest_first()] == newest
    assert [filed.fact for filed in pool.newest_first("word", ["porto"])] == [f for f in newest if "Porto" in f.text]
    assert [filed.fact for filed in pool.newest_first("attribute", ["home"])] == [f for f in newest if "live" in f.text]


def test_only_new_and_changed_facts_are_read():
    pool, read = Pool(), []
    kept, changed, new = fact("a", TEXTS[0], 0), fact("b", TEXTS[2], 1), fact("c", TEXTS[3], 2)
    pool.update([kept, fact("b", TEXTS[1], 1)], lambda one: read_claim(one.text))
    pool.update([kept, changed, new], lambda one: read.append(one.id) or read_claim(one.text))
    assert sorted(read) == ["b", "c"]
