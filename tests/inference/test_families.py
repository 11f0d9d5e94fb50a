"""Hybrid models, channels and the makers' sampling, on the real llama.cpp with tiny models."""

import pytest

from assistant.core.cancel import Cancel, Cancelled
from assistant.core.models import Message, Sampling
from assistant.inference.catalog import Decoding, Entry, decoding_of, load_catalog
from assistant.inference.llama.checkpoints import MOST, Checkpoint, thinned
from assistant.inference.llama.context import CPU_CHUNK, Context
from assistant.inference.llama.engine import Engine
from assistant.inference.llama.weights import Weights
from tests.inference.tiny import HARMONY, write_tiny

TALK = [Message("system", "Be brief. " * 60), Message("user", "Hello"), Message("assistant", "Hi. " * 40)]
WORDS = Sampling(max_tokens=12, grammar="root ::= [a-z]{12}")


@pytest.fixture(scope="module")
def hybrid_file(tmp_path_factory):
    return write_tiny(tmp_path_factory.mktemp("hybrid") / "hybrid.gguf", hybrid=True)


@pytest.fixture
def hybrid(hybrid_file):
    return Engine(hybrid_file, 1, 4096, 0, Decoding())


def cost(engine, call):
    before = engine.tokens_read
    call()
    return engine.tokens_read - before


def enter(engine, *messages):
    return cost(engine, lambda: list(engine.stream([*TALK, *messages], Sampling(max_tokens=1))))


def test_at_enter_a_hybrid_reads_one_token_of_a_draft_that_it_has_seen(hybrid):
    hybrid.warm([*TALK, Message("user", "Where are my keys?")])
    assert enter(hybrid, Message("user", "Where are my keys?")) == 1


def test_a_hybrid_rereads_little_of_a_changed_draft_or_a_rewritten_reply(hybrid):
    hybrid.warm([*TALK, Message("user", "Where are my kes")])
    asked = Message("user", "Where are my keys?")
    assert enter(hybrid, asked) < 2 * CPU_CHUNK
    reply = "".join(hybrid.stream([*TALK, asked], WORDS))
    assert enter(hybrid, asked, Message("assistant", reply), Message("user", "Thanks")) < 4 * CPU_CHUNK
    assert hybrid.tokens_read < 2 * len(hybrid.prompt(TALK))


def test_a_hybrids_side_prompts_take_turns_and_score_as_if_read_afresh(hybrid):
    def ask(topic, word):
        return hybrid.score([Message("system", f"{topic}! " * 90), Message("user", word)], ["Yes", "Not so"], "")

    fresh = ask("Fruits", "pear")
    for topic, word in [("Fruits", "fig"), ("Birds", "wren"), ("Birds", "owl")]:
        ask(topic, word)
    assert cost(hybrid, lambda: ask("Fruits", "brick")) < 3 * CPU_CHUNK
    assert ask("Fruits", "pear") == pytest.approx(fresh, abs=0.02)


def test_winding_a_hybrid_back_gives_the_logits_of_a_fresh_reading(hybrid_file):
    weights = Weights(hybrid_file, 0)
    wound, fresh = Context(weights, 1024, 1), Context(weights, 1024, 1)
    tokens = weights.tokenise("the quick brown fox " * 20)
    for kept in (len(tokens), 390, 200, 33, 5):
        wound.read(tokens)
        changed = [*tokens[:kept], *weights.tokenise("zz")]
        fresh.clear()
        assert wound.read(changed) == pytest.approx(fresh.read(changed), abs=0.01)


def test_a_hybrid_that_was_interrupted_within_a_chunk_goes_on_rightly(hybrid_file):
    class Late(Cancel):
        looks = 0

        def check(self):
            super().check()
            self.looks += 1
            if self.looks == 4:
                self.cancel()

    weights = Weights(hybrid_file, 0)
    stopped, fresh = Context(weights, 1024, 1), Context(weights, 1024, 1)
    tokens = weights.tokenise("the quick brown fox " * 20)
    with pytest.raises(Cancelled), Late().active():
        stopped.read(tokens)
    assert stopped.read(tokens) == pytest.approx(fresh.read(tokens), abs=0.01)
    assert stopped.tokens_read == len(tokens)


def test_checkpoints_are_few_and_lie_closest_at_the_end():
    kept = []
    for length in range(32, 4000, 32):
        kept = thinned([*kept, Checkpoint(length, b"")], fork=640)
    lengths = [checkpoint.length for checkpoint in kept]
    assert (len(lengths), 640 in lengths) == (MOST, True)
    for back in (10, 100, 300, 1000):
        assert lengths[-1] - max(length for length in lengths if length <= lengths[-1] - back) <= 3 * back + 32


def test_a_model_with_channels_answers_in_the_final_one_and_stops_at_its_end(tmp_path):
    # Left to itself after "assistant" it opens a channel, and after its message it starts another.
    follows = {"t": "<|channel|>", "<|channel|>": "x", "x": "x", "<|message|>": "H", "H": "i", "i": "<|end|>"}
    path = write_tiny(tmp_path / "oss.gguf", template=HARMONY, follows=follows | {"<|end|>": "x"})
    engine = Engine(path, 1, 512, 0, Decoding())
    assert "".join(engine.stream([Message("user", "Hello")], Sampling(max_tokens=9))) == "Hi"
    assert engine.complete([Message("user", "Hello")], Sampling(max_tokens=9), "H") == "i"


def test_the_makers_sampling_holds_unless_a_temperature_is_given(hybrid_file):
    def replies(makers, temperature):
        engine = Engine(hybrid_file, 1, 512, 0, makers)
        samplings = [Sampling(6, temperature, grammar=WORDS.grammar, seed=seed) for seed in range(4)]
        return len({engine.complete([Message("user", "Hi")], sampling, "") for sampling in samplings})

    assert replies(Decoding(temperature=2), None) == 4
    assert replies(Decoding(temperature=2), 0) == 1
    assert replies(Decoding(temperature=2, top_k=1), None) == replies(Decoding(temperature=2, top_p=0.01), None) == 1


def test_each_catalogue_model_has_its_makers_sampling_whenever_it_was_installed():
    names = [entry.name for entry in load_catalog().entries.values() if entry.role == "chat"]
    recorded = {name: decoding_of(Entry(name, "chat", "", "", "ready")) for name in names}
    assert Decoding() not in recorded.values()
    assert recorded["qwen3-4b"] == Decoding(0.7, 0.8, 20)


@pytest.mark.parametrize(("settings", "sent"), [({}, None), ({"chat.temperature": 0.3}, 0.3)])
def test_a_reply_leaves_sampling_to_the_makers_unless_the_user_has_set_it(tmp_path, models, settings, sent):
    from assistant import Assistant

    seen = []
    models.chat().stream = lambda _, sampling: seen.append(sampling.temperature) or iter(["Hello."])
    with Assistant.open(tmp_path, settings=settings, _models=models) as kith:
        kith.ask("Good morning")
    assert seen == [sent]
