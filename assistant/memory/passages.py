"""Cutting records into the passages that are searched."""

import math
import re
from dataclasses import dataclass
from datetime import datetime

from assistant.core.events import HitKind
from assistant.core.records import ASSISTANT, USER, Fact, Turn, derived_id
from assistant.language.sentences import SENTENCE_END

# About a hundred tokens: most messages stay whole, and a vector still stands for one or two thoughts.
PASSAGE_CHARS = 480
# Long replies are most of a history's text and say little about the user. They are found by their words, and through
# the message that they answer, so embedding them would multiply the work for next to nothing.
_LONGEST_EMBEDDED_REPLY = 600
# The same goes for the bulk of a paste.
_EMBEDDED_PARTS = 8

OPEN, DONE = "Open to-do:", "Done:"
"""How a document's checkboxes are written out."""
_OPEN_TODO = re.compile(rf"(?m)(?:^|[-*+.)] ){OPEN} (.+)")

_BREAKS = (re.compile(r"\n\s*\n"), SENTENCE_END, re.compile(r"\s+"))


@dataclass(frozen=True, kw_only=True)
class Passage:
    key: str
    """Changes with the text, so that a vector can never outlive what it was made from."""
    id: str
    """The record's."""
    kind: HitKind
    role: str
    """The turn's role, `attachment` for text attached to a turn, `fact`, or the `question` that a fact answers."""
    speaker: str
    conversation: str
    position: int
    part: int
    text: str
    said_at: datetime
    embed: bool
    external_id: str | None = None
    """For a document, its page or heading."""
    external_conversation: str | None = None

    @property
    def labelled(self) -> str:
        """The text as the models see it: a speaker's name, or a file's, is part of what was said."""
        if self.speaker in (USER, ASSISTANT):
            return self.text
        if self.kind != "document":
            return f"{self.speaker}: {self.text}"
        # Only the first part of a section holds its heading, and none holds its page.
        place = f", {self.external_id}" if self.external_id and self.external_id not in self.text else ""
        # A question says where to look, which must not favour a document that happens to say so too.
        kind = "notes with open to-dos, a todo list of tasks" if OPEN in self.text else "notes"
        return f"{self.speaker} ({kind}){place}: {self.text}"

    def place(self, offset: int = 0) -> str:
        """Names this turn, or the one `offset` turns later in its conversation."""
        return f"{self.conversation}/{self.position + offset}"


def open_todos(text: str) -> list[str]:
    return _OPEN_TODO.findall(text)


def kind_of(record: Turn | Fact) -> HitKind:
    return "fact" if isinstance(record, Fact) else "document" if record.role == "document" else "turn"


def passages_of(record: Turn | Fact) -> list[Passage]:
    """At least one passage, even for an empty record, so that counting first parts counts records."""
    if isinstance(record, Fact):
        return [
            Passage(
                key=derived_id(record.id, record.speaker, text),
                id=record.id,
                kind="fact",
                role=role,
                speaker=record.speaker,
                conversation=record.id,
                position=0,
                part=part,
                text=text,
                said_at=record.said_at,
                embed=True,
            )
            for part, (role, text) in enumerate((("fact", record.text), ("question", record.question)))
            if not part or text not in ("", record.text)
        ]
    pieces: list[tuple[str, str]] = [(record.role, piece) for piece in split(record.text)]
    pieces += [("attachment", piece) for piece in split(record.attachment)]
    long_reply = record.speaker == ASSISTANT and len(record.text) > _LONGEST_EMBEDDED_REPLY
    embedded = len(pieces) if record.role == "document" else 0 if long_reply else _EMBEDDED_PARTS
    whereabouts = f"{record.id}/{record.speaker}/{record.conversation}/{record.position}/{record.said_at.timestamp()}"
    # A forgetting blanks an imported id that holds the words, and the passages must then be replaced.
    whereabouts += "/" * (record.external_id, record.external_conversation).count("")
    if record.role == "document" and record.external_id:
        whereabouts += f"/{record.external_id}"
    return [
        Passage(
            key=derived_id(whereabouts, part, text),
            id=record.id,
            kind=kind_of(record),
            role=role,
            speaker=record.speaker,
            conversation=record.conversation,
            position=record.position,
            part=part,
            text=text,
            said_at=record.said_at,
            embed=part < embedded,
            external_id=record.external_id,
            external_conversation=record.external_conversation,
        )
        for part, (role, text) in enumerate(pieces or [(record.role, "")])
    ]


def split(text: str, size: int = PASSAGE_CHARS) -> list[str]:
    """Pieces of at most `size` characters that lose nothing but space, cut at the largest break near the end."""
    text, pieces, start = text.strip(), [], 0
    while (left := len(text) - start) > size:
        # Aiming at even pieces keeps the last one from being a scrap.
        aim = start + left // math.ceil(left / size)
        end = start + size
        for pattern in _BREAKS:
            if cuts := [found.end() for found in pattern.finditer(text, start + size // 3, start + size)]:
                end = min(cuts, key=lambda cut: abs(cut - aim))
                break
        pieces.append(text[start:end].strip())
        start = end
    return [piece for piece in (*pieces, text[start:].strip()) if piece]
