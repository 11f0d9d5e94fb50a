"""How likely the chat model finds every reply of an episode's last conversation, with each policy's memory."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TypedDict

from assistant.core.models import ChatModel, Message
from assistant.evaluation.msc.memory import NO_MEMORY, Condition, Pair, Personas, remember_episode
from assistant.evaluation.msc.replies import LIKELIHOOD, persona_lists
from assistant.evaluation.multisession import Episode, Utterance
from assistant.evaluation.policies import CAFFEINE, REMOVE
from assistant.evaluation.report import Figure, clustered
from assistant.evaluation.run import Run

_GOLD, _REMOVED, _REFINED = Condition(False), Condition(False, REMOVE), Condition(False, CAFFEINE)
_CONTRASTS = (
    *((condition.name, NO_MEMORY) for condition in (_GOLD, _REMOVED, _REFINED)),
    (_REMOVED.name, _GOLD.name),
    (_REFINED.name, _GOLD.name),
    (_REFINED.name, _REMOVED.name),
)
_INSTRUCTION = "Two friends, A and B, have chatted on other days. Write their next chat."


class _Row(TypedDict):
    likelihoods: dict[str, list[float]]
    pairs: dict[str, list[Pair]]


def likelihood_figures(run: Run, episodes: Sequence[Episode]) -> Iterator[Figure]:
    found: list[_Row] = run.each("likelihood", episodes, partial(_episode, run))
    rows = [row["likelihoods"] for row in found]
    for system in rows[0]:
        yield clustered(f"last conversation: {LIKELIHOOD}", system, [row[system] for row in rows])
    for system, base in _CONTRASTS:
        gains = [[ours - theirs for ours, theirs in zip(row[system], row[base], strict=True)] for row in rows]
        yield clustered(f"last conversation: gain in {LIKELIHOOD}", f"{system}, over {base}", gains)
    for system in (_REMOVED.name, _REFINED.name):
        differs = [[row[system] != row[_GOLD.name]] for row in rows]
        yield clustered("episodes whose recalled personas differ from GOLD's", system, differs, share=True)
        pairs = [row["pairs"][system] for row in found]
        yield clustered("edges per episode", system, [[len(its)] for its in pairs])
        yield clustered("personas retired per episode", system, [[sum(p["retired"] for p in its)] for its in pairs])


def _episode(run: Run, episode: Episode) -> _Row:
    """Personas are recalled once, for the opening message. Conditions that recall the same ones are scored once."""
    wanted, pairs = [*[[]] * (len(episode) - 2), [1]], {}
    recalled: dict[str, tuple[tuple[str, str], ...]] = {NO_MEMORY: ()}
    for condition in (_GOLD, _REMOVED, _REFINED):
        intervals = remember_episode(run, episode, condition, wanted)
        recalled[condition.name] = tuple(sorted(intervals[-1]["recalled"][0]))
        pairs[condition.name] = [pair for interval in intervals for pair in interval["pairs"]]
    scores = {found: likelihoods(run.models.chat(), episode[-1], list(found)) for found in set(recalled.values())}
    return _Row(likelihoods={system: scores[found] for system, found in recalled.items()}, pairs=pairs)


def likelihoods(chat: ChatModel, conversation: Sequence[Utterance], personas: Personas) -> list[float]:
    """Of each utterance after the first. The prompt only grows at its end, so the model reads the chat once."""
    prompt = [Message("user", "\n\n".join([*persona_lists(personas), _INSTRUCTION]))]
    lines, found = [f"{said.speaker}: {said.text}" for said in conversation], []
    for position, said in enumerate(conversation[1:], 1):
        (likelihood,) = chat.score(prompt, [f" {said.text}"], "\n".join([*lines[:position], f"{said.speaker}:"]))
        found.append(likelihood / chat.count_tokens(f" {said.text}"))
    return found
