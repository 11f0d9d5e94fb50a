"""A record as a row of the table, and back."""

from typing import Any

import pyarrow as pa
from pydantic import ValidationError

from assistant.core.records import KINDS, Record, codec

Row = dict[str, Any]

_TYPES = {"moment": pa.float64(), "body": pa.large_string()}
_COLUMNS = ("id", "kind", "parent", "moment", "pending", "body")
SCHEMA = pa.schema([pa.field(name, _TYPES.get(name, pa.string()), nullable=False) for name in _COLUMNS])
"""The table as the latest migration leaves it."""

BLANK = {"kind": "", "parent": "", "moment": 0.0, "pending": "", "body": ""}
"""Overwriting a row with this is ten times cheaper than deleting it in the same commit. Compaction sweeps them."""


def row_of(record: Record) -> Row:
    return {
        "id": record.id,
        "kind": record.kind,
        "parent": record.parent,
        "moment": record.moment.timestamp() if record.moment else 0.0,
        "pending": "".join(f",{job}," for job in record.pending),
        "body": codec(type(record)).dump_json(record).decode(),
    }


def record_in(row: Row) -> Record | None:
    """None for a blank, and for a row that is damaged."""
    try:
        record: Record = codec(KINDS[row["kind"]]).validate_json(row["body"])
    except (ValidationError, KeyError):
        return None
    return record if record.id == row["id"] else None


def is_sound(row: Row) -> bool:
    """LanceDB keeps no checksums, so a row that it returns may still be damaged."""
    return bool(record_in(row)) if row["kind"] or row["body"] else bool(row["id"]) and row["id"].isprintable()
