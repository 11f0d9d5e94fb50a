"""An attachment is one text, as the turn stores it. A line before each page or section says where that is from."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from assistant.core.citing import cited
from assistant.core.errors import InputError
from assistant.core.text import shorten
from assistant.memory.passages import split
from assistant.transfer.limits import MAX_MESSAGE_CHARACTERS
from assistant.transfer.reading import read_file

_LABEL = re.compile(r"(?m)^\[File: (.+)\]$")
_NAME_WIDTH = 120


@dataclass(frozen=True)
class Part:
    source: str
    """A file with its page or heading. Empty for piped text."""
    text: str


@dataclass(frozen=True)
class Attachment:
    text: str = ""
    names: tuple[str, ...] = ()
    """Those of the files that were just read for it."""
    left_out: tuple[str, ...] = ()
    """What they hold that could not be read."""


def attach(piped: str, files: Iterable[str | os.PathLike[str]]) -> Attachment:
    """Raises `InputError`, with the cause, if any of the files can't be read."""
    paths = [Path(file) for file in dict.fromkeys([files] if isinstance(files, str | os.PathLike) else files)]
    parts, names, left_out = list[Part](), list[str](), list[str]()
    for path in paths:
        document = read_file(path)
        namesakes = sum(other.name == path.name for other in paths) > 1
        names.append(name := shorten(path.as_posix() if namesakes else document.name, _NAME_WIDTH))
        parts += [Part(cited(name, section.place), section.text) for section in document.sections]
        if sum(len(part.text) for part in parts) > MAX_MESSAGE_CHARACTERS:
            raise InputError(
                f"With {name}, more than {MAX_MESSAGE_CHARACTERS >> 20} MB of text is attached. Add it to your "
                "documents instead (`kith documents add`), and then ask."
            )
        for reason, skips in groupby((skip for skip in document.left_out if skip.fault), lambda skip: skip.reason):
            details = shorten(", ".join(skip.detail for skip in skips), _NAME_WIDTH)
            left_out.append(f"In {name}: {reason} ({details}).")
    text = "\n\n".join(filter(str.strip, (piped, joined(parts))))
    return Attachment(text, tuple(names), tuple(left_out))


def joined(parts: Sequence[Part]) -> str:
    return "\n\n".join(
        f"[File: {source}]\n" * bool(source) + "\n".join(part.text for part in same)
        for source, same in groupby(parts, lambda part: part.source)
    )


def passages(attachment: str) -> list[Part]:
    """In order, each short enough for the reranker."""
    pieces = ["", *_LABEL.split(attachment)]
    return [Part(source, text) for source, body in zip(pieces[::2], pieces[1::2], strict=True) for text in split(body)]
