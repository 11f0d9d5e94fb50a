"""Reading a service's folder: `schema.json`, and `records.csv`, `records.json` or `records.jsonl`."""

import csv
import json
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from assistant.core.errors import InputError
from assistant.dialogue.tasks.schema import Schema

Row = dict[str, str]
_TABLES = ("records.csv", "records.json", "records.jsonl")


def read_schema(folder: Path) -> Schema:
    """A file of several schemas, as SGD publishes, gives the one that has the folder's name."""
    path = folder / "schema.json"
    found = _parsed(path, _text(path))
    if isinstance(found, list):
        named = [s for s in found if isinstance(s, dict) and str(s.get("service_name")).lower() == folder.name.lower()]
        if len(found) != 1 and not named:
            raise InputError(f"{path} holds {len(found)} services. Name the folder after the one that you want.")
        found = (named or found)[0]
    try:
        schema = Schema.model_validate(found)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(str(part) for part in problem["loc"]) or "the schema"
        raise InputError(f"{path}: {place}: {problem['msg'].removeprefix('Value error, ')}.") from error
    _table_file(folder)
    return schema


def read_rows(folder: Path, schema: Schema) -> list[Row]:
    """Columns that are not slots are left out, as are empty cells."""
    path = _table_file(folder)
    lines = _text(path).splitlines(keepends=True)
    if path.suffix == ".csv":
        found: Any = _csv_rows(path, lines)
    elif path.suffix == ".jsonl":
        found = [_parsed(path, line, number) for number, line in enumerate(lines) if line.strip()]
    else:
        found = _parsed(path, "".join(lines))
    if not (isinstance(found, list) and all(isinstance(row, dict) for row in found)):
        raise InputError(f"{path} must hold a list of records, each an object with slots as its keys.")
    slots = {slot.name for slot in schema.slots}
    rows = [{k: str(v).strip() for k, v in row.items() if k in slots and v not in (None, "")} for row in found]
    if not any(rows):
        raise InputError(f"{path} has no record with any of the schema's slots ({', '.join(sorted(slots))}).")
    return [row for row in rows if row]


def _csv_rows(path: Path, lines: list[str]) -> list[Row]:
    reader, rows = csv.DictReader(lines, skipinitialspace=True), []
    try:
        for row in reader:
            if None in row:
                raise csv.Error("more cells than headings; put quotes round any that holds a comma")
            rows.append(row)
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}.") from error
    return rows


def _table_file(folder: Path) -> Path:
    if found := next((folder / name for name in _TABLES if (folder / name).is_file()), None):
        return found
    raise InputError(f"{folder} has no table. Add one of {', '.join(_TABLES)}.")


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"{path} can't be read: {getattr(error, 'strerror', 'it is not UTF-8')}.") from error


def _parsed(path: Path, text: str, lines_before: int = 0) -> Any:
    try:
        return json.loads(text.rstrip())
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {lines_before + error.lineno}: {error.msg}.") from error
