"""Markdown and text files."""

import re
from collections.abc import Iterator
from datetime import datetime

from assistant.memory.passages import split
from assistant.transfer.incoming import Message, Origin

# A passage is the unit of forgetting, and of what counts as already there when a changed file is imported again.
_PASSAGE_CHARACTERS = 2000
_BEFORE_HEADING = re.compile(r"\n(?=#{1,6} )")


def read(name: str, text: str, modified_at: datetime | None) -> Iterator[Message]:
    origin = Origin(source="document", key=name, title=name)
    heading = ""
    for section in _BEFORE_HEADING.split(text):
        section = f"{heading}\n\n{section}".strip()
        # A heading with nothing under it belongs with what follows.
        heading = section if all(line.startswith("#") for line in section.splitlines() if line.strip()) else ""
        for passage in () if heading else split(section, _PASSAGE_CHARACTERS):
            yield Message(origin=origin, role="document", text=passage, at=modified_at, speaker=name)
    for passage in split(heading, _PASSAGE_CHARACTERS):
        yield Message(origin=origin, role="document", text=passage, at=modified_at, speaker=name)
