"""The files that a message names with `@`."""

import mimetypes
import os
import re
from collections.abc import Collection
from functools import cache
from pathlib import Path

from assistant.core.suffixes import DOCUMENT_SUFFIXES

_CODE_OR_MENTION = re.compile(r"""(?s)```.*?```|`[^`\n]*`|(?<![^\s(])@(?:"([^"\n]+)"|((?:\\ |[^\s@"])+)(?!\S))""")
_CLOSING = ".,;:!?)'"


def mentioned_files(message: str) -> list[str]:
    """A handle, a decorator and whatever stands in backticks are only words. A mistyped path is still a path."""
    found = []
    for quoted, bare in _CODE_OR_MENTION.findall(message):
        path = os.path.expanduser(quoted or bare.replace("\\ ", " ").rstrip(_CLOSING))  # noqa: PTH111 (never raises)
        if quoted or _is_path(path):
            found.append(path)
    return list(dict.fromkeys(found))


def as_asides(message: str, names: Collection[str]) -> str:
    """With each mention of an attached file set apart. A small model takes a bare path for a part of the question."""

    def aside(found: re.Match[str]) -> str:
        name = Path(next(iter(mentioned_files(found[0])), "")).name
        return f"(see the file {name}){found[0][len(found[0].rstrip(_CLOSING)) :]}" if name in names else found[0]

    return _CODE_OR_MENTION.sub(aside, message)


def _is_path(text: str) -> bool:
    # Unlike `Path`, these don't raise for a name that is too long.
    folder, suffix = os.path.dirname(text), os.path.splitext(text)[1].lower()  # noqa: PTH120, PTH122
    return os.path.isfile(text) or os.path.isabs(text) or os.path.isdir(folder) or suffix in _suffixes()  # noqa: PTH112, PTH113, PTH117


@cache
def _suffixes() -> set[str]:
    """Python's own table, without the machine's, which may have `.com`."""
    return DOCUMENT_SUFFIXES.union(mimetypes.MimeTypes().types_map[True])
