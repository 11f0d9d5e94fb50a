"""The turns just before and after one. They are looked up, so the cost does not grow with the conversation."""

from collections.abc import Iterable
from datetime import timedelta

from assistant.core.records import Turn
from assistant.memory.home import Home
from assistant.memory.passages import Passage

# An afterthought may come the next day, and in a new conversation.
_BURST = timedelta(hours=30)
_LOOKED_AT = 8


def turns_before(home: Home, turn: Turn, count: int) -> list[Turn]:
    """Up to `count` of the same conversation, in order."""
    return [one for one in _at(home, turn, range(-min(count, turn.position), 1)) if one.order < turn.order][-count:]


def said_next_to(home: Home, turn: Turn, *, after: bool = False) -> Turn | None:
    """The same speaker's message just before or after this one, if the two are of one burst."""
    near = _at(home, turn, (0, 1, 2) if after else (-2, -1, 0))
    ends = sorted((turn.said_at.timestamp(), (turn.said_at + _BURST * (1 if after else -1)).timestamp()))

    def on_that_side(turns: Iterable[Turn]) -> list[Turn]:
        own = [one for one in turns if one.speaker == turn.speaker and one.role == turn.role and one.id != turn.id]
        return [one for one in own if (_order(one) > _order(turn)) == after]

    if not (own := on_that_side(near)) and (not after or len(near) == 1):
        own = on_that_side(_turns(home, home.index.by_kind["turn"].during((ends[0] - 1, ends[1] + 1), _LOOKED_AT)))
    own = [one for one in own if one.conversation == turn.conversation] or own
    return (min if after else max)(own, key=_order, default=None)


def _at(home: Home, turn: Turn, offsets: Iterable[int]) -> list[Turn]:
    places = [f"{turn.conversation}/{turn.position + offset}" for offset in offsets]
    return _turns(home, home.index.by_kind["turn"].fetch("place", places))


def _turns(home: Home, passages: Iterable[Passage]) -> list[Turn]:
    return sorted(home.store.get_many(Turn, [passage.id for passage in passages]).values(), key=lambda one: one.order)


def _order(turn: Turn) -> tuple[object, ...]:
    """Imported conversations of one moment go by their names, as numbers do."""
    name = turn.external_conversation or ""
    return turn.said_at, len(name), name, turn.position, turn.id
