"""The folders and files that this machine follows. Like the settings, the list is a file beside the store."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from assistant.core.durable import replacing
from assistant.core.errors import StoreError
from assistant.transfer.documents.cards import blank_card, place_of

_FILE = "followed.json"


@dataclass(frozen=True)
class Followed:
    folder: str
    file: str = ""
    """For one file of the folder, the hash of its path: its name may come to be forgotten."""
    volume: str = ""
    """What the folder was at the last sync. The empty mount point of an unplugged drive is something else."""

    @classmethod
    def of(cls, path: Path) -> "Followed":
        return cls(path.as_posix()) if path.is_dir() else cls(path.parent.as_posix(), place_of(path.as_posix()))

    @property
    def place(self) -> str:
        return self.file or place_of(self.folder)

    def is_at(self, place: str) -> bool:
        """Whether it is the folder or file with that hash, or lies inside it."""
        return place == self.place or blank_card(f"{self.folder.rstrip('/')}/").is_at(place)

    def present_volume(self) -> str:
        """Empty if the folder is missing."""
        try:
            status, names = Path(self.folder).stat(), os.listdir(self.folder)  # noqa: PTH208
        except OSError:
            return ""
        volume = f"{status.st_dev} {status.st_ino}"
        return volume if volume == self.volume or not self.volume or any(name[0] != "." for name in names) else ""

    def path(self) -> Path | None:
        """None for a file that is not in its folder."""
        if not self.file:
            return Path(self.folder)
        try:
            return next((one for one in Path(self.folder).iterdir() if place_of(one.as_posix()) == self.file), None)
        except OSError:
            return None


_CODEC = TypeAdapter(list[Followed])


def read_followed(home: Path) -> list[Followed]:
    try:
        return _CODEC.validate_json((home / _FILE).read_bytes())
    except FileNotFoundError:
        return []
    except (OSError, ValidationError) as error:
        cause = getattr(error, "strerror", "it is damaged")
        raise StoreError(f"Can't read {home / _FILE}: {cause}. Delete it, and add your folders again.") from error


def write_followed(home: Path, followed: Iterable[Followed]) -> None:
    try:
        with replacing(home / _FILE) as out:
            out.write(_CODEC.dump_json(list(followed), indent=2))
    except OSError as error:
        raise StoreError(f"Can't write {home / _FILE}: {error.strerror}.") from error
