"""Reading a GBNF grammar into a tree, for the servers that can't take one."""

import codecs
import re
from collections import deque
from dataclasses import dataclass

from assistant.core.errors import ModelError


@dataclass(frozen=True)
class Characters:
    ranges: tuple[tuple[str, str], ...]
    negated: bool = False


@dataclass(frozen=True)
class Rule:
    name: str


@dataclass(frozen=True)
class Repeat:
    node: "Node"
    least: int
    most: int | None


@dataclass(frozen=True)
class Choice:
    sequences: tuple[tuple["Node", ...], ...]


Node = str | Characters | Rule | Repeat | Choice
"""A string stands for itself."""

INVALID = "The grammar given to the chat model is not valid GBNF with a `root` rule."
_TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|\[(?:\\.|[^\]\\])*\]|\{[\d, ]+\}|#.*|[\w-]+(?:\s*::=)?|\S')
_CHARACTER = r"\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|.)|[^\\]"
_COUNTS = {"*": (0, None), "+": (1, None), "?": (0, 1)}


def read_grammar(grammar: str) -> dict[str, Choice]:
    """Each rule by its name."""
    tokens = deque(token for token in _TOKEN.findall(grammar) if not token.startswith("#"))
    rules = {}
    while tokens:
        if not (head := tokens.popleft()).endswith("::="):
            raise ModelError(INVALID)
        rules[head.removesuffix("::=").strip()] = _choice(tokens)
    return rules


def _choice(tokens: deque[str]) -> Choice:
    sequences: list[list[Node]] = [[]]
    while tokens and tokens[0] != ")" and not tokens[0].endswith("::="):
        token, sequence = tokens.popleft(), sequences[-1]
        if token == "|":
            sequences.append([])
        elif sequence and (counts := _counts(token)):
            sequence.append(Repeat(sequence.pop(), *counts))
        else:
            sequence.append(_atom(token, tokens))
    return Choice(tuple(map(tuple, sequences)))


def _counts(token: str) -> tuple[int, int | None] | None:
    if bounds := re.fullmatch(r"\{(\d+)(,(\d*))?\}", token.replace(" ", "")):
        return int(bounds[1]), None if bounds[3] == "" else int(bounds[3] or bounds[1])
    return _COUNTS.get(token)


def _atom(token: str, tokens: deque[str]) -> Node:
    if token == "(":
        inner = _choice(tokens)
        if tokens and tokens.popleft() == ")":
            return inner
    elif token == ".":
        return Characters((), negated=True)
    elif re.fullmatch(r"[\w-]+", token):
        return Rule(token)
    elif token[1:] and token[0] == '"':
        return "".join(map(_unescaped, re.findall(_CHARACTER, token[1:-1])))
    elif token[1:] and token[0] == "[":
        ranges = re.findall(f"({_CHARACTER})(?:-({_CHARACTER}))?", token[1:-1].removeprefix("^"))
        return Characters(tuple((_unescaped(low), _unescaped(high or low)) for low, high in ranges), token[1] == "^")
    raise ModelError(INVALID)


def _unescaped(written: str) -> str:
    return codecs.decode(written, "unicode_escape") if written[1:2] in tuple("xuUnrt") else written[-1]
