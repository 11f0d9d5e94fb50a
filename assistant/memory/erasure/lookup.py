"""Narrowing the turns down to those that a forgetting could touch, without decoding the rest."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, cast

import pyarrow as pa
import pyarrow.compute as pc

from assistant.core.records import Turn
from assistant.memory.database import RECORDS, one_of, quoted
from assistant.memory.store import Store

# A text with such a character may spell any word in a way that only `fold` can tell.
_FOLDS = r"[^\x00-\x7f\p{P}]"
# Each clue is a pass over the turns. Beyond this many, decoding them all is as quick.
_MOST_CLUES = 40
_MOST_IDS = 2000
_CONVERSATIONS_PER_QUERY = 500
_ROWS_PER_BATCH = 8192
_TURNS = f"kind = {quoted(Turn.kind)}"


def turns_with(store: Store, clues: Sequence[Collection[str]], ids: Collection[str] = ()) -> Iterator[Turn]:
    """At least the turns that hold every folded string of some clue, and the replies that recalled one of `ids`."""
    if len(clues) > _MOST_CLUES or len(ids) > _MOST_IDS:
        return store.stream(Turn)

    def wanted(rows: Any) -> Any:
        found = [rows.slice(0, 0)]
        if ids:
            found.append(_matching(_matching(rows, r'"recalled":\["'), "|".join(map(re.escape, ids))))
        if clues:
            found.append(_matching(rows.filter(pc.invert(pc.string_is_ascii(rows["body"]))), _FOLDS))
            rows = rows.set_column(rows.schema.get_field_index("body"), "lower", pc.ascii_lower(rows["body"]))
        for clue in clues:
            left = rows
            for piece in clue:
                left = left.filter(pc.match_substring_regex(left["lower"], re.escape(piece)))
            found.append(left)
        return pa.table({"id": pa.chunked_array([some["id"] for some in found])})

    return _fetched(store, _ids(store, _TURNS, wanted) if clues or ids else ())


def turns_after(store: Store, turns: Iterable[Turn], count: int) -> Iterator[Turn]:
    """Those that follow any of some turns within `count` places."""
    places = defaultdict[str, set[int]](set)
    for turn in turns:
        places[turn.conversation].update(range(turn.position + 1, turn.position + count + 1))
    conversations, ids = list(places), list[str]()
    for start in range(0, len(conversations), _CONVERSATIONS_PER_QUERY):
        some = conversations[start : start + _CONVERSATIONS_PER_QUERY]
        known = pa.array([f"{id}/{place}" for id in some for place in places[id]], pa.string())

        def wanted(rows: Any, known: Any = known) -> Any:
            # Inside a text the quotation marks would be escaped, so this is the field.
            position = pc.struct_field(pc.extract_regex(rows["body"], r',"position":(?P<n>-?\d+)'), "n").cast("string")
            return rows.filter(pc.is_in(pc.binary_join_element_wise(rows["parent"], position, "/"), known))

        ids += _ids(store, f"{_TURNS} AND {one_of('parent', some)}", wanted)
    return _fetched(store, ids)


def _matching(rows: Any, pattern: str) -> Any:
    return rows.filter(pc.match_substring_regex(rows["body"], pattern))


def _ids(store: Store, where: str, wanted: Any) -> list[str]:
    def scan(table: Any) -> list[str]:
        batches = table.search().where(where).select(["id", "parent", "body"]).limit(None).to_batches(_ROWS_PER_BATCH)
        return [cast(str, id) for batch in batches for id in wanted(batch)["id"].to_pylist()]

    return store.database.read(RECORDS, scan)


def _fetched(store: Store, ids: Iterable[str]) -> Iterator[Turn]:
    listed = list(dict.fromkeys(ids))
    for start in range(0, len(listed), _MOST_IDS):
        yield from store.get_many(Turn, listed[start : start + _MOST_IDS]).values()
