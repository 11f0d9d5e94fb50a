"""The items of a JSON file, one at a time: its lines, the elements of its array, or its one value.

The standard decoder does the parsing. Streaming parsers built on YAJL fail on the lone surrogates that real exports
hold, and can't name a line.
"""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from assistant.core.errors import InputError
from assistant.transfer import limits
from assistant.transfer.incoming import Skip
from assistant.transfer.sources import JSON_SUFFIXES, SourceFile

_CHUNK = 2**18
_OPENING = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:[{"\]]|\[\s*[\[{])|"\{\\[n"])')
# JSON that was copied out of a chat comes in a code fence, or under a comment.
_WRAPPING = r"(?:```|//|#)[^\n]*"
_BETWEEN_ITEMS = re.compile(rf"(?:[\s,]+|{_WRAPPING})*")
_DECODER = json.JSONDecoder(strict=False)


def is_json(source: SourceFile) -> bool:
    with source.text() as text:
        return source.suffix in JSON_SUFFIXES or bool(_OPENING.match(text.read(_CHUNK)))


def read_items(source: SourceFile, text: IO[str]) -> Iterator[tuple[int, Any]]:
    """Each item with the line on which it starts. An item that can't be parsed comes as a `Skip`."""
    try:
        yield from _lines(source, text) if _one_per_line(source) else _values(source, text)
    except RecursionError:
        raise _too_deep(source) from None


def _one_per_line(source: SourceFile) -> bool:
    with source.text() as text:
        head = text.read(_CHUNK)
    head = head[_next_item(head, 0) :]
    if head.startswith(("[", '"')):
        return False
    # Indented JSON has no whole object at the left margin.
    return not head.startswith("{") or bool(re.search(r"^\{.*\},?[ \t]*$", head, re.MULTILINE))


def _lines(source: SourceFile, text: IO[str]) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(iter(lambda: text.readline(limits.MAX_ITEM_CHARACTERS + 1), ""), 1):
        if len(line) > limits.MAX_ITEM_CHARACTERS:
            raise _too_long(source, number)
        # Files joined end to end have a byte-order mark at each seam.
        line = line.strip().lstrip("\ufeff").removesuffix(",")
        if _next_item(line, 0) < len(line):
            try:
                value = _shallow(source, _DECODER.decode(line), line)
                yield number, Skip("not a JSON object") if isinstance(value, str) else value
            except ValueError as error:
                yield number, _invalid(error)


def _values(source: SourceFile, text: IO[str]) -> Iterator[tuple[int, Any]]:
    buffer, at, line, in_array = "", 0, 1, False
    while True:
        start = _next_item(buffer, at)
        line, at = line + buffer.count("\n", at, start), start
        if buffer[at : at + 1] == ("]" if in_array else "["):
            at, in_array = at + 1, not in_array
            continue
        try:
            value, end = _DECODER.raw_decode(buffer, at)
        except ValueError as error:
            position = getattr(error, "pos", at)
            # An error well before the end of what has been read is not for want of more.
            cut_short = "Unterminated" in str(error) or len(buffer) - position < 16
            if len(buffer) - at > limits.MAX_ITEM_CHARACTERS:
                raise _too_long(source, line) from None
            # Doubling keeps the time linear however large one item is.
            if cut_short and (more := text.read(max(_CHUNK, len(buffer) - at))):
                buffer, at = buffer[at:] + more, 0
                continue
            if at < len(buffer) or in_array:
                cause = "the file ends too soon" if cut_short else _invalid(error).detail
                yield line + buffer.count("\n", at, position), Skip("broken JSON, and all that follows it", cause)
            return
        yield line, _shallow(source, value, buffer[at:end])
        line, at = line + buffer.count("\n", at, end), end


def _next_item(text: str, at: int) -> int:
    gap = _BETWEEN_ITEMS.match(text, at)
    return gap.end() if gap else at


def _shallow(source: SourceFile, value: Any, written: str) -> Any:
    if written.count("[") + written.count("{") <= limits.MAX_NESTING:
        return value
    level = [value]
    for _ in range(limits.MAX_NESTING):
        inside = (child for item in level for child in (item.values() if isinstance(item, dict) else item))
        if isinstance(value, str) or not (level := [child for child in inside if isinstance(child, dict | list)]):
            return value
    raise _too_deep(source)


def _invalid(error: ValueError) -> Skip:
    return Skip("not valid JSON", getattr(error, "msg", "a number is too long").removesuffix(" at"))


def _too_deep(source: SourceFile) -> InputError:
    return InputError(f"{source.name} nests more than {limits.MAX_NESTING} levels deep, as no real export does.")


def _too_long(source: SourceFile, line: int) -> InputError:
    return InputError(
        f"{source.name}, line {line}: one item is over {limits.MAX_ITEM_CHARACTERS >> 20} MB. "
        "Split it, or save it with one message to a line."
    )
