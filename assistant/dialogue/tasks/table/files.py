"""Reading a service's folder: `schema.json`, and `records.csv`, `records.json` or `records.jsonl`."""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from assistant.core.errors import InputError
from assistant.dialogue.tasks.schema import Schema
from assistant.dialogue.tasks.table.sheet import CsvText, SheetError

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
    text, slot_of = _text(path), _slot_finder(schema)
    if path.suffix == ".csv":
        found: Any = _csv_records(path, CsvText.find(text, slot_of), slot_of)
    elif path.suffix == ".jsonl":
        found = [_parsed(path, line, number) for number, line in enumerate(text.split("\n")) if line.strip()]
    else:
        found = _parsed(path, text)
    if not (isinstance(found, list) and all(isinstance(row, dict) for row in found)):
        raise InputError(f"{path} must hold a list of records, each an object with slots as its keys.")
    rows = [
        {slot_of(key): cell for key, value in row.items() if slot_of(key) and (cell := _cell(value))} for row in found
    ]
    if not any(rows):
        slots = ", ".join(sorted(slot.name for slot in schema.slots))
        raise InputError(f"{path} has no record with any of the schema's slots ({slots}).")
    return [row for row in rows if row]


def unused_columns(folder: Path, schema: Schema) -> list[str]:
    """A sentence about the headings that name no slot, if a slot is without a column: one may be meant for it."""
    if (path := _table_file(folder)).suffix != ".csv":
        return []
    headings = CsvText.find(_text(path), slot_of := _slot_finder(schema)).headings
    unused = [f"“{heading}”" for heading in headings if heading and not slot_of(heading)]
    searched = {slot for one in schema.intents if not one.is_transactional for slot in (*one.slots, *one.result_slots)}
    lacking = sorted((searched or {slot.name for slot in schema.slots}) - set(map(slot_of, headings)))
    mend = f"If it is meant for a slot, give it that slot's name: {', '.join(lacking)}."
    return [f"{path}: a column is not used, since it is no slot: {', '.join(unused)}. {mend}"] * bool(
        unused and lacking
    )


def _slot_finder(schema: Schema) -> Callable[[str], str]:
    """From a heading to its slot, if it has one. Letter case, spaces and punctuation don't count."""
    names = [slot.name for slot in schema.slots]
    slots = dict(zip(map(_bare, names), names, strict=True))
    return cache(lambda heading: heading if heading in names else slots.get(_bare(heading), ""))


def _bare(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold())) or name


def _cell(value: object) -> str:
    return "" if value is None else " ".join(str(value).split())


def _csv_records(path: Path, sheet: CsvText, slot_of: Callable[[str], str]) -> list[Row]:
    slots = [slot for slot in map(slot_of, sheet.headings) if slot]
    if twice := next((slot for slot in slots if slots.count(slot) > 1), None):
        raise InputError(f"{path} has two columns for the slot {twice}. Rename or remove one.")
    try:
        return [dict(zip(sheet.headings, cells, strict=False)) for cells in sheet.rows()] if slots else []
    except SheetError as error:
        raise InputError(f"{path}, {error}.") from error


def _table_file(folder: Path) -> Path:
    if found := next((folder / name for name in _TABLES if (folder / name).is_file()), None):
        return found
    raise InputError(f"{folder} has no table. Add one of {', '.join(_TABLES)}.")


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        cause = getattr(error, "strerror", "it is not UTF-8. Save it again as that (in a spreadsheet, “CSV UTF-8”)")
        raise InputError(f"{path} can't be read: {cause}.") from error


def _parsed(path: Path, text: str, lines_before: int = 0) -> Any:
    try:
        return json.loads(text.rstrip())
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {lines_before + error.lineno}: {error.msg}.") from error
