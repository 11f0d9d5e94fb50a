"""Narrowing the library by a vote of the examples nearest to a message. Only ranks are used, never scores."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from assistant.core.records import derived_id, new_id
from assistant.dialogue.library.dialogue import Dialogue
from assistant.memory.home import Home

_VOTERS = 3


def votes(home: Home, text: str, dialogues: Sequence[Dialogue], keep: bool) -> dict[str, float]:
    """Each dialogue's share of the votes that it could have won, the nearest first. `keep` caches the vectors."""
    query = home.models.embedder().embed_queries([text])[0]
    nearness = [(-float(s), d.name) for d in dialogues if d.examples for s in _vectors(home, d.examples, keep) @ query]
    counts = Counter(name for _, name in sorted(nearness)[:_VOTERS])
    possible = {dialogue.name: min(_VOTERS, len(dialogue.examples)) for dialogue in dialogues}
    return {name: count / possible[name] for name, count in counts.items()}


def _vectors(home: Home, examples: Sequence[str], keep: bool) -> NDArray[np.float32]:
    embedder = home.models.embedder()
    path = home.folder / "cache" / f"examples-{derived_id(embedder.name, *examples)}.npy"
    # The cache only saves time: one that can't be read is made again, and one that can't be written is done without.
    with suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(path), dtype=np.float32)
    vectors = embedder.embed_queries(examples)
    if keep:
        with suppress(OSError):
            path.parent.mkdir(exist_ok=True)
            draft = path.with_name(f"{new_id()}.npy")
            np.save(draft, vectors)
            draft.replace(path)
    return vectors
