"""The memory file: JSON Lines with a header, one record to a line, and a last line that shows it is whole."""

import json
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from pydantic import ValidationError

from assistant.core.errors import InputError
from assistant.core.records import KINDS, Record, Tombstone, codec
from assistant.core.text import shorten, storable
from assistant.memory.erasure.tombstones import tombstone
from assistant.transfer.incoming import Skip, Unreadable
from assistant.transfer.items import read_items
from assistant.transfer.sources import SourceFile

FORMAT = "kith-memory"
VERSION = 1
_END = {"kind": "end"}
# JSON allows these as they are, but a terminal obeys them, or some tool breaks a line at them.
_RAW_IN_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_ID = re.compile(r"(?!marker:)[\w:.-]{1,100}")


def encode(record: Record) -> str:
    fields = codec(type(record)).dump_python(record, mode="json")
    return json.dumps({"kind": record.kind, **fields}, ensure_ascii=False)


def lines(records: Iterable[Record]) -> Iterator[str]:
    yield json.dumps({"format": FORMAT, "version": VERSION}) + "\n"
    for record in records:
        yield _RAW_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", encode(record)) + "\n"
    yield json.dumps(_END) + "\n"


def recognises(item: Any) -> bool:
    return isinstance(item, dict) and item.get("format") == FORMAT


def read(source: SourceFile) -> Iterator[tuple[int, Record | Skip]]:
    """Each record with its line. After the last, raises if the file was cut short."""
    ended = False
    with source.text() as text:
        for line, item in read_items(source, text):
            if isinstance(item, Skip):
                yield line, item
                continue
            ended = item == _END
            if recognises(item):
                _check_version(source, item.get("version"))
            elif not ended:
                try:
                    yield line, _decode(item)
                except Unreadable as error:
                    yield line, error.skip
    if not ended:
        raise InputError(
            f"{source.name} is cut short, so nothing was taken from it. Copy it again; or, to import what is left, "
            f"add the line {json.dumps(_END)} at its end."
        )


def _check_version(source: SourceFile, version: object) -> None:
    if str(version) != str(VERSION):
        raise InputError(
            f"{source.name} is a memory file of version {shorten(str(version), 20)}, and this Kith reads version "
            f"{VERSION}. Upgrade Kith to import it."
        )


def _decode(item: Any) -> Record:
    kind = str(item.get("kind")) if isinstance(item, dict) else ""
    if kind not in KINDS or not KINDS[kind].portable:
        raise Unreadable("unknown kind of record", shorten(kind, 30))
    try:
        record: Record = codec(KINDS[kind]).validate_json(storable(json.dumps(item, ensure_ascii=False)))
    except ValidationError as error:
        fault = error.errors()[0]
        raise Unreadable(f"malformed {kind}", f"`{'.'.join(map(str, fault['loc']))}`: {fault['msg']}") from error
    if not _ID.fullmatch(record.id):
        raise Unreadable(f"malformed {kind}", "`id` should be letters and digits")
    for name, value in vars(record).items():
        if isinstance(value, datetime) and (value.tzinfo is None or not 1 < value.year < datetime.max.year):  # noqa: DTZ901
            raise Unreadable(f"malformed {kind}", f"`{name}` needs a real date and a UTC offset, such as Z or +01:00")
    return tombstone(record.target, record.forgotten_at) if isinstance(record, Tombstone) else record
