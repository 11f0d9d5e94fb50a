"""Which of the user's tastes bear on a request, though the two seldom share a word."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from assistant.core.models import Embedder
from assistant.memory.passages import sentences
from assistant.memory.terms import keywords
from assistant.persona.profile_topics import TOPICS, topic_words

Vectors = NDArray[np.float32]

# How much a word that points to a topic counts, in standard deviations of the embedder's opinion.
_WORD_WEIGHT = 2.0
_TOPIC_WEIGHT, _OPINION_WEIGHT = 0.5, 0.04
# Two texts on the same topic overlap by about 0.9, and two on different topics by about 0.3.
_SAME_TOPIC = 0.4
# A taste with no word of any topic is spread over them all, and overlaps a little with anything.
_SAME_TOPIC_WITHOUT_WORDS = 0.55
_SHARED_WORD = 0.1
# Two tastes on one topic are about this alike, measured from a typical taste. Any more is repetition.
_ALIKE_FROM, _REPEAT_WEIGHT = 0.4, 0.5

_anchors: dict[str, tuple[Vectors, Vectors]] = {}


def pertinence(request: str, tastes: Sequence[str], embedder: Embedder | None, vectors: Vectors | None) -> list[float]:
    """For each taste, with its vector, a score that is 0 unless it is on the request's topic.

    Embedders place all requests near one another, and all tastes too. Measured from a typical request and a typical
    taste, what is left is the subject, on a scale that does not depend on the embedder.
    """
    # In "I'm off to Rome. Where should I eat?", the question counts for more than its setting.
    question = " ".join(sentence for sentence in sentences(request) if sentence.endswith("?"))
    asked, told = (
        (_words([request]) + _words([question if any(topic_words(question)) else request])) / 2,
        _words(tastes),
    )
    own = _subject(request)
    shared = np.array([bool(own & _subject(taste)) for taste in tastes])
    by_words = _unit(told) @ _unit(asked)[0]
    if embedder is None or vectors is None:
        return [float(score) for score in np.where(by_words >= _SAME_TOPIC / 2, by_words, 0) + _SHARED_WORD * shared]
    requests, statements = anchors(embedder)
    vector = embedder.embed_queries([request])
    query = _unit(vector - requests.mean(axis=0))
    lines = _unit(vectors - statements.mean(axis=0))
    overlap = _topics(lines, statements, told) @ _topics(query, requests, asked)[0]
    # The embedder's own opinion, in units of how its view of this request varies with the topic.
    opinion = (vectors @ vector[0] - (statements @ vector[0]).mean()) / ((statements @ vector[0]).std() + 1e-9)
    score = lines @ query[0] + _TOPIC_WEIGHT * overlap + _OPINION_WEIGHT * opinion + _SHARED_WORD / 2 * shared
    score = np.maximum(score, 1e-3)
    on_topic = np.where(
        told.any(axis=1), np.maximum(overlap, by_words) >= _SAME_TOPIC, shared | (overlap >= _SAME_TOPIC_WITHOUT_WORDS)
    )
    return [float(one) for one in np.where(on_topic, score, 0)]


def in_varied_order(worth: Mapping[int, float], embedder: Embedder | None, vectors: Vectors | None) -> Iterator[int]:
    """The rows that have a worth, best first; but a taste that says much the same as an earlier one must wait."""
    numbers, values = list(worth), np.array(list(worth.values()))
    if embedder is None or vectors is None:
        yield from sorted(numbers, key=lambda number: -worth[number])
        return
    lines, likeness = _unit(vectors[numbers] - anchors(embedder)[1].mean(axis=0)), np.zeros(len(numbers))
    for _ in numbers:
        best = int(np.argmax(values - _REPEAT_WEIGHT * likeness))
        yield numbers[best]
        values[best], likeness = -np.inf, np.maximum(likeness, lines @ lines[best] - _ALIKE_FROM)


def anchors(embedder: Embedder) -> tuple[Vectors, Vectors]:
    """A request and a taste on each topic, embedded once."""
    if embedder.name not in _anchors:
        _anchors[embedder.name] = (
            embedder.embed_queries([f"Can you recommend something for me in {topic}?" for topic in TOPICS]),
            embedder.embed_passages([f"I have strong likes and dislikes about {topic}." for topic in TOPICS]),
        )
    return _anchors[embedder.name]


@lru_cache(maxsize=10_000)
def _subject(text: str) -> frozenset[str]:
    return frozenset(keywords(text)).difference(keywords("like love prefer enjoy want good best really thing new"))


def _words(texts: Sequence[str]) -> Vectors:
    return np.sqrt(np.array([topic_words(text) for text in texts], np.float32))


def _unit(rows: Vectors) -> Vectors:
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9), np.float32)


def _topics(texts: Vectors, anchored: Vectors, words: Vectors) -> Vectors:
    """The square root of each text's distribution over the topics, so that a dot product is their overlap."""
    near = texts @ _unit(anchored - anchored.mean(axis=0)).T
    odds = np.exp(
        (near - near.mean(axis=1, keepdims=True)) / (near.std(axis=1, keepdims=True) + 1e-9) + _WORD_WEIGHT * words
    )
    return np.asarray(np.sqrt(odds / odds.sum(axis=1, keepdims=True)), np.float32)
