"""Proof that a model works, before it is accepted. Quantisation fails silently: a broken model still gives numbers."""

from collections.abc import Callable, Mapping
from dataclasses import astuple
from typing import Any

import numpy as np

from assistant.core.errors import ModelError
from assistant.core.models import ChatModel, Commonsense, Embedder, Message, ModelRole, Nli, Reranker, Sampling

QUESTIONS = (
    ("What is the name of my dog?", "Our spaniel, Pepper, is a dog who turns six in May."),
    ("Which city do I live in?", "I rent a flat in the city of Glasgow, near the river."),
    ("What food am I allergic to?", "Shellfish gives me a rash, so I never eat prawns."),
    ("What is my job?", "I work night shifts as a nurse at the general hospital."),
    ("Which musical instrument do I play?", "I have played the cello in an orchestra since I was nine."),
    ("What car do I drive?", "I bought a used Toyota hatchback to drive to the shops."),
)
ENTAILMENT, NEUTRAL, CONTRADICTION = range(3)
PAIRS = (
    ("I have two daughters and a son.", "I have children.", ENTAILMENT),
    ("We moved to Oslo last spring and we love it here.", "We live in Oslo.", ENTAILMENT),
    ("I teach chemistry at a secondary school.", "I am a teacher.", ENTAILMENT),
    ("My brother sold his motorbike on Monday.", "My brother sold something.", ENTAILMENT),
    ("I have a dog.", "My dog is brown and five years old.", NEUTRAL),
    ("I went to a concert.", "I went to a concert with my sister.", NEUTRAL),
    ("I work in an office.", "I have worked there for ten years.", NEUTRAL),
    ("She is reading a book.", "The book was a birthday present.", NEUTRAL),
    ("I never eat meat.", "I eat steak every day.", CONTRADICTION),
    ("I am an only child.", "I have three brothers.", CONTRADICTION),
    ("I hate coffee.", "I love coffee.", CONTRADICTION),
    ("I have never left this country.", "I spent last year abroad.", CONTRADICTION),
)
TRIVIA = (
    ("What is the capital of France?", "The capital of France is", "paris"),
    ("What colour is grass?", "Grass is", "green"),
    ("Which day comes after Monday?", "The day after Monday is", "tuesday"),
)
HEADS = ("PersonX adopts a puppy", "PersonX loses their job")
RELATIONS = ("xAttr", "xReact", "xWant")

MISSES_ALLOWED = 1
"""A sound model may fail one known answer. A broken one fails about a third of them, or all."""
LEAST_COSINE = 0.95
"""Between a quantised vector and its original, after removing what all the texts share. Sound models reach 0.98."""
MOST_PROBABILITY_SHIFT = 0.1
"""On average over the pairs. Sound models stay under 0.02; one that has lost a label is above 0.3."""
LEAST_CORRELATION = 0.98
"""Between quantised and original reranker scores."""
LEAST_SAME_TAILS = 0.5
"""Beam search reorders near-ties, so only this share of the best tails must be among the original's."""


class SelfCheckError(ModelError):
    """A model ran, and its answers were wrong."""


def _require(sound: bool, finding: str) -> str:
    if not sound:
        raise SelfCheckError(f"It failed its self-check ({finding}).")
    return finding


def _known(right: int, total: int) -> str:
    return _require(right >= total - MISSES_ALLOWED, f"{right} of {total} known answers")


def _vectors(model: Embedder) -> Any:
    queries, passages = zip(*QUESTIONS, strict=True)
    return np.stack([model.embed_queries(queries), model.embed_passages(passages)])


def _relevance(model: Reranker) -> Any:
    return np.array([model.score(query, [passage for _, passage in QUESTIONS]) for query, _ in QUESTIONS])


def _verdicts(model: Nli) -> Any:
    return np.array([astuple(verdict) for verdict in model.judge([pair[:2] for pair in PAIRS])])


def _own_passage_first(scores: Any) -> str:
    return _known(int((scores.argmax(axis=1) == np.arange(len(QUESTIONS))).sum()), len(QUESTIONS))


def _check_embedder(model: Embedder, original: Embedder | None) -> str:
    vectors = _vectors(model)
    if original is None:
        return _own_passage_first(vectors[0] @ vectors[1].T)
    expected = _vectors(original)
    # Some embedders put every text within a narrow cone, where even noise would have a high cosine.
    centre = expected.mean(axis=(0, 1))
    ours, theirs = vectors - centre, expected - centre
    lengths = np.linalg.norm(ours, axis=-1) * np.linalg.norm(theirs, axis=-1)
    cosine = float(((ours * theirs).sum(axis=-1) / np.maximum(lengths, 1e-12)).min())
    return _require(cosine >= LEAST_COSINE, f"cosine with full precision at least {cosine:.3f}")


def _check_reranker(model: Reranker, original: Reranker | None) -> str:
    scores = _relevance(model)
    finding = _own_passage_first(scores)
    if original is None:
        return finding
    correlation = float(np.corrcoef(scores.ravel(), _relevance(original).ravel())[0, 1])
    return _require(correlation >= LEAST_CORRELATION, f"{finding}; correlation with full precision {correlation:.3f}")


def _check_nli(model: Nli, original: Nli | None) -> str:
    verdicts = _verdicts(model)
    finding = _known(int((verdicts.argmax(axis=1) == [pair[2] for pair in PAIRS]).sum()), len(PAIRS))
    if original is None:
        return finding
    shift = float(np.abs(verdicts - _verdicts(original)).max(axis=1).mean())
    return _require(shift <= MOST_PROBABILITY_SHIFT, f"{finding}; mean shift from full precision {shift:.3f}")


def _check_commonsense(model: Commonsense, original: Commonsense | None) -> str:
    ours = [tails for head in HEADS for tails in model.infer(head, RELATIONS)]
    if original is None:
        distinct = len({tails[0] for tails in ours if tails})
        return _require(distinct > len(RELATIONS), f"{distinct} distinct tails for {len(ours)} prompts")
    theirs = [tails for head in HEADS for tails in original.infer(head, RELATIONS)]
    same = sum(bool(tails) and tails[0] in expected for tails, expected in zip(ours, theirs, strict=True))
    return _require(same >= LEAST_SAME_TAILS * len(ours), f"{same} of {len(ours)} tails as at full precision")


def _check_chat(model: ChatModel, _: None) -> str:
    right = sum(
        answer in model.complete([Message("user", question)], Sampling(max_tokens=16), opening).lower()
        for question, opening, answer in TRIVIA
    )
    return _known(right, len(TRIVIA))


_CHECKS: Mapping[ModelRole, Callable[[Any, Any], str]] = {
    "chat": _check_chat,
    "embedder": _check_embedder,
    "reranker": _check_reranker,
    "nli": _check_nli,
    "commonsense": _check_commonsense,
}


def check_model(role: ModelRole, model: Any, original: Any = None) -> str:
    """What was found, or `SelfCheckError`. `original` is the same model at full precision, where there is one."""
    return _CHECKS[role](model, original)
