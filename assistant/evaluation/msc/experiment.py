"""The Caffeine experiment (Kim et al., 2024, arXiv 2401.14215) on Multi-Session Chat. `--limit` counts episodes."""

import random
from collections.abc import Iterator, Mapping, Sequence

from assistant.core.errors import InputError
from assistant.evaluation.msc.likelihood import likelihood_figures
from assistant.evaluation.msc.memory import NO_MEMORY, Condition, Interval, Personas, remember_episode
from assistant.evaluation.msc.replies import LIKELIHOOD, score_reply
from assistant.evaluation.multisession import Episode, Utterance, read_episodes
from assistant.evaluation.overlap import MEASURES, Overlap
from assistant.evaluation.policies import ALL, CAFFEINE, POLICIES
from assistant.evaluation.report import Figure, Report, mean, ratio
from assistant.evaluation.run import Run

# A reply is written under each of eleven conditions, so a conversation gives only a few.
REPLIES_PER_CONVERSATION = 2

_CONDITIONS = [Condition(expanded, policy) for expanded in (False, True) for policy in POLICIES]
_COUNTED = [condition for condition in _CONDITIONS if condition.policy in (CAFFEINE, ALL)]
# BLEU-1, ROUGE-1 and ROUGE-L in the fifth conversation, with ChatGPT.
_PAPER = {
    NO_MEMORY: (19.87, 20.16, 15.33),
    "GOLD": (20.49, 20.53, 15.55),
    "GOLD + Caffeine": (21.92, 21.23, 16.31),
    "COMET-EXP": (20.00, 20.27, 15.37),
    "COMET-EXP + NLI-remove": (21.77, 20.91, 16.01),
    "COMET-EXP + NLI-recent": (21.78, 20.99, 16.09),
    "COMET-EXP + Caffeine": (22.26, 21.32, 16.37),
}

Memories = Mapping[Condition, Sequence[Sequence[Interval]]]
"""For each condition and episode, what followed each conversation."""


def evaluate(run: Run) -> Report:
    episodes = run.sample(episode for episode in read_episodes(run.data) if len(episode) > 1)
    if not episodes:
        raise InputError(f"No episode in {run.data} has two conversations. Give --data the folder of all the sessions.")
    overlap = Overlap() if "replies" in run.parts else None

    def remember(condition: Condition) -> list[list[Interval]]:
        return run.each(condition.name, episodes, lambda one: remember_episode(run, one, condition, _wanted(run, one)))

    conditions = _CONDITIONS if overlap else _COUNTED if "calls" in run.parts else []
    memories = {condition: remember(condition) for condition in conditions}
    figures = list(_reply_figures(run, overlap, episodes, memories)) if overlap else []
    expander = "COMET" if run.models.has("commonsense") else "the chat model, in COMET's place"
    notes = [f"Episodes: {len(episodes)}. k is {run.settings.facts.k}."]
    notes += [f"COMET-EXP was expanded by {expander}."] * bool(conditions)
    if "likelihood" in run.parts:
        figures += likelihood_figures(run, episodes)
        notes.append("In the last conversation, gains are paired by reply, and intervals are clustered by episode.")
    if overlap:
        notes.append(
            "A gain is paired by reply, and is within noise if its interval holds 0. Replies of one episode are not"
            " independent, so with few episodes the intervals are too narrow. The paper's figures are ChatGPT's, in the"
            " fifth conversation."
        )
    if "calls" in run.parts:
        figures += [*_cost_figures(memories), *_graph_figures(memories)]
        notes.append(
            "LLM calls are the refine job's, calibration and rewrites included. ALL puts every edge to the LLM, as in"
            " the paper; Kith's Caffeine settles most pairs in code, so its saving in calls is not a saving in pairs."
            " Contradictions are counted among the nominated pairs only."
        )
    return Report(figures, notes)


def _wanted(run: Run, episode: Episode) -> list[list[int]]:
    """For each conversation after the first, the positions of the replies to be written."""
    chance = random.Random(f"{run.seed} {episode[0]}")
    positions = [range(1, len(conversation)) for conversation in episode[1:]]
    return [sorted(chance.sample(some, min(len(some), REPLIES_PER_CONVERSATION))) for some in positions]


