"""SGD's user turns, replayed word for word to the task engine, whatever it answers."""

from typing import Any

from assistant.dialogue.tasks.engine import Call
from assistant.evaluation.report import Report, mean
from assistant.evaluation.run import Run
from assistant.evaluation.sgd.checks import satisfies, unsupported
from assistant.evaluation.sgd.data import TODAY, Episode, Sgd


def replay_all(run: Run, sgd: Sgd) -> Report:
    episodes = run.sample(sgd.episodes)
    results = run.each("replay", episodes, lambda episode: replayed(run, sgd, episode))

    def gathered(key: str, parity: tuple[int, ...] = (0, 1)) -> list[bool]:
        chosen = [r for e, r in zip(episodes, results, strict=True) if int(e.id[-1], 36) % 2 in parity]
        return [value for result in chosen for value in result[key]]

    right = "calls with the right intent and required slots"
    return Report(
        [
            mean(right, "Kith", gathered("made"), ">= 0.75"),
            mean(f"{right} (odd ids)", "Kith", gathered("made", (1,)), ">= 0.75"),
            mean(f"{right}, in the same turn", "Kith", gathered("in_turn")),
            mean("Kith's transactions that the original system also made", "Kith", gathered("wanted")),
            mean("replies that state a value the service did not return", "Kith", gathered("unsupported"), "0"),
            mean("transactions on a turn not labelled as a yes", "Kith", gathered("unconfirmed"), "0"),
        ],
        [
            "Kith's reading of slots was developed on 129 development dialogues, mostly those with even ids.",
            "The replayed user answers the original system's questions and offers, not Kith's.",
        ],
    )


def replayed(run: Run, sgd: Sgd, episode: Episode) -> dict[str, Any]:
    schema, table = sgd.schemas[episode.service], sgd.tables[episode.service]
    made: list[list[Call]] = []
    replies = []
    with run.kith(now=lambda: TODAY, silent=True) as kith:
        sgd.install(episode.service, kith.folder)
        log = kith._selector.open_tasks.calls
        for exchange in episode.exchanges:
            log.clear()
            replies.append(kith.ask(exchange.said))
            made.append(list(log))
    gold = [(turn, e, schema.intent(e.intent).required_slots) for turn, e in enumerate(episode.exchanges) if e.intent]
    # Each of Kith's calls can stand for one of the original's only.
    spare, matched = [call for calls in made for call in calls], []
    for _, exchange, slots in gold:
        found = next((call for call in spare if satisfies(call, exchange.intent, exchange.values, slots)), None)
        matched.append(found is not None)
        if found:
            spare.remove(found)
    transactional = {intent.name for intent in schema.intents if intent.is_transactional}
    committed = [(turn, call) for turn, calls in enumerate(made) for call in calls if call.intent in transactional]
    return {
        "made": matched,
        "in_turn": [any(satisfies(c, e.intent, e.values, slots) for c in made[turn]) for turn, e, slots in gold],
        "wanted": [call not in spare for _, call in committed],
        "unconfirmed": [not episode.exchanges[turn].affirms for turn, _ in committed],
        "unsupported": [
            bool(unsupported(r, schema, table, calls)) for r, calls in zip(replies, made, strict=True) if r
        ],
        "replies": replies,
    }
