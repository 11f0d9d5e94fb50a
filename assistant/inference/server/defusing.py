"""Servers read control tokens in any text, so a pasted one could forge a turn."""

import re

CONTROL_TOKEN = re.compile(
    r"(?=<[|｜][^<>\s]{1,40}>|<[^<>\s]{1,40}\|>|</?(?:s|bos|eos|think)>|<(?:start|end)_of_\w+>"
    r"|\[/?(?:INST|SYSTEM_PROMPT|THINK)\])(.)"
)
"""A server's vocabulary can't be seen, so these are the spellings that the common families use."""


def defuse(text: str) -> str:
    """A zero-width space inside a control token keeps it text."""
    return CONTROL_TOKEN.sub("\\1\u200b", text.encode(errors="replace").decode())
