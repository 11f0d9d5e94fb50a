"""The fine-tuned user's answer: the likeliest token at each step, with a pull towards the words of the need."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import torch

from assistant.evaluation.clariq.copying import REASONS, Reason
from assistant.evaluation.clariq.data import Asked
from assistant.evaluation.clariq.network import Network
from assistant.evaluation.clariq.pieces import Mark, Tree

_LONGEST = 28
# The likeliest tokens make a stock phrase, and drop the need's rarer words. In logits, chosen on topics kept apart.
_PULL: dict[int, float] = {Mark.NEED_ONLY: 1.5, Mark.NEED: 1.0, Reason.NEXT_IN_NEED: 1.0, Reason.OPENS_NEED: 1.0}
# Below this chance of a yes or a no, the question is an open one.
_CLOSED = 0.2


@dataclass
class _Draft:
    asked: Asked
    place: int
    """Of its last token in the tree."""
    tokens: list[int] = field(default_factory=list)


def write(network: Network, asked: Sequence[Asked]) -> list[str]:
    """An answer is never empty, and does not depend on what else is asked."""
    tree, reader = Tree(), network.reader
    drafts = [_Draft(one, tree.add(reader.context(one))[-1]) for one in asked]
    going, read, past = drafts, 0, None
    with torch.inference_mode():
        for step in range(_LONGEST):
            states, past = network.read(tree, read, past)
            states, read = states[[draft.place - read for draft in going]], len(tree.tokens)
            chosen = _next(network, states, going) if step else _first(network, states, asked)
            for draft, token in zip(going, chosen.tolist(), strict=True):
                if token != reader.end:
                    draft.tokens.append(token)
                    draft.place = tree.add([((token, Mark.ANSWER),)], after=draft.place)[-1]
            if not (going := [draft for draft in going if len(draft.tokens) > step]):
                break
    return [reader.tokeniser.decode(draft.tokens).strip() for draft in drafts]


def _first(network: Network, states: Any, asked: Sequence[Asked]) -> Any:
    """Yes and no split the vote for taking a side, so "I" would often win against each."""
    logits = network.logits(states + network.openings(asked), [(one, []) for one in asked], common_only=True)
    logits[:, network.reader.end] = -torch.inf
    sides = torch.tensor([network.reader.tokens(word)[0] for word in ("yes", "no")])
    chances = logits.softmax(1)[:, sides]
    return torch.where(chances.sum(1) > _CLOSED, sides[chances.argmax(1)], logits.argmax(1))


def _next(network: Network, states: Any, drafts: Sequence[_Draft]) -> Any:
    pull = torch.tensor([_PULL.get(reason, 0.0) for reason in range(REASONS)])
    logits = network.logits(states, [(draft.asked, draft.tokens) for draft in drafts], pull, common_only=True)
    # The token that closes the need has its mark, and is none of its words.
    logits[:, network.reader.end] -= _PULL[Mark.NEED]
    return logits.argmax(1)
