"""Statements about a person, as other assistants keep them and as people paste them."""

import re
from collections.abc import Iterator
from datetime import datetime

from assistant.core.records import USER
from assistant.core.text import printable
from assistant.language.sentences import sentences
from assistant.transfer.incoming import Message, Origin, Unreadable
from assistant.transfer.times import read_time

FACT_LIST = "list of facts"
_BULLET = re.compile(r"^\s*(?:[-*+•·▪◦–—>]\s*(?:\[[ xX]\])?\s+|[•·▪◦]|\(?\d{1,4}[.)]\s+)+")
_DATED = re.compile(r"\[([^\]]{4,40})\]\s*[-–—:.]\s*|\[?(\d{4}-\d\d-\d\d)\]?\s*[-–—:.]?\s+")
_HEADING = re.compile(
    r"#{1,6}\s.*|\*\*[^*]+\*\*:?|\*[^*]+\*|[^.!?]*:|[-=*_]{3,}|`{3}\w*|(?i:(?:saved |my )?memor(?:y|ies))"
)
_UNKNOWN_VALUE = re.compile(r"[\w ]+:\s*(?:\?+|unknown|n/a|none)\.?", re.IGNORECASE)
_FIRST_PERSON = re.compile(r"(?:I|[Ii]['’]\w+|i|[Mm]y|We|Our)\b")
_THIRD_PERSON = re.compile(
    r"""(?:(?:the\s)?user|is|was|has|had|(?:dis)?likes|loves|hates|enjoys|prefers|lives|works|wants|owns|uses|speaks|
        studies|plays|does|doesn['’]t|avoids|drives|eats|drinks|plans|needs|goes|runs|keeps|teaches|follows|recently|
        currently|allergic|interested|married|born|grew\sup|
        (?:(?:first\s|last\s)?name|age|job|occupation|location|birthday|diet|hobbies|interests|pets?|languages?)(?=:))\b""",
    re.IGNORECASE | re.VERBOSE,
)
_ABOUT_THE_USER = re.compile(r"memor(?:y|ies)\b|\bfacts?\b|about[\s_-]?(?:me|you)\b", re.IGNORECASE)
# Memory pages hold a sentence or two to a line. Prose has longer paragraphs, or lines that start in mid-sentence.
_LONGEST_STATEMENT = 400
_SHARE_OF_STATEMENTS = 0.6


def _statements(text: str) -> Iterator[tuple[str, str]]:
    """Each line that says something, with the date in front of it, if any."""
    for line in printable(text).splitlines():
        line = _BULLET.sub("", " ".join(line.split()))
        dated = _DATED.match(line)
        said = line[dated.end() if dated else 0 :]
        if any(map(str.isalnum, said)) and not (_HEADING.fullmatch(line) or _UNKNOWN_VALUE.fullmatch(said)):
            yield said.replace("**", "").strip(), (dated[1] or dated[2]) if dated else ""


def is_fact_list(name: str, text: str) -> bool:
    """Errs towards no: the "I" of a diary or a letter may be anybody, and a document's is never mined."""
    lines = [said for said, _ in _statements(text)]
    short = [line for line in lines if len(line) <= _LONGEST_STATEMENT]
    third = sum(bool(_THIRD_PERSON.match(line)) and not line[0].islower() for line in short)
    first = sum(bool(_FIRST_PERSON.match(line)) and len(sentences(line)) <= 2 for line in short)
    headings = [line for line in map(str.strip, text.splitlines()) if _HEADING.fullmatch(line)]
    announced = any(_ABOUT_THE_USER.search(title) for title in (name.replace("_", " "), *headings[:1]))
    titled = any(heading.startswith("#") for heading in headings)
    bare_list = len(lines) > 1 and not titled and (not name.lower().endswith(".md") or _BULLET.match(text.strip()))
    about_someone = third + (first if announced or bare_list or third else 0)
    return bool(lines) and about_someone >= _SHARE_OF_STATEMENTS * len(lines)


def notes(text: str, origin: Origin, at: datetime | None = None, speaker: str = USER) -> Iterator[Message]:
    """A note for each line; a paragraph is cut into its sentences."""
    for line, written in _statements(text):
        try:
            said_at = read_time(written) or at
        except Unreadable:
            said_at = at
        for statement in sentences(line) if len(line) > _LONGEST_STATEMENT else [line]:
            yield Message(origin=origin, role="note", text=statement, at=said_at, speaker=speaker)


def pasted(text: str) -> Iterator[Message]:
    return notes(text, Origin(source="facts", title="Imported facts"))
