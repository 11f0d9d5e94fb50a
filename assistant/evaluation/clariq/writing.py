"""The fine-tuned user's answer: the likeliest token at each step, with a pull towards the words of the need."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import torch

from assistant.evaluation.clariq.data import Asked
from assistant.evaluation.clariq.network import Network
from assistant.evaluation.clariq.pieces import Mark, Tree

_LONGEST = 28
# A small model drops the rarer words of a need, which are its point. In logits, chosen on topics kept apart.
_UNSAID, _NEXT_IN_NEED = 1.0, 1.5


@dataclass
class _Draft:
    number: int
    place: int
    """Of its last token in the tree."""
    need: Sequence[tuple[int, Mark]]
    tokens: list[int] = field(default_factory=list)

    def pull(self, logits: Any) -> None:
        """Towards the need's own words that have not been said, and towards going on with it once begun."""
        unsaid = {token for token, mark in self.need if mark == Mark.NEED_ONLY} - set(self.tokens)
        following = {after for (token, _), (after, _) in pairwise(self.need) if token == self.tokens[-1]}
        logits[list(unsaid)] += _UNSAID
        logits[list(following - set(self.tokens))] += _NEXT_IN_NEED


def write(network: Network, asked: Sequence[Asked]) -> list[str]:
    """An answer is never empty, and does not depend on what else is asked."""
    tree, reader = Tree(), network.reader
    drafts = [_Draft(n, tree.add(reader.context(one))[-1], reader.need(one.need)) for n, one in enumerate(asked)]
    going, read, past = drafts, 0, None
    with torch.inference_mode():
        copyable, openings = network.copyable(asked), network.openings(asked)
        for step in range(_LONGEST):
            states, past = network.read(tree, read, past)
            states = states[[draft.place - read for draft in going]] + (0 if step else openings)
            logits = network.logits(states, copyable[[draft.number for draft in going]], common_only=True)
            read = len(tree.tokens)
            for draft, its in zip(going, logits, strict=True):
                if step:
                    draft.pull(its)
                else:
                    its[reader.end] = -torch.inf
                if (token := int(its.argmax())) != reader.end:
                    draft.tokens.append(token)
                    draft.place = tree.add([((token, Mark.ANSWER),)], after=draft.place)[-1]
            if not (going := [draft for draft in going if len(draft.tokens) > step]):
                break
    return [reader.tokeniser.decode(draft.tokens).strip() for draft in drafts]
