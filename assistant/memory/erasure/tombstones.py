"""What a tombstone keeps out. It names a record by its id, or a statement by a hash of its words."""

from collections.abc import Container, Iterable, Iterator, Mapping, Set
from datetime import datetime

from assistant.core.profile import ProfileLine
from assistant.core.records import Conversation, Record, Refinement, Tombstone, Turn, derived_id
from assistant.core.tasks import ListItem
from assistant.language.terms import keywords
from assistant.memory.erasure.trimming import gist, parts_of, without

# With so many keywords a statement is the same one wherever it turns up. A shorter one, such as "Thanks a lot", is
# kept out only at the time or the place at which it was said. What the user picked out is no such commonplace.
_UNMISTAKABLE, _UNMISTAKABLE_IF_PICKED = 6, 2


def tombstone(target: str, forgotten_at: datetime) -> Tombstone:
    return Tombstone(id=derived_id("tombstone", target), target=target, forgotten_at=forgotten_at)


def buried(record: Record, stones: Mapping[str, Tombstone]) -> bool:
    """Whether the record was forgotten. `stones` are by target.

    Some ids can be used again, as when a deleted conversation goes on in a second terminal. What was made under
    such an id after the forgetting stands.
    """
    if isinstance(record, Turn) and record.id not in stones:
        stone = stones.get(record.conversation)
        return stone is not None and record.said_at <= stone.forgotten_at
    if (stone := stones.get(record.id)) is None or isinstance(record, Tombstone):
        return False
    if isinstance(record, Conversation | Refinement | ListItem):
        return record.moment <= stone.forgotten_at
    return not isinstance(record, ProfileLine) or record.updated_at <= stone.forgotten_at


def cut_targets(turn: str, gists: Iterable[str]) -> list[str]:
    """What tells another laptop to take the same statements out of its copy of a turn."""
    return [derived_id("cut", turn), *(derived_id("cut", turn, said) for said in gists)]


def was_trimmed(turn: str, stones: Container[str]) -> bool:
    return derived_id("cut", turn) in stones


def cut_from(turn: Turn, stones: Container[str]) -> set[str]:
    """The gists of the statements that this copy of a turn has still to lose."""
    return {said for said in map(gist, parts_of(turn)) if derived_id("cut", turn.id, said) in stones}


def said_target(scope: object, said: str) -> str:
    """Names a gist wherever it is said, or only within a scope: a document, a time or a place in a conversation."""
    return derived_id("said", scope, said)


def said_targets(turn: Turn, gists: Iterable[str], picked: Set[str]) -> Iterator[str]:
    """What keeps a turn's forgotten statements out of an import, whatever ids it gives them."""
    for said in gists if turn.role != "assistant" else [gist(turn.text)]:
        size = len(keywords(said))
        if turn.role == "document":
            yield said_target(turn.conversation, said)
        anywhere = size >= _UNMISTAKABLE_IF_PICKED if said in picked else size >= _UNMISTAKABLE
        if turn.role == "note" or (anywhere and (turn.role != "document" or said in picked)):
            yield said_target("", said)
        elif turn.role != "document":
            yield from (said_target(scope, said) for scope in (_scope(turn, dated=True), _scope(turn, dated=False)))


def title_target(title: str) -> str:
    return said_target("title", gist(title))


def _scope(turn: Turn, *, dated: bool) -> str:
    return f"{turn.role} at {turn.said_at.timestamp():.0f}" if dated else f"{turn.role} number {turn.position}"


def unforgotten(turn: Turn, stones: Mapping[str, Tombstone], *, dated: bool) -> Turn | None:
    """An imported message less what was forgotten, or None if that is all of it. What was said again since stands."""

    def forgotten(said: str) -> bool:
        found = (stones.get(said_target(scope, said)) for scope in ("", _scope(turn, dated=dated)))
        return any(stone and not (dated and turn.said_at > stone.forgotten_at) for stone in found)

    if not stones:
        return turn
    if buried(turn, stones):
        return None
    if turn.role == "assistant":
        return None if forgotten(gist(turn.text)) else turn
    return without(turn, set(filter(forgotten, map(gist, parts_of(turn)))))
