"""A grammar as a JSON Schema, the one kind of constraint that Ollama and LM Studio take.

The answer is asked for as `{"answer": LINE}` or `{"answer": [LINE, ...]}`, and each line is held to a pattern. Servers
apply a pattern to the JSON text itself, so none has a line break, a quotation mark or a backslash in it.
"""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any

from pydantic_core import from_json

from assistant.core.errors import ModelError
from assistant.inference.server.gbnf import INVALID, Characters, Choice, Node, Repeat, Rule, read_grammar

KEY = "answer"
_STAND_INS = {'"': "＂", "\\": "＼", "\t": "␉", "\r": "␍"}
"""Written in place of what JSON would escape, where a grammar calls for it."""
_TO_STAND_INS = str.maketrans(_STAND_INS)
_FROM_STAND_INS = str.maketrans({stand_in: real for real, stand_in in _STAND_INS.items()})
_NEVER_IN_JSON = r"\x00-\x1f\x22\x5c"

Patterns = tuple[str, ...]
"""Alternatives. With none, nothing matches."""


@dataclass(frozen=True)
class _Lines:
    """What a part of a grammar can write, cut at its line breaks."""

    unbroken: Patterns = ()
    first: Patterns = ()
    middle: Patterns = ()
    last: Patterns = ()
    fewest_breaks: int = 0
    most_breaks: float = 0
    each: Patterns = ()
    """One pattern for each line, if they are always the same lines."""


def _line(pattern: str) -> _Lines:
    return _Lines((pattern,), each=(pattern,))


_BREAK = _Lines(first=("",), last=("",), fewest_breaks=1, most_breaks=1, each=("", ""))
_ANY_LINE = (f"[^{_NEVER_IN_JSON}]*",)
_ANYTHING = _Lines(_ANY_LINE, _ANY_LINE, _ANY_LINE, _ANY_LINE, most_breaks=math.inf)


@dataclass(frozen=True)
class AnswerForm:
    schema: dict[str, Any]
    listed: bool

    @property
    def request(self) -> str:
        example = self.write("first line\nnext line" if self.listed else "your answer")
        return f"Give your answer as JSON, in the form {example}"

    def write(self, text: str) -> str:
        text = text.translate(_TO_STAND_INS)
        return json.dumps({KEY: text.split("\n") if self.listed else text}, ensure_ascii=False)

    def read(self, written: str) -> str | None:
        """The answer, as far as it got. None if this is not an answer in the form."""
        try:
            answer = from_json(written.strip().removeprefix("```json"), allow_partial="trailing-strings")[KEY]
            return "\n".join([answer] if isinstance(answer, str) else answer).translate(_FROM_STAND_INS)
        except (ValueError, LookupError, TypeError):
            return None


def answer_form(grammar: str) -> AnswerForm:
    """It allows all that the grammar does, but for quotation marks in free text.

    It allows more where the number of lines varies, since any may then come in any place, and where a rule recurs.
    """
    lines = _cut(Rule("root"), read_grammar(grammar), frozenset())
    if len(lines.each) == 1:
        value = _string(lines.each[0])
    else:
        value = {"type": "array", "minItems": lines.fewest_breaks + 1}
        value |= {"maxItems": int(lines.most_breaks) + 1} if math.isfinite(lines.most_breaks) else {}
        if lines.each:
            value["prefixItems"] = list(map(_string, lines.each))
        else:
            value["items"] = _string(_either((*lines.unbroken, *lines.first, *lines.middle, *lines.last)))
    schema = {"type": "object", "properties": {KEY: value}, "required": [KEY], "additionalProperties": False}
    return AnswerForm(schema, len(lines.each) != 1)


def _string(pattern: str) -> dict[str, Any]:
    return {"type": "string"} | ({"pattern": f"^{pattern}$"} if pattern else {"maxLength": 0})


def _cut(node: Node, rules: Mapping[str, Choice], within: frozenset[str]) -> _Lines:
    match node:
        case Rule(name):
            if name not in rules:
                raise ModelError(INVALID)
            return _ANYTHING if name in within else _cut(rules[name], rules, within | {name})
        case Choice(sequences):
            parts = [[_cut(part, rules, within) for part in sequence] for sequence in sequences]
            return _one_of([reduce(_then, sequence, _line("")) for sequence in parts])
        case Repeat(repeated, least, most):
            return _repeated(_cut(repeated, rules, within), least, most)
        case Characters():
            return _characters(node)
        case _:
            # Only what must be is escaped: llama.cpp takes any other escape for one of its own.
            lines = re.sub(r"[][^$.(){}|*+?]", r"\\\g<0>", node.translate(_TO_STAND_INS)).split("\n")
            return reduce(lambda before, line: _then(_then(before, _BREAK), line), map(_line, lines))


def _characters(node: Characters) -> _Lines:
    def written(character: str) -> str:
        return f"\\x{ord(character):02x}" if character.isascii() and not character.isalnum() else character

    ranges = [
        pair if node.negated or pair[0] != pair[1] else (_STAND_INS.get(pair[0], pair[0]),) for pair in node.ranges
    ]
    listed = "".join("-".join(map(written, dict.fromkeys(ends))) for ends in ranges if ends != ("\n",))
    if node.negated:
        return _line(f"[^{listed}{_NEVER_IN_JSON}]")
    return _one_of([_line(f"[{listed}]")] * bool(listed) + [_BREAK] * (("\n",) in ranges))


def _either(patterns: Patterns) -> str:
    """Groups are plain ones, and no alternative is empty: llama.cpp knows no others."""
    some = [pattern for pattern in dict.fromkeys(patterns) if pattern]
    optional = "?" * ("" in patterns)
    return f"({'|'.join(some)}){optional}" if some[1:] or (some and optional) else "".join(some)


def _joined(*parts: Patterns) -> Patterns:
    return ("".join(map(_either, parts)),) if all(parts) else ()


def _then(one: _Lines, other: _Lines) -> _Lines:
    return _Lines(
        _joined(one.unbroken, other.unbroken),
        one.first + _joined(one.unbroken, other.first),
        one.middle + _joined(one.last, other.first) + other.middle,
        _joined(one.last, other.unbroken) + other.last,
        one.fewest_breaks + other.fewest_breaks,
        one.most_breaks + other.most_breaks,
        (*one.each[:-1], one.each[-1] + other.each[0], *other.each[1:]) if one.each and other.each else (),
    )


def _one_of(options: list[_Lines]) -> _Lines:
    if len(options) == 1:
        return options[0]
    unbroken = tuple(pattern for option in options for pattern in option.unbroken)
    if not any(option.most_breaks for option in options):
        return _line(_either(unbroken))
    return _Lines(
        unbroken,
        tuple(pattern for option in options for pattern in option.first),
        tuple(pattern for option in options for pattern in option.middle),
        tuple(pattern for option in options for pattern in option.last),
        min(option.fewest_breaks for option in options),
        max(option.most_breaks for option in options),
    )


def _repeated(part: _Lines, least: int, most: int | None) -> _Lines:
    once = _either(part.unbroken)
    unbroken = f"({once}){{{least},{'' if most is None else most}}}" if once else ""
    if not part.most_breaks or most == 0:
        return _line(unbroken)
    between = (f"({once})*" if once else "",)
    return _Lines(
        (unbroken,) if part.unbroken or not least else (),
        _joined(between, part.first),
        part.middle + _joined(part.last, between, part.first),
        _joined(part.last, between),
        least * part.fewest_breaks,
        (most or math.inf) * part.most_breaks,
    )
