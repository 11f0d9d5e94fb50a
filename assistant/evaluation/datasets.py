"""Reading a data set's files as its publisher laid them out, gzipped or not."""

import gzip
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast

import ijson

from assistant.core.errors import InputError


def find_files(data: Path, pattern: str) -> list[Path]:
    """`data` itself if it is a file; otherwise the files under it that match, with or without `.gz`."""
    found = [data] if data.is_file() else sorted({*data.rglob(pattern), *data.rglob(f"{pattern}.gz")})
    if not found:
        problem = f"holds no {pattern}" if data.is_dir() else "does not exist"
        raise InputError(f"{data} {problem}. Give --data the data set's file or folder.")
    return found


@contextmanager
def reading(path: Path, expected: str) -> Iterator[IO[bytes]]:
    """Open a file. Whatever goes wrong in making sense of it during the block is reported as the file's fault."""
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            yield cast(IO[bytes], file)
    except (
        OSError,
        EOFError,
        zlib.error,
        ijson.JSONError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
    ) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).partition("\n")[0]
        raise InputError(f"{path} can't be read as {expected}: {cause}. Give --data the published file.") from error


def json_items(file: IO[bytes]) -> Iterator[Any]:
    """The items of a JSON array, one at a time."""
    yield from ijson.items(file, "item", use_float=True)


def json_lines(file: IO[bytes]) -> Iterator[Any]:
    return (json.loads(line) for line in file if line.strip())
