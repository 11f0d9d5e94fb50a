"""The `plans` job: a plan that the reader passed over is kept in the user's words, and one that is off is ended."""

from collections.abc import Sequence

from assistant.core.cancel import current_cancel
from assistant.core.records import Fact, Record, Refinement, Turn, derived_id
from assistant.memory.home import Home
from assistant.persona.history import retire
from assistant.persona.learn import Learning
from assistant.persona.readers import DICTATION
from assistant.persona.remember import take_down
from assistant.tasks.agenda.told import JOB, called_off, in_facts, only_in_turn

_REASON = "You said later that this is off, or has moved."


def keep_plans(home: Home, turns: Sequence[Turn]) -> None:
    passed_over = []
    for turn in sorted(turns, key=lambda turn: turn.order):
        current_cancel().check()
        known, learning = in_facts(home), Learning(home, DICTATION)
        off = list(home.store.get_many(Fact, [plan.id for plan in called_off(home, turn, known)]).values())
        for plan in only_in_turn(home, turn, known):
            take_down(learning, turn, plan.said)
        if put := [*learning.changed.values(), *(record for fact in off for record in _ended(home, fact, turn))]:
            home.store.write(put, done=(JOB, [turn.id]), unchanged=[*off, *learning.relied_on])
        else:
            passed_over.append(turn.id)
    home.store.unmark(JOB, passed_over)


def _ended(home: Home, fact: Fact, turn: Turn) -> list[Record]:
    refinement = Refinement(
        id=derived_id("called off", fact.id, turn.id),
        strategy="removal",
        inputs=(fact.id,),
        retired=(fact.id,),
        rationale=_REASON,
        made_at=home.now(),
        updated_at=home.now(),
    )
    return [refinement, *retire(home, [fact], "superseded", _REASON, turn.said_at)]
