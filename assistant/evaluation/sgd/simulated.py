"""A simulated user books a hotel or a table, in matched runs of the three styles."""

from functools import partial
from itertools import cycle
from typing import Any

from assistant.evaluation.report import Report, clustered, mean
from assistant.evaluation.run import Run
from assistant.evaluation.sgd.checks import unsupported
from assistant.evaluation.sgd.data import TODAY, Sgd
from assistant.evaluation.sgd.judge import judged
from assistant.evaluation.sgd.user import POLES, Goal, Pole, SimulatedUser, asides, goal_of

MODES = {"Neutral": "neutral", "Try": "adaptive", "Oracle": "declared"}
_MEASURES = {"completion": "", "task success": ">= 0.85", "constraint satisfaction": "", "inform rate": ""}
_MEASURES |= {"truthfulness": "1"}
# The published limits: 70 turns of both speakers, or 5 calls.
_EXCHANGES, _CALLS = 35, 5


def simulate(run: Run, sgd: Sgd) -> Report:
    goals = run.sample(goal for episode in sgd.episodes if (goal := goal_of(sgd, episode)))
    cases = list(zip(goals, cycle(POLES), strict=False))
    remarks = {pole: asides(run.models.chat(), pole, run.seed) for pole in dict.fromkeys(pole for _, pole in cases)}
    figures, transcripts = [], {}
    for mode in MODES:
        results = run.each(mode, cases, partial(_talk, run, sgd, mode, remarks))
        figures += [mean(name, mode, (r[name] for r in results), target) for name, target in _MEASURES.items()]
        if mode == "Try":
            # The dialogues of one pole share its remarks.
            by_pole = [[r for (_, its), r in zip(cases, results, strict=True) if its == pole] for pole in remarks]
            for name in ("pole found", "opposite pole found", "another trait found"):
                figures.append(clustered(name, mode, [[r[name] for r in its] for its in by_pole], share=True))
        transcripts[mode] = [result["transcript"] for result in results]
    verdicts = judged(run, remarks, transcripts) if "judged" in run.parts else Report([])
    note = "The user's goal values are worded by templates, and its manner by the chat model."
    return Report([*figures, *verdicts.figures], [note, *verdicts.notes])


def _talk(run: Run, sgd: Sgd, mode: str, remarks: dict[Pole, list[str]], case: tuple[Goal, Pole]) -> dict[str, Any]:
    goal, pole = case
    schema, table = sgd.schemas[goal.service], sgd.tables[goal.service]
    user, reply, lines, faults = SimulatedUser(goal, schema, remarks[pole], f"{run.seed} {goal}"), "", [], []
    with run.kith(settings={"dialogue.style": MODES[mode]}, now=lambda: TODAY, silent=True) as kith:
        sgd.install(goal.service, kith.folder)
        if mode == "Oracle":
            kith.traits.set(*pole)
        calls = kith._selector.open_tasks.calls
        for _ in range(_EXCHANGES):
            before, said = len(calls), user.say(reply)
            reply = kith.ask(said)
            lines += [f"Customer: {said}", f"Assistant: {reply}"]
            faults += unsupported(reply, schema, table, list(calls)[before:])
            if mode == "Try":
                kith.run_jobs(only=["traits"])
            booked = next((call for call in calls if schema.intent(call.intent).is_transactional), None)
            if booked or len(calls) >= _CALLS:
                break
        found = kith.traits.in_use()
    level = found.pop(pole[0], None)
    # A name can have several records, and the search's is the one that the user was shown.
    shown = [call.row for call in calls if booked and call is not booked and call.row][-1:]
    row = shown[0] if booked and shown and set(shown[0].items()) & set(booked.values.items()) else {}
    named = booked is not None and all(booked.values[slot] == row[slot] for slot in booked.values if slot in row)
    met = [named and row.get(slot) == value for slot, value in goal.constraints.items()]
    met += [booked is not None and booked.values.get(slot) == value for slot, value in goal.booking.items()]
    return {
        "completion": booked is not None,
        "task success": all(met),
        "constraint satisfaction": sum(met) / len(met),
        "inform rate": bool(row) and any(f": {row.get(goal.detail)}" in line for line in lines[1::2]),
        "truthfulness": not faults,
        "pole found": level == pole[1],
        "opposite pole found": level not in (None, pole[1]),
        "another trait found": bool(found),
        "transcript": "\n".join(lines),
    }
