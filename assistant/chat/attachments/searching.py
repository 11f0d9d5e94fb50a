"""Finding the passages of a long attachment that bear on a question."""

from collections.abc import Sequence

import numpy as np

from assistant.chat.attachments.parts import Part, joined
from assistant.core.models import Models
from assistant.memory.bm25 import Bm25

# A few seconds of the reranker's time. Embedding a whole book first would take minutes.
_RERANKED = 96


def best_passages(models: Models, parts: Sequence[Part], question: str, tokens: int) -> list[Part]:
    """As many of the best as fit in `tokens`, in the order of the text."""
    texts = [f"{part.source}: {part.text}" if part.source else part.text for part in parts]
    ranking = [int(number) for number in np.argsort(-Bm25(texts).scores(question), kind="stable")[:_RERANKED]]
    if models.has("reranker"):
        logits = dict(zip(ranking, models.reranker().score(question, [texts[n] for n in ranking]), strict=True))
        ranking.sort(key=lambda number: -logits[number])
    chosen: list[int] = []
    for number in ranking:
        tokens -= models.chat().count_tokens(joined([parts[number]]))
        if tokens < 0 and chosen:
            break
        chosen.append(number)
    return [parts[number] for number in sorted(chosen)]
