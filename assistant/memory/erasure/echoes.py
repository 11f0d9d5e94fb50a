"""The replies that repeat something forgotten, and the repeats that no job has read yet."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence, Set
from dataclasses import replace
from itertools import chain

from assistant.core.records import Fact, Record, Turn
from assistant.memory.erasure.lookup import turns_after, turns_with
from assistant.memory.erasure.mentions import Telltale, prose
from assistant.memory.erasure.trimming import gist, parts_of
from assistant.memory.store import Store

# A shorter sentence with no name in it, such as "Thanks a lot", gives nothing away.
_TELLING_STEMS = 3
# About as far back as a prompt reaches. A later reply could know a turn only by recalling it.
_TURNS_IN_VIEW = 40


class Echoes:
    """`known` are the stems that are no secret, because facts that hold them are kept."""

    def __init__(self, known: frozenset[str]) -> None:
        self._known = known
        self._secrets: dict[str, list[Telltale]] = defaultdict(list)
        """For a turn or a fact, the statements in it that no reply may repeat."""
        self._in_view: list[Turn] = []

    def watch_for(self, made: Record) -> None:
        """A fact or a task."""
        for id in (made.id, *getattr(made, "sources", ())):
            self._secrets[id].append(Telltale.of(next(prose(made), ""), self._known))

    def watch_after(self, turn: Turn, parts: Sequence[str], *, in_view: bool) -> None:
        statements = [Telltale.of(part, self._known) for part in parts]
        self._secrets[turn.id] += [one for one in statements if one.names or len(one.stems) >= _TELLING_STEMS]
        self._in_view += [turn] * (in_view and turn.role in ("user", "note"))

    def recalled_in(self, reply: Turn) -> bool:
        return _echoes(reply, [secret for id in reply.recalled for secret in self._secrets.get(id, ())])

    def sweep(
        self, store: Store, facts: Sequence[Fact], dead: Set[str], citing: list[Turn]
    ) -> Iterator[tuple[Turn, Collection[str]]]:
        """Each turn that repeats a secret, with the gists that do. The other replies with sources go to `citing`."""
        seen_from: dict[tuple[str, int], list[Turn]] = defaultdict(list)
        for turn in self._in_view:
            for step in range(1, _TURNS_IN_VIEW + 1):
                seen_from[turn.conversation, turn.position + step].append(turn)
        told = [Telltale.of(fact.text) for fact in facts]
        wordings = {(fact.speaker, gist(fact.text)) for fact in facts}
        clues = [one.clue for one in told if one.stems] + [
            sorted(filter(str.isascii, said.split()), key=len, reverse=True) for _, said in wordings
        ]
        near = turns_after(store, self._in_view, _TURNS_IN_VIEW)
        read = set(dead)
        for turn in chain(near, turns_with(store, clues, {*self._secrets, *dead})):
            if turn.id in read:
                continue
            read.add(turn.id)
            if turn.role != "assistant":
                unread = parts_of(turn) if wordings and "extract" in turn.pending else []
                if again := [said for said in map(gist, unread) if (turn.speaker, said) in wordings]:
                    yield turn, again
            elif self._repeats(turn, seen_from.get((turn.conversation, turn.position), []), told):
                yield turn, ()
            elif turn.recalled:
                citing.append(turn)

    def _repeats(self, reply: Turn, earlier: list[Turn], told: list[Telltale]) -> bool:
        in_view = [secret for id in (*reply.recalled, *(t.id for t in earlier)) for secret in self._secrets.get(id, ())]
        # In the reply to the very message, any one word of it is telling.
        answered = [one for turn in earlier if turn.position == reply.position - 1 for one in self._secrets[turn.id]]
        in_view += [replace(one, names=one.stems) for one in answered]
        return _echoes(reply, in_view) or any(statement.told_to_user_in(reply.text) for statement in told)


def _echoes(reply: Turn, statements: list[Telltale]) -> bool:
    said = Telltale.whole(reply.text if statements else "")
    return any(statement.echoed_by(said) for statement in statements)
