"""How well a question fits the need, in a few numbers. GPT-2 alone says no to everything for thousands of answers."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from assistant.dialogue.clarifying.answers import FILLER
from assistant.evaluation.clariq.data import Asked, bare
from assistant.language.terms import stems

FEATURES = 7


def fit(asked: Asked, vector_of: Callable[[str], NDArray[np.float32]]) -> list[float]:
    """Each from -1 to 1, and the higher the likelier a yes. Only words that go beyond the request count."""
    known = stems(bare(asked.need.request)) | FILLER
    offered, needed = (
        {stem: word for word in bare(text).split() for stem in stems(word) - known}
        for text in (asked.question, asked.need.text)
    )
    shared = len(offered.keys() & needed.keys())
    extra, missing = (
        [vector_of(word) for stem, word in one.items() if stem not in other]
        for one, other in ((offered, needed), (needed, offered))
    )
    nearest = max((float(one @ other) for one in extra for other in missing), default=0.0)
    return [
        float(shared > 0),
        shared / max(1, len(offered)),
        float(not extra),
        -float(len(extra) > 1),
        -float(len(extra) > 2),
        float(not missing),
        nearest,
    ]
