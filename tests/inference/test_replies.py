import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.core.errors import ModelError
from assistant.inference.replies import until_stop, without_thinking


def cut(text, places):
    edges = [0, *sorted(place % (len(text) + 1) for place in places), len(text)]
    return [text[start:end] for start, end in zip(edges, edges[1:], strict=False)]  # noqa: RUF007


CUTS = st.lists(st.integers(0, 200), max_size=30)


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        ("<think>\nsecret\n</think>\n\nHello", "Hello"),
        ("[THINK]secret[/THINK] Hello <thinking>more</think> secret</thinking>there", "Hello there"),
        ("</think>\nHello", "Hello"),
        ("Hello<think>never closed", "Hello"),
        ("<|channel|>analysis<|message|>secret<|end|><|start|>assistant<|channel|>final<|message|>Hi<|return|>", "Hi"),
        ("Hi<|start|>assistant<|channel|>commentary to=x <|constrain|>json<|message|>{}<|call|>", "Hi"),
        ("<|channel>thought\nsecret<channel|>Hello", "Hello"),
        ("Phi ends a turn with <|end|>, I think", "Phi ends a turn with <|end|>, I think"),
        (" 1 < 2, <thin ice> and <", " 1 < 2, <thin ice> and <"),
    ],
)
@given(places=CUTS)
def test_thinking_is_removed_wherever_the_pieces_are_cut(reply, shown, places):
    assert "".join(without_thinking(cut(reply, places))) == shown


@pytest.mark.parametrize(
    "reply", ["<think>on and on", "<think>done</think>\n", "<|channel|>analysis<|message|>done<|end|>"]
)
def test_a_reply_that_is_all_thought_is_an_error_not_an_empty_reply(reply):
    with pytest.raises(ModelError, match=r"thinking.*kith models use"):
        list(without_thinking(reply))


@given(st.text("ab\n", max_size=30), st.text("ab\n", min_size=1, max_size=4), CUTS)
def test_a_stop_string_ends_the_reply_wherever_the_pieces_are_cut(reply, stop, places):
    assert "".join(until_stop(cut(reply, places), [stop])) == reply.split(stop)[0]


def test_text_that_cannot_begin_a_tag_is_not_held_back():
    pieces = iter(["Hello", " there"])
    assert next(without_thinking(pieces)) == "Hello"
    assert list(pieces) == [" there"]
