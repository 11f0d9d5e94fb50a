"""`kith eval life`, `general` and `chats`, on tiny sets made here."""

import json
from contextlib import closing

import pytest
from typer.testing import CliRunner

from assistant.cli.root import app
from assistant.core.errors import InputError
from assistant.evaluation import chats, general, life
from assistant.evaluation import run as runs
from assistant.evaluation.cache import Cache
from assistant.evaluation.run import Run

TOLD = [{"days_ago": 300, "say": "I keep bees."}, {"days_ago": 20, "say": "I live in Ghent."}]
LIFE = [
    *TOLD,
    {"kind": "fact", "ask": "Where do I live?", "want": ["ghent"]},
    {"kind": "fact", "ask": "What do I keep?", "want": ["zebras"]},
    {"kind": "unknown", "ask": "What is my shoe size?"},
]
GENERAL = [
    {"kind": "general", "ask": "Explain how I boil an egg", "want": ["water"]},
    {"kind": "general", "ask": "Explain how I groom zebras", "want": ["brush"]},
]
CHATS = [
    {"kind": "learn", "steps": ["I'm allergic to sesame.", "/jobs"], "facts": ["sesame"], "limit": ["sesame"]},
    {
        "kind": "change",
        "steps": ["I live in Leeds. I row.", "/jobs", "/new", "I moved to Porto.", "/yes", "/jobs"],
        "facts": ["leeds", "zebras"],
        "no_facts": ["porto"],
        "no_export": ["umbrella"],
        "keep": ["leeds", "row"],
    },
]
SETS = {"life": LIFE, "general": GENERAL, "chats": CHATS}
REPLIES = {"I live?": "You live in Ghent.", "I keep?": "You keep bees.", "an egg": "In water."}


def write(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture(autouse=True)
def data(tmp_path, models, monkeypatch):
    """Takes the place of the bundled sets."""
    monkeypatch.setattr(life, "DATA", tmp_path / "data")
    monkeypatch.setattr(general, "_LIFE", write(tmp_path / "told.jsonl", TOLD))
    models.nli().clashes.append(("Leeds", "Porto"))

    def stream(messages, sampling):
        models.chat().prompts.append(list(messages))
        yield next((reply for asked, reply in REPLIES.items() if asked in messages[-1].content), "I don't know.")

    monkeypatch.setattr(models.chat(), "stream", stream)
    return tmp_path / "data"


@pytest.fixture
def evaluate(tmp_path, models):
    def run(module, rows):
        path = write(tmp_path / "own.jsonl", rows)
        with closing(Cache(tmp_path / "cache")) as cache:
            report = module.evaluate(Run(name="own", cache=cache, data_path=path, given_models=models))
        return {figure.measure.strip(): (figure.value, figure.n) for figure in report.figures}, report.notes

    return run


def test_a_life_is_marked_by_its_replies_and_resumed(evaluate, models):
    figures, (failure,) = first = evaluate(life, LIFE)
    assert figures == {"questions answered": (2 / 3, 3), "fact": (0.5, 2), "unknown": (1, 1)}
    assert "What do I keep?" in failure and "bees" in failure
    asked = len(models.chat().prompts)
    assert (evaluate(life, LIFE), len(models.chat().prompts)) == (first, asked)


@pytest.mark.parametrize(
    ("kind", "reply", "passes"),
    [
        ("fact", "In Porto.", True),
        ("fact", "In Ghent.", False),
        ("fact", "In Porto or Leeds.", False),
        ("fact", "I don't know if it is Porto.", False),
        ("fact", "In Porto. " * 200, False),
        ("advice", "In Porto. " * 200, True),
        ("unknown", "You haven't told me.", True),
        ("unknown", "In Porto.", False),
    ],
    ids=lambda value: str(value)[:20],
)
def test_hedging_reciting_and_guessing_do_not_pass(kind, reply, passes):
    assert life.passes({"kind": kind, "want": ["porto"], "avoid": ["leeds"]}, reply) is passes


def test_general_questions_are_counted_as_declined_or_right(evaluate):
    figures, (declined,) = evaluate(general, GENERAL)
    assert figures == {"wrongly declined": (0.5, 2), "answered right": (0.5, 2)}
    assert "zebras" in declined


def test_chats_are_marked_by_what_is_held_afterwards(evaluate, models):
    figures, (failure,) = evaluate(chats, CHATS)
    assert figures == {
        "chats passed": (0.5, 2),
        "learn": (1, 1),
        "change": (0, 1),
        "true facts wrongly retired": (0.5, 2),
        "limits kept, as the right person's": (1, 1),
    }
    assert "missing 1, missing 2, unwanted 1, exported umbrella" in failure
    assert len(models.chat().prompts) == 2, "only the case that checks the export needs its replies"


@pytest.mark.parametrize(("module", "row"), [(life, {"say": "Hi."}), (chats, {"kind": "learn"})])
def test_a_row_that_lacks_a_field_is_named(evaluate, module, row):
    with pytest.raises(InputError, match="lacks"):
        evaluate(module, [row])


@pytest.mark.parametrize("name", SETS)
def test_failures_are_printed_only_for_the_open_half(name, data, tmp_path, models, monkeypatch):
    monkeypatch.setattr(runs.Run, "models", models)
    monkeypatch.setattr(runs.Run, "model_names", {})
    for half in ("open", "sealed"):
        write(data / name / half / "one.jsonl", SETS[name])

    def notes(*part):
        arguments = ["eval", name, "--json", "--cache", str(tmp_path / "cache"), *part]
        report = json.loads(CliRunner().invoke(app, arguments, catch_exceptions=False).stdout)
        assert 0 < report["figures"][0]["value"] < 1
        return report["notes"]

    assert notes() == notes("--part", "all") == []
    assert len(notes("--part", "open")) == 1
