"""From the user's traits to the tone and length of a reply. Nothing here touches what a reply says."""

from collections.abc import Mapping

from assistant.core.tasks import Level, Trait

# The model is told how to write, never what the user is like: told that a user is rude, models turn rude too.
_GUIDANCE: dict[tuple[Trait, Level], str] = {
    ("openness", "high"): "Use vivid wording.",
    ("openness", "low"): "Use plain, familiar words.",
    ("conscientiousness", "high"): "Be precise and orderly.",
    ("conscientiousness", "low"): "Be casual and easy to skim.",
    ("extraversion", "high"): "Be lively.",
    ("extraversion", "low"): "Be brief and low-key.",
    ("agreeableness", "high"): "Be warm.",
    ("agreeableness", "low"): "Get straight to the point, and stay polite.",
    ("neuroticism", "high"): "Be calm and reassuring.",
    ("neuroticism", "low"): "Be relaxed and matter-of-fact.",
}
# A task's sentences are written by code. The most that style adds is a few words in front.
_OPENERS: dict[tuple[Trait, Level], str] = {
    ("extraversion", "high"): "Great!",
    ("agreeableness", "high"): "Happy to help.",
    ("neuroticism", "high"): "We'll take it step by step.",
    ("conscientiousness", "low"): "Easy.",
}
_TERSE = {("extraversion", "low"), ("agreeableness", "low")}
# More instructions than this cost prompt tokens, and a small model follows none of them.
_TRAITS_USED = 2


def guidance(traits: Mapping[Trait, Level]) -> str:
    """For the chat prompt. The order is fixed, so that the prompt's cache outlives a change in confidence."""
    return " ".join(_GUIDANCE[pole] for pole in sorted(list(traits.items())[:_TRAITS_USED]))


def opener(traits: Mapping[Trait, Level]) -> str:
    """The words with which a task begins, if any."""
    if _TERSE.intersection(traits.items()):
        return ""
    return next((_OPENERS[pole] for pole in traits.items() if pole in _OPENERS), "")
