import json

import pytest

from assistant.core.records import Turn
from tests.memory.building import dialogue, fact


@pytest.fixture
def left(home):
    about = {"person": "p1", "person_name": "Ola", "person_role": "sister"}
    said = "Ola is a vet. She is ill. She owes rent. I row."
    home.store.write([*dialogue("a", said), fact("vet", "Ola is a vet.", "a0", **about)])
    return lambda: home.store.get(Turn, "a0").text


def test_the_likely_are_listed_and_unticked_by_number(cli, left):
    code, out, err = cli("forget", "--person", "sister", stdin="7\n2\ny\n")
    assert code == 0 and "part of turn a0: Ola is a vet.\nLikely" in out and "2 [ ]" in out and "Answer y/N" in err
    assert left() == "She owes rent. I row."


def test_a_script_keeps_some_or_all_of_the_likely(cli, left):
    def planned(*flags):
        return json.loads(cli("forget", "--matching", "Ola", "--json", *flags)[1])

    ill, _ = planned("--dry-run")["likely"]
    assert [one["kept"] for one in planned("--dry-run", "--keep", ill["id"][:8])["likely"]] == [True, False]
    assert cli("forget", "--matching", "Ola")[0] == 1 and left().startswith("Ola")
    erased = planned("--only-certain", "--yes")
    assert (erased["erased"], erased["trimmed"]) == ({"fact": 1, "turn": 1}, ["a0"])
    assert left() == "She is ill. She owes rent. I row."


def test_a_secret_is_masked_unless_it_is_to_be_kept(cli, home):
    assert "[secret]" in cli("ask", "My PIN is 4471")[2] and cli("remember", "My PIN is 5582")[0] == 1
    assert cli("ask", "--keep-secret", "My PIN is 6693")[2] == ""
    assert "7704" in cli("remember", "--keep-secret", "My PIN is 7704")[1]
    said = [turn.text[10:] for turn in home.store.stream(Turn) if turn.role != "assistant"]
    assert said == ["[secret]", "6693", "7704"]
