"""Everything that is stored. A record's fields are its format, in the store and in the memory file."""

import hashlib
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import Enum
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, TypeVar, get_args, get_type_hints

from pydantic import TypeAdapter

from assistant.core.errors import InputError

USER = "user"
ASSISTANT = "assistant"
READ_AGAIN = "A better reading of the same message took its place."
"""The reason of a fact, and the rationale of a refinement, that a better reader withdrew."""

# 64 bits: a collision among a million records has a chance of about one in forty million.
_ID_BYTES = 8

KINDS: dict[str, type["Record"]] = {}


class Holds(Enum):
    """What a text field holds. Every one has to say, since forgetting goes by this."""

    WORDS = "someone's words: the record, or that part of it, is forgotten with them"
    QUOTED = "words that only describe the record: it outlives them, with this field blank"
    KEY = "an id, a hash or a name of Kith's own, and never anyone's words"


Words = Annotated[str, Holds.WORDS]
Quoted = Annotated[str, Holds.QUOTED]
Key = Annotated[str, Holds.KEY]


def new_id() -> str:
    return secrets.token_hex(_ID_BYTES)


def derived_id(*parts: object) -> str:
    """The same id on every machine, so that work done twice merges into one record."""
    joined = "\0".join(str(part) for part in parts)
    return hashlib.blake2b(joined.encode("utf-8", "replace"), digest_size=_ID_BYTES).hexdigest()


@dataclass(frozen=True, kw_only=True)
class Record:
    kind: ClassVar[str]
    portable: ClassVar[bool] = True
    """Whether the memory file carries this kind."""

    id: Key
    pending: tuple[Key, ...] = ()
    """The jobs that have still to look at this record. These marks are the work queue."""

    def __init_subclass__(cls) -> None:
        KINDS[cls.kind] = cls

    @property
    def parent(self) -> str:
        """The id under which the store lists this record, if any."""
        return ""

    @property
    def moment(self) -> datetime | None:
        """The time by which the store orders records of this kind."""
        return None


R = TypeVar("R", bound=Record)


@cache
def fields_holding(kind: str, what: Holds) -> tuple[str, ...]:
    def declares(hint: object) -> bool:
        return hint is what or any(map(declares, get_args(hint)))

    return tuple(name for name, hint in get_type_hints(KINDS[kind], include_extras=True).items() if declares(hint))


def starting_with(start: str, records: Iterable[R], noun: str, lister: str) -> R:
    """The one record whose id starts so. `lister` is the command that shows the ids."""
    found = [record for record in records if start and record.id.startswith(start.lower())]
    if len(found) > 1:
        raise InputError(f"{len(found)} {noun}s have an id that starts with {start}. Give more of it.")
    if not found:
        raise InputError(f"There is no {noun} {start}. `{lister}` shows their ids.")
    return found[0]


_CODECS: dict[type[Record], TypeAdapter[Any]] = {}


def codec(cls: type[Record]) -> TypeAdapter[Any]:
    """Turns a kind of record into JSON and back, with validation."""
    if cls not in _CODECS:
        _CODECS[cls] = TypeAdapter(cls)
    return _CODECS[cls]


@dataclass(frozen=True, kw_only=True)
class Conversation(Record):
    kind = "conversation"

    started_at: datetime
    updated_at: datetime
    """When the title last changed."""
    title: Quoted = ""
    source: Key = "chat"
    """`chat`, `notes`, `document`, or the name of the format that it was imported from."""

    @property
    def moment(self) -> datetime:
        return self.started_at


@dataclass(frozen=True, kw_only=True)
class Turn(Record):
    """One entry of the log, from which all else derives."""

    kind = "turn"

    conversation: Key
    role: Literal["user", "assistant", "note", "document"]
    """A `note` is text given as facts about its speaker, in the first or third person."""
    speaker: Words
    """`user`, `assistant`, an imported name, or a document's file name."""
    text: Words
    said_at: datetime
    """With the speaker's own UTC offset where it is known, since "yesterday" depends on it."""
    position: int = 0
    """Orders the turns of a conversation that share a time."""
    attachment: Words = ""
    """Piped or attached text: read and searched, never mined for facts."""
    recalled: tuple[Key, ...] = ()
    """For a reply, the ids of the records that were put in front of the model."""
    notice_length: int = 0
    """For a reply, how many of its last characters code wrote. The model is never shown them as its own words."""
    cut_off: bool = False
    """Whether a reply ran into its limit."""
    unread: bool = False
    """Whether no fact is ever to be drawn from it: a command, or part of a dialogue that learns nothing."""
    secret_kept: bool = False
    """Whether the user chose to have it stored unmasked."""
    external_id: Quoted | None = None
    external_conversation: Quoted | None = None

    @property
    def parent(self) -> str:
        return self.conversation

    @property
    def moment(self) -> datetime:
        return self.said_at

    @property
    def order(self) -> tuple[datetime, int, str]:
        return self.said_at, self.position, self.id


