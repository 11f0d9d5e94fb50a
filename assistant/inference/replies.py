"""Filters over a reply that arrives in pieces. A tag or stop string may be split anywhere."""

import re
from collections.abc import Collection, Iterable, Iterator

from assistant.core.errors import ModelError

THINKING = {"<think>": "</think>", "<thinking>": "</thinking>", "[THINK]": "[/THINK]", "<|channel>": "<channel|>"}
THINKING_TAGS = (*THINKING, *THINKING.values())
_START, _CHANNEL, _MESSAGE = "<|start|>", "<|channel|>", "<|message|>"
_ENDS = ("<|end|>", "<|return|>", "<|call|>")
FINAL_CHANNEL = f"{_CHANNEL}final{_MESSAGE}"
"""In gpt-oss's format a reply is several messages, each with a header. Only those after this one are for the user."""


class OnlyThoughtError(ModelError):
    """The model reasoned, and said nothing."""

    def __init__(self, mend: str = "choose one whose thinking can be turned off, with `kith models use`") -> None:
        super().__init__(f"The chat model spent its whole reply thinking: {mend}.")


def _split(pieces: Iterable[str], marks: Collection[str]) -> Iterator[tuple[str, bool]]:
    """Runs of text and whole marks, each with whether it is a mark. Only what could begin a mark is held back."""
    pattern = re.compile("|".join(map(re.escape, marks)) or "(?!)")
    beginnings = {mark[:length] for mark in marks for length in range(1, len(mark))}
    longest = max(map(len, beginnings), default=0)
    held = ""
    for piece in pieces:
        held += piece
        while found := pattern.search(held):
            yield held[: found.start()], False
            yield found.group(), True
            held = held[found.end() :]
        cut = next((at for at in range(max(0, len(held) - longest), len(held)) if held[at:] in beginnings), len(held))
        yield held[:cut], False
        held = held[cut:]
    yield held, False


def _final_channel(pieces: Iterable[str]) -> Iterator[str]:
    header: str | None = None
    shown, marked, spoke = True, False, False
    for text, is_mark in _split(pieces, (_START, _CHANNEL, _MESSAGE, *_ENDS)):
        if is_mark and text in (_START, _CHANNEL):
            header, shown, marked = "", False, True
        elif is_mark and marked:
            header, shown = None, text == _MESSAGE and (header or "").split()[:1] == ["final"]
        elif header is not None:
            header += text
        elif shown:
            spoke = spoke or bool(text.strip())
            yield text
    if marked and not spoke:
        raise OnlyThoughtError


def without_thinking(pieces: Iterable[str]) -> Iterator[str]:
    closing, tagged, spoke, thought = None, False, False, False
    for text, is_tag in _split(_final_channel(pieces), THINKING_TAGS):
        if is_tag:
            tagged = True
            closing = None if text == closing else closing or THINKING.get(text)
        elif closing:
            thought = thought or bool(text.strip())
        elif text := text.lstrip() if tagged and not spoke else text:
            spoke = spoke or not text.isspace()
            yield text
    if (closing or thought) and not spoke:
        raise OnlyThoughtError


def until_stop(pieces: Iterable[str], stops: Collection[str]) -> Iterator[str]:
    for text, is_stop in _split(pieces, [stop for stop in stops if stop]):
        if is_stop:
            return
        if text:
            yield text
