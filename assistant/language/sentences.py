"""Cutting text into sentences, and making one of some words."""

import re

SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z][a-z]\.)(?<!\bMrs\.)(?<!\b[A-Z]\.)(?<!^\d\.)(?<!\n\d\.)\s+|(?<=[。！？])|\n\s*"
)
_REQUEST_END = re.compile(
    r"(?<=[.!?;])(?<![ap]\.m\.)(?<!\d [ap]\.)(?<![ap]\. m\.)(?<!\b[DM]r\.)(?<!\bSt\.)(?<!Mrs\.) +|\n[\s*•-]*"
)
QUOTATION = re.compile(r'["“]([^"“”]*)["”]')
# Where a second statement with a subject of its own begins.
_JOINT = re.compile(r"(?<=\w[\w\]])(?:,? (?:and|but|so)|;) (?=(?:I|[Mm]y)\b(?:['’]\w+)? \w+ \w)")


def sentences(text: str) -> list[str]:
    return [sentence for piece in SENTENCE_END.split(text) if (sentence := piece.strip())]


def request_sentences(text: str) -> list[str]:
    """Unlike in prose, a semicolon starts another request, "Ok." is a sentence, and "6 p.m." ends none."""
    return [" ".join(piece.split()) for piece in _REQUEST_END.split(text) if piece.strip()]


def statements(text: str) -> list[str]:
    """Its sentences, with those that join two statements cut in two."""
    return [part for said in sentences(text) for part in _parts(said)]


def _parts(said: str) -> list[str]:
    parts = _JOINT.split(said)
    # "My sister and I live in Leeds" is one statement.
    return parts if all(len(part.split()) > 2 for part in parts) else [said]


def clauses(text: str) -> list[str]:
    """The runs of two words or more between punctuation marks."""
    return [clause for piece in re.split(r"[,.;:!?]+(?:\s|$)|[()\n]", text) if " " in (clause := piece.strip())]


def sentence(text: str) -> str:
    """With a capital and a full stop."""
    text = " ".join(text.split()).strip(" ,;:.!?…-–—")
    return f"{text[:1].upper()}{text[1:]}."
