"""What refinement is for: replies that give the current value, with no true fact lost, beside three baselines."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from assistant.core.records import Fact
from assistant.evaluation import chats, life
from assistant.evaluation.life import Row
from assistant.evaluation.policies import CAFFEINE, RECENT, REMOVE, UNREFINED
from assistant.evaluation.report import Figure, Report, clustered
from assistant.evaluation.run import Run

_POLICIES = (UNREFINED, REMOVE, RECENT, CAFFEINE)
# The kinds of question whose answer is true today.
_CHANGED, _UNCHANGED = "update", "lookup"

Outcomes = Mapping[str, Sequence[float]]
"""For one life or case, each measure's values."""


def evaluate(run: Run) -> Report:
    """A folder given with `--data` holds `life` and `chats`."""
    of_lives, of_chats = (replace(run, data_path=run.data_path and run.data_path / name) for name in ("life", "chats"))
    lives = run.sample(life.read_life(path) for path in life.files(of_lives, "life"))
    cases = run.sample(c for c in chats.read_cases(replace(of_chats, limit=None), "chats") if c["kind"] == "change")
    runs = {policy: replace(run, policy=policy) for policy in _POLICIES}
    lived = {name: its.each(f"lives, {name}", lives, partial(_lived, its)) for name, its in runs.items()}
    played = {name: its.each(f"changes, {name}", cases, partial(_played, its)) for name, its in runs.items()}
    note = f"Lives: {len(lives)}. Change cases: {len(cases)}. Intervals are clustered by those, and gains are paired."
    return Report([*_figures("lives", lived), *_figures("changes", played)], [note])


def _lived(run: Run, rows: Sequence[Row]) -> Outcomes:
    with life.after_living(run, [row for row in rows if "say" in row]) as kith:
        facts = chats.own_facts(kith.facts(history=True))
        current = [life.answer(kith, row)["passed"] for row in rows if row.get("kind") == _CHANGED]
    holders = [_holding(row["want"], facts) for row in rows if row.get("kind") in (_CHANGED, _UNCHANGED)]
    return {
        "replies with the current value": current,
        "true facts lost": [chats.is_lost(found) for found in holders if found],
        "facts superseded, rightly or not": [fact.status == "superseded" for fact in facts],
    }


def _played(run: Run, case: Row) -> Outcomes:
    result = chats.play(run, case)
    return {"right beliefs afterwards": [not result["faults"]], "true facts lost": result["lost"]}


def _holding(patterns: Sequence[str], facts: Sequence[Fact]) -> list[Fact]:
    return [fact for fact in facts if all(re.search(one, fact.text, re.IGNORECASE) for one in patterns)]


def _figures(scope: str, outcomes: Mapping[str, Sequence[Outcomes]]) -> Iterator[Figure]:
    for measure in dict.fromkeys(measure for one in outcomes[CAFFEINE] for measure in one):
        values = {policy: [one[measure] for one in found] for policy, found in outcomes.items()}
        yield from (clustered(f"{scope}: {measure}", policy, its, share=True) for policy, its in values.items())
        for policy in _POLICIES[:-1]:
            # A correction is read beside what is believed, so a policy can change how many facts there are.
            pairs = zip(values[CAFFEINE], values[policy], strict=True)
            gains = [[(sum(a) - sum(b)) / len(a)] * len(a) if a else [] for a, b in pairs]
            yield clustered(f"{scope}: difference in {measure}", f"{CAFFEINE}, less {policy}", gains)