def _reply_figures(run: Run, overlap: Overlap, episodes: Sequence[Episode], memories: Memories) -> Iterator[Figure]:
    replies: list[tuple[int, Sequence[Utterance], dict[str, Personas]]] = [
        (
            number + 2,
            episode[number + 1][: position + 1],
            {NO_MEMORY: []} | {key.name: kept[index][number]["recalled"][place] for key, kept in memories.items()},
        )
        for index, episode in enumerate(episodes)
        for number, positions in enumerate(_wanted(run, episode))
        for place, position in enumerate(positions)
    ]
    rows = run.each(
        "replies",
        [(dialogue, recalled) for _, dialogue, recalled in replies],
        lambda one: {name: score_reply(run.models.chat(), overlap, one[0], found) for name, found in one[1].items()},
    )
    systems, measures = [NO_MEMORY, *(condition.name for condition in memories)], (*MEASURES, LIKELIHOOD)
    for measure in measures:
        for system in systems:
            paper = dict(zip(MEASURES, _PAPER.get(system, ()), strict=False)).get(measure)
            yield _average(measure, system, [row[system][measure] for row in rows], f"paper: {paper}" if paper else "")
    for measure in measures:
        for system, base in _contrasts():
            gains = [row[system][measure] - row[base][measure] for row in rows]
            yield _average(f"gain in {measure}", f"{system}, over {base}", gains)
    for conversation in sorted({number for number, _, _ in replies}):
        its = [row for row, (number, _, _) in zip(rows, replies, strict=True) if number == conversation]
        for measure in measures:
            for system in systems:
                yield _average(f"conversation {conversation}: {measure}", system, [row[system][measure] for row in its])


def _contrasts() -> Iterator[tuple[str, str]]:
    for expanded in (False, True):
        caffeine = Condition(expanded, CAFFEINE).name
        yield Condition(expanded).name, NO_MEMORY
        yield from ((caffeine, c.name) for c in _CONDITIONS if c.expanded == expanded and c.name != caffeine)


def _cost_figures(memories: Memories) -> Iterator[Figure]:
    for expanded in (True, False):
        ours, theirs = Condition(expanded, CAFFEINE), Condition(expanded, ALL)
        calls = {key: [after["calls"] for after in _pooled(memories, key)] for key in (ours, theirs)}
        pairs = {key: [len(after["pairs"]) for after in _pooled(memories, key)] for key in (ours, theirs)}
        passes = [after["single_pass"] for after in _pooled(memories, theirs)]
        target = "at most 0.111" if expanded else ""
        yield ratio("LLM calls against ALL", ours.name, calls[ours], calls[theirs], target)
        yield ratio("pairs refined against ALL", ours.name, pairs[ours], pairs[theirs])
        yield ratio("pairs refined against ALL", "  one pass, as in the paper", passes, pairs[theirs])
        yield from (_average("LLM calls per conversation", key.name, found) for key, found in calls.items())
        yield from (_average("pairs refined per conversation", key.name, found) for key, found in pairs.items())


def _graph_figures(memories: Memories) -> Iterator[Figure]:
    for expanded in (True, False):
        name, every = Condition(expanded).name, _pooled(memories, Condition(expanded, ALL))
        for where, across in (("within a conversation", False), ("across conversations", True)):
            counts = [sum(pair["across"] == across for pair in after["pairs"]) for after in every]
            yield _average(f"contradictions {where}", name, counts)
        caffeine = Condition(expanded, CAFFEINE)
        pairs = [pair for after in _pooled(memories, caffeine) for pair in after["pairs"]]
        for strategy in ("resolution", "disambiguation", "preservation"):
            paper = "paper: 0.65" if expanded and strategy == "preservation" else ""
            yield mean(f"share of {strategy}", caffeine.name, (pair["strategy"] == strategy for pair in pairs), paper)
        if expanded:
            yield mean("share of pairs with an inference", caffeine.name, (pair["guess"] for pair in pairs))
            dropped = (place >= after["kept"] for after in every for place in range(after["proposed"]))
            yield mean("share of expansions filtered", name, dropped, "paper: 0.07")


def _pooled(memories: Memories, condition: Condition) -> list[Interval]:
    return [after for episode in memories[condition] for after in episode]


def _average(measure: str, system: str, values: Sequence[float], target: str = "") -> Figure:
    """Always with a bootstrap interval: counts and gains are no share of successes, even when all are 0 or 1."""
    return ratio(measure, system, values, [1] * len(values), target)
