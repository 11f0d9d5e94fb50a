"""Reading the parts of a damaged data file, in a process of its own: LanceDB may abort the one that tries."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

# A range that fails is halved this often in search of the parts that can be read.
_HALVINGS = 10
# Reading 100,000 sound rows takes a second or two.
_MOST_SECONDS = 120


def readable_rows(path: Path) -> list[dict[str, Any]]:
    command = [sys.executable, "-P", __file__, str(path)]
    try:
        printed = subprocess.run(command, capture_output=True, timeout=_MOST_SECONDS, check=False).stdout
    except subprocess.TimeoutExpired as stuck:
        printed = stuck.stdout or b""
    # The last line is empty, or was cut short.
    return [row for line in printed.split(b"\n")[:-1] for row in json.loads(line)]


def _pieces(reader: Any, start: int, count: int, halvings: int) -> Iterator[list[dict[str, Any]]]:
    # Rust's panics are raised as a class that can't be imported, and is no `Exception`.
    with suppress(BaseException):
        yield reader.read_range(start, count).to_table().to_pylist()
        return
    if count > 1 and halvings:
        yield from _pieces(reader, start, half := count // 2, halvings - 1)
        yield from _pieces(reader, start + half, count - half, halvings - 1)


if __name__ == "__main__":
    from lance.file import LanceFileReader

    opened = LanceFileReader(sys.argv[1])
    for piece in _pieces(opened, 0, opened.num_rows(), _HALVINGS):
        print(json.dumps(piece), flush=True)
