"""The simulated user's answers against people's, beside baselines that need no model."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from assistant.dialogue.clarifying.answers import FILLER
from assistant.evaluation.clariq.data import Asked, Case, Layout, bare, read_cases, stance
from assistant.evaluation.clariq.prompted import restated
from assistant.evaluation.clariq.user import User, untaught
from assistant.evaluation.overlap import MEASURES, Overlap
from assistant.evaluation.report import Figure, mean, ratio
from assistant.evaluation.run import Run
from assistant.language.terms import stems

PEOPLE, TEMPLATE = "people", "“no”, then the need"
BASELINES: dict[str, Callable[[Asked], str]] = {
    "always “no”": lambda _: "no",
    "copy the need": lambda asked: asked.need.text,
    "copy the question": lambda asked: asked.question,
    TEMPLATE: lambda asked: f"No, I{restated(asked.need.text)}",
}


def measure(run: Run, user: User, layout: Layout) -> list[Figure]:
    overlap, cases = Overlap(), _sample(run, untaught(user, read_cases(run.data, layout)))
    asked = [case.asked for case in cases]
    answers = {user.name: user.answers(asked, layout)} | {
        name: list(map(say, asked)) for name, say in BASELINES.items()
    }
    scores = {
        system: [overlap.scores(bare(text), [bare(case.answer)]) for text, case in zip(texts, cases, strict=True)]
        for system, texts in answers.items()
    }
    figures: list[Figure] = []
    for name in MEASURES:
        values = {system: [row[name] for row in rows] for system, rows in scores.items()}
        figures += [ratio(f"{layout}: {name}", system, its, [1] * len(its)) for system, its in values.items()]
        figures.append(_gain(f"{layout}: {name}", user, cases, values[user.name], values[TEMPLATE]))
    for label, stances in (("yes or no as people did", ("yes", "no")), ("yes where people did", ("yes",))):
        places = [place for place, case in enumerate(cases) if stance(case.answer) in stances]
        agrees = {
            system: [stance(answers[system][place]) == stance(cases[place].answer) for place in places]
            for system in (user.name, TEMPLATE)
        }
        figures += [mean(f"{layout}: {label}", system, its) for system, its in agrees.items()]
        if "no" in stances:
            figures.append(_gain(f"{layout}: {label}", user, [cases[place] for place in places], *agrees.values()))
    if layout == "poor-questions":
        people = [case.answer for case in cases]
        figures += _poor(cases, {user.name: answers[user.name], PEOPLE: people, TEMPLATE: answers[TEMPLATE]})
    return figures


def _sample(run: Run, cases: Sequence[Case]) -> list[Case]:
    """The limit holds for repeated, off-topic and other questions each, since the first two are few."""
    groups: dict[str, list[Case]] = {}
    for case in cases:
        groups.setdefault(case.kind.partition("_")[0], []).append(case)
    return [case for group in groups.values() for case in run.sample(group)]


def _gain(measure: str, user: User, cases: Sequence[Case], own: Sequence[float], template: Sequence[float]) -> Figure:
    """Whole topics are resampled, since the answers on one topic rise and fall together."""
    counts = Counter(case.asked.need.topic for case in cases)
    gains = dict.fromkeys(counts, 0.0)
    for case, new, old in zip(cases, own, template, strict=True):
        gains[case.asked.need.topic] += new - old
    found = ratio(f"{measure}, gain over the template", user.name, list(gains.values()), list(counts.values()), "> 0")
    return replace(found, n=len(cases))


def _poor(cases: Sequence[Case], answers: dict[str, list[str]]) -> list[Figure]:
    figures = []
    for label, kind, good in (
        ("repeated question: the same yes or no", "repeated", _consistent),
        ("off-topic question: corrected", "off_topic", _corrects),
    ):
        for system, texts in answers.items():
            pairs = zip(cases, texts, strict=True)
            figures.append(mean(label, system, (good(case.asked, text) for case, text in pairs if case.kind == kind)))
    return figures


def _consistent(asked: Asked, answer: str) -> bool:
    return any(stance(answer) == stance(earlier) for _, earlier in asked.history[-1:])


def _corrects(asked: Asked, answer: str) -> bool:
    """It does not agree, and it names something of what is wanted."""
    wanted = stems(f"{asked.need.text} {asked.need.request}")
    return stance(answer) != "yes" and bool((stems(answer) - FILLER) & wanted)
