"""What the timer knows between ticks, so that most need not open the store. It holds none of the user's words."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from assistant.core.durable import replacing
from assistant.core.errors import InputError, StoreError
from assistant.core.paths import timer_file


@dataclass(frozen=True, kw_only=True)
class State:
    """Times are POSIX timestamps."""

    environment: dict[str, str] = field(default_factory=dict)
    """The `KITH_` variables of the shell that installed it."""
    written: int = 0
    """The store's stamp at the last look."""
    looked_at: float = 0
    next_due: float | None = None
    worked: bool = False
    """Whether the idle work has been done since the store was last written to."""
    worked_at: float = 0
    trouble: str = ""
    """Why the last look failed."""


def read_state(home: Path) -> State | None:
    """None if the timer is not installed."""
    path = timer_file(home)
    try:
        return State(**json.loads(path.read_bytes()))
    except FileNotFoundError:
        return None
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"{path} can't be read ({error}). Run `kith service install` again.") from error


def write_state(home: Path, state: State) -> None:
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(timer_file(home)) as out:
            out.write(json.dumps(asdict(state)).encode())
    except OSError as error:
        raise StoreError(f"Can't write {timer_file(home)}: {error.strerror}.") from error


def stamp(home: Path) -> int:
    """When the records were last written to, in nanoseconds: each commit adds a file to this folder."""
    try:
        return (home / "store" / "records.lance" / "_versions").stat().st_mtime_ns
    except FileNotFoundError:
        return 0
