"""What a context has read, as a file that another process can start from."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]


def write_state(path: Path, identity: Any, tokens: list[int], state: Bytes) -> None:
    """Into a file that is there already: one that has been removed, as by a forgetting, stays so."""
    header = {"identity": identity, "tokens": tokens, "size": len(state), "sum": _sum(state)}
    with path.open("r+b") as file:
        file.write(json.dumps(header).encode() + b"\n")
        file.write(state.data)


def read_state(path: Path, identity: Any) -> tuple[list[int], Bytes] | None:
    """None unless the file is whole and was made by the same model. It only saves time, so nothing is raised."""
    try:
        with path.open("rb") as file:
            header = json.loads(file.readline())
            if header["identity"] != identity:
                return None
            state = np.fromfile(file, np.uint8)
        return (list(header["tokens"]), state) if (len(state), _sum(state)) == (header["size"], header["sum"]) else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _sum(state: Bytes) -> int:
    """The file is too large to sync, so a power cut can leave holes in it. This finds them far sooner than a hash."""
    return int(state[: len(state) // 8 * 8].view(np.uint64).sum())
