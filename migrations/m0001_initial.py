"""Format 1: one table of records.

The search tables are derived from it and rebuilt when missing, so no migration needs to know them.
"""

from collections.abc import Callable
from typing import Any

import pyarrow as pa

RECORDS = pa.schema(
    [
        pa.field("id", pa.string(), nullable=False),
        pa.field("kind", pa.string(), nullable=False),
        pa.field("parent", pa.string(), nullable=False),
        pa.field("moment", pa.float64(), nullable=False),
        pa.field("pending", pa.string(), nullable=False),
        pa.field("body", pa.large_string(), nullable=False),
    ]
)


def upgrade(table: Callable[..., Any]) -> None:
    """`table(name, schema)` opens a table, creating it if need be, so this can be run again after a kill."""
    table("records", RECORDS)
