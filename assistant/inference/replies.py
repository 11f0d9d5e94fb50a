"""Filters over a reply that arrives in pieces. A tag or stop string may be split anywhere."""

import re
from collections.abc import Collection, Iterable, Iterator

from assistant.core.errors import ModelError

THINKING = {"<think>": "</think>", "<thinking>": "</thinking>", "[THINK]": "[/THINK]"}
THINKING_TAGS = (*THINKING, *THINKING.values())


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


def without_thinking(pieces: Iterable[str]) -> Iterator[str]:
    closing, tagged, spoke = None, False, False
    for text, is_tag in _split(pieces, THINKING_TAGS):
        if is_tag:
            tagged = True
            closing = None if text == closing else closing or THINKING.get(text)
        elif not closing and (text := text.lstrip() if tagged and not spoke else text):
            spoke = spoke or not text.isspace()
            yield text
    if closing and not spoke:
        raise ModelError("The chat model spent its whole reply thinking: choose one whose thinking can be turned off.")


def until_stop(pieces: Iterable[str], stops: Collection[str]) -> Iterator[str]:
    for text, is_stop in _split(pieces, [stop for stop in stops if stop]):
        if is_stop:
            return
        if text:
            yield text
