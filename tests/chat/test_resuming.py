"""The opening that one process keeps for the next, on the real llama.cpp with a tiny model whose tokens are bytes."""

import json
from dataclasses import replace

import pytest

from assistant import Assistant
from assistant.chat import resuming
from assistant.core.models import Message
from assistant.core.opening import kept_opening
from assistant.core.settings import Settings
from assistant.dialogue.selector import Selector
from assistant.inference.catalog import Decoding
from assistant.inference.llama.chat import LlamaChat
from assistant.inference.llama.engine import Engine
from tests.inference.tiny import TOKENS, write_tiny

TALK = [Message("system", "Be brief. " * 30), Message("user", "Hello"), Message("assistant", "Hi.")]
OPENING = 1000
"""The system prompt has more bytes than this, and a short exchange far fewer."""


@pytest.fixture
def home(home, tmp_path):
    chat = LlamaChat("tiny", write_tiny(tmp_path / "tiny.gguf"), 1, 4096, 0, Decoding())
    home.models.installed["chat"] = chat
    yield replace(
        home, settings=Settings(chat={"reply_tokens": 4, "temperature": 0, "check_replies": False, "recall_tokens": 0})
    )
    chat.close()


def ask_afresh(home, text, *, incognito=False):
    """As one run of `kith ask`. Returns how many tokens the model had to read."""
    home.models.chat().close()
    with Assistant(home) as kith:
        if incognito:
            kith.new_conversation(incognito=True)
        kith.ask(text)
    return home.models.chat().tokens_read()


def kept_words(home):
    headers = (json.loads(path.read_bytes().partition(b"\n")[0]) for path in home.folder.glob("opening/*"))
    spelled = (TOKENS[token] for header in headers for token in header["tokens"])
    return bytes(int(one[1:-1], 16) for one in spelled if one[1] == "0").decode(errors="replace").replace("▁", " ")


@pytest.mark.parametrize("hybrid", [False, True])
def test_a_restored_model_reads_only_what_is_new_and_expects_the_same(tmp_path, hybrid):
    path, file = write_tiny(tmp_path / "tiny.gguf", hybrid=hybrid), tmp_path / "state"
    first, second = (Engine(path, 1, 4096, 0, Decoding()) for _ in range(2))
    assert not first.keep(TALK[:1], file) and not file.exists()
    file.touch()
    first.clear()
    assert first.keep(TALK, file)
    second.restore(file)
    prompt = first.prompt([*TALK, Message("user", "Well?")])
    theirs, ours = (engine._context(side=False).read(prompt) for engine in (first, second))
    assert ours.tolist() == theirs.tolist() and second.tokens_read < 50


@pytest.mark.parametrize("fault", ["torn", "holed", "not a state", "another model"])
def test_a_file_that_cannot_be_trusted_is_passed_over(tmp_path, fault):
    path, file = write_tiny(tmp_path / "tiny.gguf"), tmp_path / "state"
    file.touch()
    assert Engine(path, 1, 4096, 0, Decoding()).keep(TALK, file)
    data = file.read_bytes()
    spoilt = {"torn": data[:-8], "holed": data[:-4096] + bytes(4096), "not a state": b"\xff[]"}
    file.write_bytes(spoilt.get(fault, data))
    engine = Engine(write_tiny(tmp_path / "other.gguf") if fault == "another model" else path, 1, 4096, 0, Decoding())
    engine.restore(file)
    engine.warm(TALK)
    assert engine.tokens_read > len(TALK[0].content)


def test_one_shot_turns_read_the_opening_once_and_little_of_the_conversation(home):
    texts = [
        f"Tell me about the number {number}, and say what it is most often used for, and by whom, and why."
        for number in range(5)
    ]
    first, *later = (ask_afresh(home, text) for text in texts)
    assert first > OPENING and max(later) < 400
    # A fresh window would have let go of it by now.
    assert texts[0] in kept_words(home)
    (file,) = home.folder.glob("opening/*")
    assert file.stat().st_mode & 0o077 == 0


def test_incognito_starts_from_the_kept_opening_and_keeps_none(home):
    assert ask_afresh(home, "Hello", incognito=True) > OPENING and kept_opening(home.folder) is None
    ask_afresh(home, "Hello")
    assert ask_afresh(home, "Hello", incognito=True) < OPENING


def test_forgetting_reaches_the_kept_opening(home):
    ask_afresh(home, "The zither that I found in the attic needs new strings.")
    ask_afresh(home, "Hello")
    assert "zither" in kept_words(home)
    Assistant(home).forget(matching="zither")
    assert kept_words(home) == ""
    ask_afresh(home, "Hello")
    assert "Hello" in kept_words(home) and "zither" not in kept_words(home)


@pytest.mark.parametrize("moment", ["before the window", "before the draft", "while it is written"])
def test_a_forgetting_in_another_process_is_never_undone_by_a_turn_under_way(home, monkeypatch, moment):
    ask_afresh(home, "The zither that I found in the attic needs new strings.")
    owner, name = {
        "before the window": (Selector, "choose"),
        "before the draft": (resuming, "_draft"),
        "while it is written": (LlamaChat, "keep"),
    }[moment]
    step = getattr(owner, name)

    def after_forgetting(*arguments):
        Assistant(home).forget(matching="zither")
        monkeypatch.undo()
        return step(*arguments)

    monkeypatch.setattr(owner, name, after_forgetting)
    ask_afresh(home, "Hello")
    assert "zither" not in kept_words(home)