Category = Literal["", "lasting", "limit", "preference", "instruction", "event", "plan", "mood"]


@dataclass(frozen=True, kw_only=True)
class Fact(Record):
    """One first-person sentence about a speaker. Its text never changes: another fact supersedes it."""

    kind = "fact"

    text: Words
    speaker: Words
    origin: Literal["stated", "inferred", "refined"] = "stated"
    status: Literal["current", "superseded", "lapsed", "retracted"] = "current"
    said_at: datetime
    """When it was last said: a repeat moves this forward."""
    learned_at: datetime
    updated_at: datetime
    sources: tuple[Key, ...] = ()
    """The turns in which it was said."""
    quote: Quoted = ""
    """The speaker's own words, from the first source."""
    fragment: tuple[Key, ...] = ()
    """The turns that lead up to the first source, ending with it."""
    parents: tuple[Key, ...] = ()
    """The facts from which it was inferred or refined."""
    relation: Key = ""
    """For an inference, its ATOMIC relation."""
    expires_at: datetime | None = None
    """When a mood or a plan lapses."""
    category: Category = ""
    """Empty for an inference, and for a fact of an earlier version that has yet to be read again."""
    topic: Key = ""
    """The part of life that it is about: a label of `inference/examples/facts.tsv`."""
    question: Words = ""
    """The question that it answers, which is a second key for search."""
    person: Key = ""
    """The id of the person or pet whom it is about. Empty for its speaker."""
    person_name: Words = ""
    person_role: Words = ""
    """What this fact's words call that person, and what they are to the speaker."""
    reader: Key = ""
    """What drew it from its turn. A better reader reads that turn again."""
    ended_at: datetime | None = None
    reason: Quoted = ""
    """Why it is no longer current."""
    pinned: bool = False
    edited: bool = False
    """Whether the user wrote this wording. Like a pinned fact, it is then never rewritten."""

    @property
    def moment(self) -> datetime:
        return self.said_at

    def holds_at(self, now: datetime) -> bool:
        """Whether it is current, even if no job has yet noticed that it lapsed."""
        return self.status == "current" and (self.expires_at is None or now < self.expires_at)


Strategy = Literal["resolution", "disambiguation", "preservation", "removal", "edit"]


@dataclass(frozen=True, kw_only=True)
class Refinement(Record):
    """A decision about facts. It is kept when undone, so that Kith never takes it again."""

    kind = "refinement"

    strategy: Strategy
    inputs: tuple[Key, ...]
    """The facts that were judged, oldest first."""
    retired: tuple[Key, ...] = ()
    outputs: tuple[Key, ...] = ()
    """The facts that it wrote."""
    rationale: Quoted
    contradiction: float = 0.0
    """The edge's weight, δ."""
    by: Literal["kith", "user"] = "kith"
    open: bool = False
    """Whether Kith was in doubt, kept both facts, and waits for the user to settle the conflict."""
    undone: bool = False
    made_at: datetime
    updated_at: datetime

    @property
    def moment(self) -> datetime:
        return self.made_at


@dataclass(frozen=True, kw_only=True)
class Tombstone(Record):
    """Keeps an import from bringing back what was forgotten. Its id is `derived_id("tombstone", target)`."""

    kind = "tombstone"

    target: Key
    forgotten_at: datetime


@dataclass(frozen=True, kw_only=True)
class Failure(Record):
    """A job's failed attempts at one record."""

    kind = "failure"
    portable = False

    job: Key
    subject: Key
    attempts: int
    error: Words
    failed_at: datetime


@dataclass(frozen=True, kw_only=True)
class Marker(Record):
    """A named value that belongs to this store alone, such as which embedder made its vectors."""

    kind = "marker"
    portable = False

    value: Key


@dataclass(frozen=True, kw_only=True)
class DialogueState(Record):
    """Where a conversation stands between turns: a task half done, a question asked. May hold the user's words."""

    kind = "dialogue"
    portable = False

    conversation: Key
    values: Annotated[dict[str, Any], Holds.WORDS]

    @property
    def parent(self) -> str:
        return self.conversation
