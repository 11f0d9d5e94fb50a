"""A CSV file as a spreadsheet saves it: any usual separator, a title above the headings, and empty rows and columns."""

import csv
import io
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

_SEPARATORS = ",;\t|"
# A title, a date and a note or two may stand above the headings.
_ROWS_SEARCHED = 30


class SheetError(Exception):
    """Its message starts with the line."""


@dataclass(frozen=True)
class CsvText:
    text: str
    separator: str = ","
    above: int = 0
    """How many rows stand above the headings."""
    headings: tuple[str, ...] = ()

    @classmethod
    def find(cls, text: str, is_known: Callable[[str], object]) -> "CsvText":
        """The headings are the first row with the most known names, under whichever separator shows them."""
        readings = [cls(text)]
        for separator in _SEPARATORS:
            # Under the wrong separator, a sound file can seem to be broken.
            with suppress(SheetError):
                for above, (_, cells) in enumerate(islice(_rows(text, separator), _ROWS_SEARCHED)):
                    readings.append(cls(text, separator, above, cells))
        return max(readings, key=lambda one: (sum(bool(is_known(name)) for name in one.headings), len(one.headings)))

    def rows(self) -> Iterator[tuple[str, ...]]:
        """Those under the headings, which a long table may repeat."""
        for line, cells in islice(_rows(self.text, self.separator), self.above + 1, None):
            if any(cells[len(self.headings) :]):
                raise SheetError(f"line {line}: more cells than headings; put quotes round any with {self.separator!r}")
            if cells != self.headings:
                yield cells


def _rows(text: str, separator: str) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Each with the line that it starts on."""
    # An empty line is added, which only a quote that is never closed takes into its row.
    lines = [*io.StringIO(text, newline=""), "\n"]
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
    try:
        for cells in reader:
            if cells and reader.line_num == len(lines):
                raise csv.Error("a quote is never closed")
            yield line, tuple(cell.strip() for cell in cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise SheetError(f"line {line}: {error}") from error
