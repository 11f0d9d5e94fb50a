import json
from dataclasses import replace
from itertools import count

import pytest
from typer.testing import CliRunner

from assistant.cli import recall as commands
from assistant.cli.root import app
from assistant.core.errors import InputError
from assistant.persona import profile
from tests.memory.building import fact as stored_fact


@pytest.fixture
def believe(home):
    """Store a fact as it is, by default a taste, and return it."""
    numbers = count()

    def store(text, **fields):
        number = next(numbers)
        fact = stored_fact(f"f{number}", text, minute=number, **{"category": "preference", "topic": "likes"} | fields)
        home.store.write([fact])
        return fact

    return store


def lines(kith):
    kith.run_jobs(only=["profile"])
    return [(line.heading, line.text) for line in kith.profile().lines]


def test_the_profile_is_in_the_order_in_which_a_friend_would_tell_it(kith, models):
    models.labels["facts"] += [("preference", "prefer"), ("interest", "learning"), ("routine", "every")]
    models.labels["facts"] += [("event", "shops"), ("family", "Ana")]
    told = [
        ("biography", "My name is Odile."),
        ("biography", "I work at the docks."),
        ("biography", "I live in Leeds."),
        ("biography", "My dog is called Biscuit."),
        ("biography", "My sister Ana is a nurse."),
        ("constraints", "My son is allergic to nuts."),
        ("likes", "I love jazz."),
        ("dislikes", "I hate coriander."),
        ("preferences", "I prefer trains to planes."),
        ("interests", "I'm learning Portuguese."),
        ("routines", "I swim every morning."),
        ("now", "I will repaint the hall."),
        ("instructions", "I want you to keep answers short."),
    ]
    left_out = ["I went to the shops.", "I'm so tired.", "My brother loves opera."]
    kith.remember(" ".join([*left_out, *(text for _, text in reversed(told))]))
    assert lines(kith) == told


def test_a_person_gets_one_line_and_the_latest_name_is_the_one_shown(kith):
    for note in ("My name is Odile.", "My sister Ana rows.", "My name is Dilly.", "My sister Ana skis."):
        kith.remember(note)
    assert [text for _, text in lines(kith)] == ["My name is Dilly.", "My sister Ana skis."]


def test_a_plan_leaves_the_profile_when_it_is_over(kith, clock):
    kith.remember("I'm flying to Oulu tomorrow.")
    assert [heading for heading, _ in lines(kith)] == ["now"]
    clock.advance(days=3)
    assert kith.profile().lines == ()


def test_only_the_users_own_lasting_facts_make_lines(home, believe):
    jazz, again = believe("I love jazz."), believe("I love jazz!")
    believe("I love opera.", speaker="assistant")
    believe("I love music.", origin="inferred")
    believe("I love this holiday.", category="mood")
    assert profile.waiting(home) == profile.step(home) == 1
    assert [(line.text, line.facts) for line in profile.read_profile(home).lines] == [
        ("I love jazz.", (jazz.id, again.id))
    ]
    assert profile.step(home) == 0


def test_a_line_goes_with_its_fact_even_before_the_refresh(home, believe):
    fact = believe("I live in Leeds.", category="lasting", topic="home")
    profile.step(home)
    assert profile.read_profile(home).biography == "I live in Leeds."
    home.store.write([replace(fact, status="superseded")])
    assert profile.read_profile(home).lines == ()
    assert profile.step(home) == 1


def test_edits_survive_a_refresh(home, believe):
    believe("I love jazz.")
    believe("I hate rain.", topic="dislikes")
    profile.step(home)
    editor, (jazz, rain) = profile.ProfileEditor(home), profile.read_profile(home).lines
    editor.edit(jazz.id[:6], "I love bebop.")
    editor.hide(rain.id)
    editor.add("instructions", "Use metric units.")
    believe("I hate rain!", topic="dislikes")
    profile.step(home)
    assert [line.text for line in profile.read_profile(home).lines] == ["I love bebop.", "Use metric units."]


def test_bad_edits_are_explained(home):
    editor = profile.ProfileEditor(home)
    for edit, message in (
        (lambda: editor.add("moods", "x"), "no heading"),
        (lambda: editor.add("likes", " "), "1 to 500"),
        (lambda: editor.hide("abc"), "No line"),
    ):
        with pytest.raises(InputError, match=message):
            edit()


def test_the_commands(kith, believe, monkeypatch):
    monkeypatch.setattr(commands, "open_kith", lambda: kith)
    fact = believe("I love jazz.")
    kith.run_jobs(only=["profile"])

    def run(*arguments):
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert result.exit_code == 0
        return result.stdout

    (line,) = json.loads(run("profile", "--json"))["lines"]
    assert line["facts"] == [fact.id]
    run("profile", "edit", line["id"][:8], "I", "love", "bebop.")
    run("profile", "add", "dislikes", "Queues.")
    assert "I love bebop." in run("profile")
    run("profile", "hide", line["id"])
    assert "bebop" not in run("profile")
    assert [hit["id"] for hit in json.loads(run("recall", "jazz", "-k", "1", "--json"))] == [fact.id]
    assert "I love jazz." in run("recall", "jazz", "--kind", "fact")
