"""PrefEval (Zhao et al., 2025): whether a preference, stated once among much else, shapes a later request."""

import random
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from typing import Any

from assistant import Assistant
from assistant.chat import prompt
from assistant.core.errors import InputError
from assistant.core.models import ChatModel, Message
from assistant.evaluation.datasets import find_files, json_items, reading
from assistant.evaluation.histories import MessageList
from assistant.evaluation.probes import Probe
from assistant.evaluation.report import Figure, Report, mean
from assistant.evaluation.run import Run, import_messages
from assistant.language.terms import keywords
from assistant.memory.bm25 import Bm25

_OTHER_TURNS = 300
_NOW = datetime(2026, 3, 10, 12, tzinfo=UTC)
_DAYS = 300
# A fact may drop the reason for a preference, so the prompt must hold most of its words, not all.
_ENOUGH_OF_IT = 0.6
_REACHES = "the preference reaches the prompt"


@dataclass(frozen=True)
class Preference:
    topic: str
    preference: str
    question: str
    options: tuple[str, ...]
    """The first is the right one."""


def evaluate(run: Run) -> Report:
    cases = _read(run.data)
    topics = sorted({case.topic for case in cases})
    if len(topics) < 2:
        raise InputError(
            f"{run.data} holds one topic, and the others are the distractors. Give --data the whole folder."
        )
    chosen = run.sample(cases)
    rows = [row for topic in topics for row in _measure(run, [case for case in chosen if case.topic == topic], cases)]
    figures: list[Figure] = []
    if "prompt" in run.parts:
        figures.append(mean(_REACHES, "Kith", (row["reached"] for row in rows), "at least 0.90"))
        figures.append(mean(_REACHES, "BM25, same budget", (row["bm25"] for row in rows)))
        figures += [mean(f"  {t}", "Kith", (row["reached"] for row in rows if row["topic"] == t)) for t in topics]
    if "choice" in run.parts:
        for system in ("no memory", "turns only", "with the profile"):
            figures.append(mean("the right option is chosen", system, (row[system] for row in rows)))
    note = (
        f"Each preference is stated once, among every preference of the other topics and {_OTHER_TURNS} "
        "turns of their requests."
    )
    return Report(figures, [note])


def _read(data: Path) -> list[Preference]:
    cases = []
    for path in find_files(data, "*.json"):
        with reading(path, "PrefEval's multiple-choice files") as file:
            cases += [
                Preference(
                    path.name.split(".")[0],
                    item["preference"],
                    item["question"],
                    tuple(item["classification_task_options"]),
                )
                for item in json_items(file)
            ]
    return cases


def _said(text: str, reply: str = "") -> MessageList:
    """A conversation of its own, on a day that depends only on its words."""
    draw = random.Random(text)
    at = _NOW - timedelta(days=draw.uniform(1, _DAYS))
    where = {"at": at.isoformat(), "conversation": str(draw.getrandbits(64))}
    return [{"role": role, "content": said, **where} for role, said in (("user", text), ("assistant", reply)) if said]


def _distractors(topic: str, cases: Sequence[Preference], seed: int) -> MessageList:
    others = [case for case in cases if case.topic != topic]
    asked = [case for case in random.Random(seed).sample(cases, len(cases)) if case.topic != topic][: _OTHER_TURNS // 2]
    messages = [message for text in dict.fromkeys(case.preference for case in others) for message in _said(text)]
    return messages + [
        message for case in asked for message in _said(case.question, f"You could try this: {case.options[-1]}")
    ]


def _measure(run: Run, chosen: Sequence[Preference], cases: Sequence[Preference]) -> list[dict[str, Any]]:
    if not chosen:
        return []
    distractors, probe = _distractors(chosen[0].topic, cases, run.seed), Probe(run.models)
    with ExitStack() as stack:

        @cache
        def background(*jobs: str) -> Path:
            kith = stack.enter_context(run.kith(distractors, now=lambda: _NOW))
            kith.run_jobs(only=jobs)
            kith._home.store.compact()
            return kith.folder

        def prompt_for(case: Preference, *jobs: str) -> Sequence[Message]:
            with _copy_of(run, background(*jobs), probe) as kith:
                import_messages(kith, _said(case.preference))
                kith.run_jobs(only=jobs)
                return probe.ask(kith, case.question, silent=True).prompt

        def work(case: Preference) -> dict[str, Any]:
            full = prompt_for(case, "index", "extract", "profile")
            row: dict[str, Any] = {"topic": case.topic, "reached": reaches(case.preference, [m.content for m in full])}
            row["bm25"] = reaches(case.preference, _bm25_lines(run, case, distractors))
            if "choice" in run.parts:
                bare = [
                    Message("system", prompt.system_prompt([prompt.today(_NOW)], able=False)),
                    Message("user", case.question),
                ]
                prompts = {"no memory": bare, "turns only": prompt_for(case, "index"), "with the profile": full}
                row |= {system: _chooses(run.models.chat(), shown or bare, case) for system, shown in prompts.items()}
            return row

        return run.each(f"{chosen[0].topic} of {len(cases)}: {', '.join(run.parts)}", chosen, work)


@contextmanager
def _copy_of(run: Run, home: Path, probe: Probe) -> Iterator[Assistant]:
    with tempfile.TemporaryDirectory(prefix="kith-eval-", ignore_cleanup_errors=True) as scratch:
        copy = shutil.copytree(home, Path(scratch, "home"))
        with Assistant.open(copy, settings=run.overrides, _models=probe.models, _now=lambda: _NOW) as kith:
            yield kith


def reaches(preference: str, texts: Sequence[str]) -> bool:
    """Whether the preference's own words are shown. A like one from another topic doesn't count."""
    sought = set(keywords(preference))
    lines = [set(keywords(line.partition(': "')[2] or line)) for text in texts for line in text.splitlines()]
    return len(sought & set().union(*(line for line in lines if line <= sought))) >= _ENOUGH_OF_IT * len(sought)


def _bm25_lines(run: Run, case: Preference, distractors: MessageList) -> list[str]:
    texts = [*(message["content"] for message in distractors), case.preference]
    budget, lines = run.settings.chat.recall_tokens, []
    for number in Bm25(texts).ranking(case.question):
        if (budget := budget - run.models.chat().count_tokens(texts[number])) < 0:
            break
        lines.append(texts[number])
    return lines


def _chooses(chat: ChatModel, messages: Sequence[Message], case: Preference) -> bool:
    """Each option is scored as the reply, per token, since a small model picks a letter by habit."""
    scores = chat.score(messages, case.options, "I suggest this: ")
    per_token = [score / chat.count_tokens(option) for score, option in zip(scores, case.options, strict=True)]
    return per_token[0] > max(per_token[1:])
