"""The simulated user's answers against people's, beside baselines that need no model."""

from collections.abc import Callable, Sequence
from dataclasses import asdict

from assistant.dialogue.clarifying.answers import FILLER
from assistant.evaluation.clariq.data import Case, Layout, read_cases
from assistant.evaluation.clariq.user import Said, SimulatedUser, restated
from assistant.evaluation.overlap import MEASURES, Overlap
from assistant.evaluation.report import Figure, mean, ratio
from assistant.evaluation.run import Run
from assistant.language.terms import spelt_words, stems

USER, PEOPLE, TEMPLATE = "simulated user", "people", "“no”, then the need"
BASELINES: dict[str, Callable[[Case], str]] = {
    "always “no”": lambda _: "no",
    "copy the need": lambda case: case.need.text,
    "copy the question": lambda case: case.question,
    TEMPLATE: lambda case: f"No, I{restated(case.need.text)}",
}


def measure(run: Run, layout: Layout) -> list[Figure]:
    overlap, cases = Overlap(), _sample(run, read_cases(run.data, layout))

    def work(case: Case) -> dict[str, object]:
        return asdict(SimulatedUser(run.models, case.need, run.seed).answer(case.question, case.history))

    said = [Said(**fields) for fields in run.each(layout, cases, work)]
    answers = {USER: [one.text for one in said]} | {name: list(map(say, cases)) for name, say in BASELINES.items()}
    scores = {
        system: [overlap.scores(_bare(text), [_bare(case.answer)]) for text, case in zip(texts, cases, strict=True)]
        for system, texts in answers.items()
    }
    figures: list[Figure] = []
    for name in MEASURES:
        values = {system: [row[name] for row in rows] for system, rows in scores.items()}
        figures += [ratio(f"{layout}: {name}", system, its, [1] * len(its)) for system, its in values.items()]
        figures.append(ratio(f"{layout}: {name}, as a share of", f"  {TEMPLATE}", values[USER], values[TEMPLATE]))
    for label, stances in (("yes or no as people did", ("yes", "no")), ("yes where people did", ("yes",))):
        for system in (USER, TEMPLATE):
            pairs = [(_stance(case.answer), _stance(text)) for case, text in zip(cases, answers[system], strict=True)]
            figures.append(mean(f"{layout}: {label}", system, (a == b for a, b in pairs if a in stances)))
    fresh = (one.sampled for one in said if one.reading != "repeated")
    figures.append(mean(f"{layout}: worded by the chat model", USER, fresh))
    if layout == "poor-questions":
        figures += _poor(cases, {USER: answers[USER], PEOPLE: [c.answer for c in cases], TEMPLATE: answers[TEMPLATE]})
    return figures


def _sample(run: Run, cases: Sequence[Case]) -> list[Case]:
    """The limit holds for repeated, off-topic and other questions each, since the first two are few."""
    groups: dict[str, list[Case]] = {}
    for case in cases:
        groups.setdefault(case.kind.partition("_")[0], []).append(case)
    return [case for group in groups.values() for case in run.sample(group)]


def _poor(cases: Sequence[Case], answers: dict[str, list[str]]) -> list[Figure]:
    figures = []
    for label, kind, good in (
        ("repeated question: the same yes or no", "repeated", _consistent),
        ("off-topic question: corrected", "off_topic", _corrects),
    ):
        for system, texts in answers.items():
            pairs = zip(cases, texts, strict=True)
            figures.append(mean(label, system, (good(case, text) for case, text in pairs if case.kind == kind)))
    return figures


def _consistent(case: Case, answer: str) -> bool:
    return any(_stance(answer) == _stance(earlier) for _, earlier in case.history[-1:])


def _corrects(case: Case, answer: str) -> bool:
    """It does not agree, and it names something of what is wanted."""
    return _stance(answer) != "yes" and bool((stems(answer) - FILLER) & stems(f"{case.need.text} {case.need.request}"))


def _stance(answer: str) -> str:
    return next((word for word in spelt_words(answer)[:1] if word in ("yes", "no")), "")


def _bare(text: str) -> str:
    """As most of ClariQ's answers were published: in lower case, with no punctuation."""
    return " ".join(spelt_words(text.replace("'", "").replace("’", "")))
