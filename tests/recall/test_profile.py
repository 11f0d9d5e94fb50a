import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from assistant.cli import recall as commands
from assistant.cli.root import app
from assistant.core.errors import InputError
from assistant.persona import profile
from assistant.persona.profile_headings import heading_of
from assistant.persona.profile_match import in_varied_order


@pytest.mark.parametrize(
    ("text", "heading"),
    [
        ("I live in Leeds.", "biography"),
        ("My dog is called Biscuit.", "biography"),
        ("My sister Ana is vegan.", "biography"),
        ("My son can't eat eggs and is allergic to nuts.", "biography"),
        ("I really love jazz.", "likes"),
        ("I don't like jazz.", "dislikes"),
        ("I can't stand coriander.", "dislikes"),
        ("I prefer trains to planes.", "preferences"),
        ("I'm learning Portuguese.", "interests"),
        ("I am allergic to peanuts.", "constraints"),
        ("I don't eat pork.", "constraints"),
        ("I'm no longer vegetarian.", "biography"),
        ("I want you to keep answers short.", "instructions"),
        ("I went to the shops.", None),
        ("I am terrified of moths.", "dislikes"),
        ("I won't shop at that chain.", "dislikes"),
        ("Cruises are not for me.", "dislikes"),
        ("Red wine gives me a headache.", "dislikes"),
        ("I find trains far more restful.", "preferences"),
        ("I can't wait for Friday.", None),
    ],
)
def test_headings(text, heading):
    assert heading_of(text) == heading


def test_only_the_users_own_lasting_facts_make_lines(home, believe):
    jazz, again = believe("I love jazz."), believe("I love jazz!")
    believe("I love opera.", speaker="assistant")
    believe("I love music.", origin="inferred")
    believe("I love this holiday.", expires_at=home.now().replace(year=2030))
    assert profile.waiting(home) == profile.step(home) == 1
    assert [(line.text, line.facts) for line in profile.read_profile(home).lines] == [
        ("I love jazz.", (jazz.id, again.id))
    ]
    assert profile.step(home) == 0


def test_a_line_goes_with_its_fact_even_before_the_refresh(home, believe):
    fact = believe("I live in Leeds.")
    profile.step(home)
    assert profile.read_profile(home).biography == "I live in Leeds."
    home.store.write([replace(fact, status="superseded")])
    assert profile.read_profile(home).lines == ()
    assert profile.step(home) == 1


def test_edits_survive_a_refresh(home, believe):
    believe("I love jazz.")
    believe("I hate rain.")
    profile.step(home)
    editor, (jazz, rain) = profile.ProfileEditor(home), profile.read_profile(home).lines
    editor.edit(jazz.id[:6], "I love bebop.")
    editor.hide(rain.id)
    editor.add("instructions", "Use metric units.")
    believe("I hate rain!")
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


def test_a_taste_that_repeats_another_waits_its_turn(models):
    embedder = models.embedder()
    vectors = embedder.embed_passages(["I hate raw onions", "I really hate raw onions", "Shellfish makes me ill"])
    worth = {0: 0.9, 1: 0.85, 2: 0.8}
    assert list(in_varied_order(worth, embedder, vectors)) == [0, 2, 1]
    assert list(in_varied_order(worth, None, None)) == [0, 1, 2]
    assert list(in_varied_order({}, embedder, vectors)) == []
