"""Cutting text into sentences, and making one of some words."""

import re

SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z][a-z]\.)(?<!\bMrs\.)(?<!\b[A-Z]\.)(?<!^\d\.)(?<!\n\d\.)\s+|(?<=[。！？])|\n\s*"
)


def sentences(text: str) -> list[str]:
    return [sentence for piece in SENTENCE_END.split(text) if (sentence := piece.strip())]


def clauses(text: str) -> list[str]:
    """The runs of two words or more between punctuation marks."""
    return [clause for piece in re.split(r"[,.;:!?]+(?:\s|$)|[()\n]", text) if " " in (clause := piece.strip())]


def sentence(text: str) -> str:
    """With a capital and a full stop."""
    text = " ".join(text.split()).strip(" ,;:.!?…-–—")
    return f"{text[:1].upper()}{text[1:]}."
