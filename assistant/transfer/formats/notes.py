"""Statements about a person, as other assistants keep them and as people paste them."""

import re
from collections.abc import Iterator
from datetime import datetime

from assistant.core.records import USER
from assistant.core.text import printable
from assistant.language.sentences import sentences
from assistant.transfer.incoming import IncomingMessage, Origin, Unreadable
from assistant.transfer.times import read_time

FACT_LIST = "list of facts"
_BULLET = re.compile(r"^\s*(?:[-*+•·▪◦–—>]\s*(?:\[[ xX]\])?\s+|[•·▪◦]|\(?\d{1,4}[.)]\s+)+")
_DATED = re.compile(r"\[([^\]]{4,40})\]\s*[-–—:.]\s*|\[?(\d{4}-\d\d-\d\d)\]?\s*[-–—:.]?\s+")
_HEADING = re.compile(
    r"#{1,6}\s.*|\*\*[^*]+\*\*:?|\*[^*]+\*|[^.!?]*:|[-=*_]{3,}|`{3}\w*|(?i:(?:saved |my )?memor(?:y|ies))"
)
_UNKNOWN_VALUE = re.compile(r"[\w ]+:\s*(?:\?+|unknown|n/a|none)\.?", re.IGNORECASE)
# Memory pages hold a sentence or two to a line. Prose has longer paragraphs, or lines that start in mid-sentence.
LONGEST_STATEMENT = 400


def statements(text: str) -> Iterator[tuple[str, str]]:
    """Each line that says something, with the date in front of it, if any."""
    for line in printable(text).splitlines():
        line = _BULLET.sub("", " ".join(line.split()))
        dated = _DATED.match(line)
        said = line[dated.end() if dated else 0 :]
        if any(map(str.isalnum, said)) and not (_HEADING.fullmatch(line) or _UNKNOWN_VALUE.fullmatch(said)):
            yield said.replace("**", "").strip(), (dated[1] or dated[2]) if dated else ""


def headings(text: str) -> list[str]:
    """The words of the lines that are titles, and so no statements."""
    lines = (_BULLET.sub("", " ".join(line.split())) for line in printable(text).splitlines())
    return [
        title for line in lines if _HEADING.fullmatch(line) and (title := re.sub(r"^```.*", "", line).strip("#*:-=_ "))
    ]


def notes(text: str, origin: Origin, at: datetime | None = None, speaker: str = USER) -> Iterator[IncomingMessage]:
    """A note for each line; a paragraph is cut into its sentences."""
    for line, written in statements(text):
        try:
            said_at = read_time(written) or at
        except Unreadable:
            said_at = at
        for statement in sentences(line) if len(line) > LONGEST_STATEMENT else [line]:
            yield IncomingMessage(origin=origin, role="note", text=statement, at=said_at, speaker=speaker)


def pasted(text: str) -> Iterator[IncomingMessage]:
    return notes(text, Origin(source="facts", title="Imported facts"))
