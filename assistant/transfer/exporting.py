"""`kith export`."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from assistant.core.records import KINDS, codec
from assistant.memory.home import Home


@dataclass(frozen=True)
class ExportSummary:
    path: Path
    written: dict[str, int]


def export_memory(home: Home, path: Path, **options: Any) -> ExportSummary:
    records = [record for cls in KINDS.values() if cls.portable for record in home.store.stream(cls)]
    path.write_bytes(b"".join(codec(type(record)).dump_json(record) + b"\n" for record in records))
    return ExportSummary(path, dict(Counter(record.kind for record in records)))
