"""Reading a home as someone with the disk would: every file, decoded, whether or not any version names it."""

import lance
import pyarrow as pa
import pyarrow.parquet as pq
from lance.file import LanceFileReader


def files_holding(folder, word):
    """The files in which `word` can be found, in any case. Data is compressed, so `grep` alone can't tell."""
    needle = word.lower().encode()
    return [path for path in folder.rglob("*") if path.is_file() and any(needle in b.lower() for b in _readings(path))]


def _readings(path):
    raw = path.read_bytes()
    yield raw
    if raw.startswith(b"PAR1") and raw.endswith(b"PAR1"):
        yield str(pq.read_table(path).to_pylist()).encode()
    if path.suffix == ".lance" and raw.endswith(b"LANC"):
        rows = LanceFileReader(str(path)).read_all().to_table()
        for column in rows.columns:
            if not pa.types.is_fixed_size_list(column.type):
                yield from (v if isinstance(v, bytes) else str(v).encode() for v in column.to_pylist())


def indexed_anywhere(folder, term):
    """Whether any version of any full-text index knows a term. Their dictionaries hold no word in one piece."""
    from lance.query import MatchQuery

    for path in folder.glob("store/*_passages.lance"):
        for version in lance.dataset(path).versions():
            data = lance.dataset(path, version=version["version"])
            if data.describe_indices() and data.to_table(full_text_query=MatchQuery(term, "terms")).num_rows:
                return True
    return False
