"""A list of facts about the user is told from a document about, or by, someone else. The cases are model-labelled."""

import pytest

from assistant.core.records import Turn
from assistant.transfer.reading.files import from_text
from assistant.transfer.whose import is_fact_list

PREDICATES = "- Is allergic to latex\n- Lives in Ghent\n- Has asthma\n- Plays the oboe\n"
FIRST_PERSON = "I have moved to Graz.\nI am expecting twins.\nMy wife is a pilot.\nI am allergic to eggs.\n"
MINE = [
    ("a.txt", "I am vegan.\nMy dog is called Rex.\n"),
    ("a.txt", "I am vegan.\n\nMy dog is called Rex.\n"),
    ("a.txt", "User is vegan."),
    ("a.md", "# Memories\n\n- I am vegan\n- I run"),
    ("a.md", "- I am vegan\n- I run"),
    ("1.txt", PREDICATES),
    ("1.txt", "Allergic to latex\nLives in Ghent\nHas asthma\nPlays the oboe\nDoesn't drive"),
    ("my_saved_memories_2025.txt", PREDICATES),
    ("some-facts-about-me.md", "Age: 41\nHome: Ghent"),
    ("1.txt", f"Things you should know about me\n\n{FIRST_PERSON}"),
]
NOT_MINE = [
    ("gran.md", f"# Gran\n\n{PREDICATES}"),
    ("Xiomara.md", f"---\ntags: [people]\n---\n{PREDICATES}"),
    ("1.md", f"---\ntitle: Xiomara\n---\n{PREDICATES}"),
    ("1.md", f"# Bartholomew\n\n{PREDICATES}"),
    ("1.txt", f"Bartholomew\n\n{PREDICATES}"),
    ("1.txt", f"Dear Kit,\n{FIRST_PERSON * 3}Love, Zelda"),
    ("letter-from-zelda.txt", FIRST_PERSON),
    ("1.md", f"# About me\n\n- I row\n\n## My younger sister\n\n{PREDICATES}"),
    ("1.txt", "I am the caretaker.\nI live on site.\nMy door is red.\nAlways pay Zed in cash.\nNever use the lift."),
    ("1.txt", "Name: Zelda Voss\nAllergy: latex\nPhone: 555 0100"),
    ("1.txt", "I am a surgeon in Oslo."),
    ("memoir.md", "I was born at sea.\n\nMy father was a pirate."),
    ("a.md", "# Chapter one\n\nI was born at sea.\n\nMy father was a pirate."),
    ("a.txt", "I was born on a ship that\nwas bound for Lima, and my\nfather was its cook."),
    ("shopping.txt", "- milk\n- eggs"),
]


def mistakes(home):
    return [case for case in MINE + NOT_MINE if is_fact_list(home, from_text(*case)) != (case in MINE)]


def test_with_no_embedder_the_words_of_a_title_decide(home, models):
    del models.installed["embedder"]
    assert mistakes(home) == []


@pytest.mark.real
def test_with_a_real_embedder(real_kith):
    assert mistakes(real_kith._home) == []


def test_someone_elses_list_is_never_mined_and_the_users_own_is_shown(kith, home, models, save):
    del models.installed["embedder"]
    summary = kith.import_file(save(f"# Gran\n\n{PREDICATES}", "gran.md"))
    assert summary.facts == () and [turn.pending for turn in home.store.all(Turn)] == [()]
    summary = kith.import_file(save("Is left-handed\nKeeps bees", "1.txt"))
    assert "Taken as facts about you:\n- Is left-handed\n- Keeps bees" in summary.describe()


def test_a_list_under_the_users_own_name_is_theirs(kith, home, models):
    del models.installed["embedder"]
    note = from_text("Xiomara.md", f"# Xiomara\n\n{PREDICATES}")
    assert not is_fact_list(home, note)
    kith.remember("My name is Xiomara.")
    assert is_fact_list(home, note)
