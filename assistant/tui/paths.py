"""Paths in a draft: completing one after `@`, and making a mention of one that was pasted or dropped."""

import os
import re
import shlex
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

from assistant.core.suffixes import DOCUMENT_SUFFIXES

_TYPING = re.compile(r'(?<![^\s(])@(?:"([^"\n]*)|([^\s"@]*))\Z')
_MOST_OFFERS = 200
_LONGEST_DROP = 4096


@dataclass(frozen=True)
class Offer:
    name: str
    draft: str
    """The whole draft, with the name completed."""
    typed_in_full: bool


def mention(path: str, *, finished: bool = True) -> str:
    """A folder's is left open, for the next name."""
    quote = '"' * bool(re.search(r"[\s@`]|[.,;:!?)']$", path))
    return f"@{quote}{path}" + f"{quote} " * finished


def offers(draft: str) -> list[Offer]:
    """The files and folders that the mention at the end of a draft could be. Hidden ones must be asked for."""
    if not (typing := _TYPING.search(draft)):
        return []
    typed, before = typing[1] or typing[2] or "", draft[: typing.start()]
    start = typed.replace(os.sep, "/").rpartition("/")[2]
    folder = typed.removesuffix(start)
    try:
        with os.scandir(Path(folder).expanduser()) as entries:
            found = [one for one in entries if one.name.casefold().startswith(start.casefold())]
            names = [one.name + "/" * one.is_dir() for one in found if start or not one.name.startswith(".")]
    except (OSError, RuntimeError, ValueError):
        return []
    return [
        Offer(name, before + mention(folder + name, finished=not name.endswith("/")), name == start)
        for name in sorted(names, key=lambda name: (name != start, name.casefold()))[:_MOST_OFFERS]
    ]


def dropped(text: str) -> str:
    """Mentions, if the text is nothing but full paths. Terminals quote them, escape them, or send `file:` addresses."""
    if not (text := text.strip()) or len(text) > _LONGEST_DROP:
        return ""
    readings = [text.splitlines()]
    with suppress(ValueError):
        readings.append([word.strip('"') for word in shlex.split(text, posix=os.name != "nt")])
    for words in readings:
        paths = [unquote(urlsplit(word).path) if word.startswith("file:///") else word for word in words]
        if all(map(_is_file, paths)):
            return "".join(map(mention, paths))
    return ""


def _is_file(path: str) -> bool:
    """A document that is not there counts too: sent as mere words, its content would be guessed at."""
    full = os.path.expanduser(path)  # noqa: PTH111 (these never raise)
    if not os.path.isabs(full):  # noqa: PTH117
        return False
    return os.path.isfile(full) or (" " not in path and Path(path).suffix.lower() in DOCUMENT_SUFFIXES)  # noqa: PTH113
