"""Fine-tuning the simulated user: single answers first, and then conversations and poor questions."""

from collections.abc import Sequence
from pathlib import Path

import torch

from assistant.core.errors import InputError, ModelError
from assistant.core.events import Progress
from assistant.core.records import derived_id
from assistant.evaluation.clariq import weights
from assistant.evaluation.clariq.data import Case, read_cases
from assistant.evaluation.clariq.lessons import Lesson, is_kept_apart, steps
from assistant.evaluation.clariq.network import Network
from assistant.evaluation.clariq.user import FINE_TUNED, trained_file
from assistant.evaluation.report import Figure, Report, mean, ratio
from assistant.evaluation.run import Run
from assistant.inference.catalog import Entry
from assistant.inference.runtimes import thread_count
from assistant.inference.setup.download import fetch

BASE = "distilbert/distilgpt2"
# The weights for the marks and the fit start from nothing and have small inputs, so they need larger steps.
_RATE, _NEW_RATE = 1.5e-4, 1.5e-3
_WARMING = 0.05
_LARGEST_GRADIENT = 1.0
# About two minutes on one core.
_STEPS_BETWEEN_SAVES = 50
_CHECKED = 120


def train(run: Run) -> Report:
    """Goes on from the last save of the same training. An earlier user stays in use until this one is finished."""
    stages = [
        read_cases(run.data, "train"),
        read_cases(run.data, "multi-turn") + read_cases(run.data, "poor-questions"),
    ]
    taught = [_topics(cases, kept_apart=False) for cases in stages]
    if not (planned := steps(taught, run.limit, run.seed)):
        raise InputError(
            f"Every topic in {run.data} is one of those kept apart for testing. Give --data all of ClariQ."
        )
    base, finished = run.base or BASE, trained_file(run)
    name, draft = derived_id(base, run.seed, repr(planned)), finished.with_suffix(".unfinished.pt")
    torch.set_num_threads(thread_count(run.settings.models))
    if not (network := _finished(finished, name)):
        network = _learn(run, base, planned, name, draft)
        topics = sorted({case.asked.need.topic for cases in taught for case in cases})
        weights.save(finished, network, name=name, topics=topics)
        draft.unlink(missing_ok=True)
    checks = steps(
        [_topics(cases, kept_apart=True) for cases in stages], min(run.limit or _CHECKED, _CHECKED), run.seed
    )
    note = (
        f"{base} has learned from {sum(map(len, planned))} answers, and is in {finished}. The other parts now use it."
    )
    return Report(_checked(network, checks), [note])


def _topics(cases: Sequence[Case], *, kept_apart: bool) -> list[Case]:
    return [case for case in cases if is_kept_apart(case.asked.need) == kept_apart]


def _finished(path: Path, name: str) -> Network | None:
    network, beside = weights.load(path) if path.exists() else (None, {})
    return network if beside.get("name") == name else None


def _learn(run: Run, base: str, planned: Sequence[Sequence[Lesson]], name: str, draft: Path) -> Network:
    network, saved = weights.load(draft) if draft.exists() else (None, {})
    if network is None or saved.get("name") != name:
        network, saved = _pretrained(run, base), {}
    own = [network.copying.weight, network.chooser.weight, *(w for w in network.gpt.parameters() if w.requires_grad)]
    new = [network.marks.weight, network.fitting.weight]
    optimiser = torch.optim.AdamW([{"params": own}, {"params": new}], betas=(0.9, 0.98), fused=True)
    if saved:
        optimiser.load_state_dict(saved["optimiser"])
    for step in range(saved.get("steps", 0), len(planned)):
        run.progress(Progress("training", step, len(planned)))
        pace = min((step + 1) / (_WARMING * len(planned)), 1 - step / len(planned))
        for group, rate in zip(optimiser.param_groups, (_RATE, _NEW_RATE), strict=True):
            group["lr"] = pace * rate
        network.losses(planned[step]).total().backward()
        torch.nn.utils.clip_grad_norm_([*own, *new], _LARGEST_GRADIENT)
        optimiser.step()
        optimiser.zero_grad()
        if (step + 1) % _STEPS_BETWEEN_SAVES == 0:
            weights.save(draft, network, name=name, steps=step + 1, optimiser=optimiser.state_dict())
    run.progress(Progress("training", len(planned), len(planned)))
    return network


def _pretrained(run: Run, base: str) -> Network:
    try:
        if not (folder := Path(base).expanduser()).is_dir():
            entry = Entry(base.replace("/", "--"), "chat", base, licence="", recipe="ready")
            folder = fetch(entry, run.cache.folder / entry.name, lambda *bytes: run.progress(Progress(base, *bytes)))
        torch.manual_seed(run.seed)
        return Network.pretrained(folder)
    except (ModelError, OSError, ValueError) as error:
        raise InputError(
            f"Can't start from {base}: {str(error).rstrip('.')}. Give --base the name or folder of a GPT-2."
        ) from error


def _checked(network: Network, checks: Sequence[Sequence[Lesson]]) -> list[Figure]:
    with torch.inference_mode():
        losses = [network.losses(lessons) for lessons in checks]
    words, tokens, leads = (
        [value for one in losses for value in getattr(one, name).tolist()] for name in ("words", "tokens", "lead")
    )
    return [
        ratio("topics kept apart: loss for each token of the answer", FINE_TUNED, words, tokens),
        mean("topics kept apart: true answer told from a distractor", FINE_TUNED, (lead > 0 for lead in leads)),
    ]
