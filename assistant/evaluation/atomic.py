"""The installed expander against ATOMIC 2020's crowd-written tails (Hwang et al., 2021), beside COMET-BART."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from assistant.core.errors import InputError
from assistant.evaluation.datasets import find_files, json_lines, reading
from assistant.evaluation.overlap import MEASURES, Overlap
from assistant.evaluation.report import Figure, Report, mean, ratio
from assistant.evaluation.run import Run
from assistant.persona.atomic import RELATIONS, as_sentence
from assistant.persona.expand import expander

COMET = "COMET-BART, published"
COMMONEST = "the relation's commonest tail"


@dataclass(frozen=True)
class AtomicCase:
    head: str
    relation: str
    tails: tuple[str, ...]
    published: tuple[str, ...] | None
    """COMET-BART's outputs, best first, if the file has them."""


def evaluate(run: Run) -> Report:
    overlap = Overlap()
    # Kith's heads never have a blank, and it throws "none" away.
    usable = [p for p in read_prompts(run.data) if p.relation in RELATIONS and p.tails and "___" not in p.head]
    if not (prompts := run.sample(usable)):
        raise InputError(f"{run.data} has no tails for any of {', '.join(RELATIONS)}. Give --data ATOMIC's test set.")
    with run.kith() as kith:
        model = expander(kith._home)
        found = run.each("tails", prompts, lambda prompt: _tails(model.infer(prompt.head, [prompt.relation])[0]))
    ours = "Kith, with COMET" if run.models.has("commonsense") else "Kith, with the chat model"
    outputs: dict[str, list[Sequence[str]]] = {ours: found, COMMONEST: list(_commonest(prompts, usable))}
    if all(prompt.published is not None for prompt in prompts):
        outputs[COMET] = [prompt.published or () for prompt in prompts]
    scores = {
        system: [overlap.scores(next(iter(tails), ""), p.tails) for p, tails in zip(prompts, its, strict=True)]
        for system, its in outputs.items()
    }
    figures: list[Figure] = []
    for measure in MEASURES:
        values = {system: [row[measure] for row in rows] for system, rows in scores.items()}
        figures += [ratio(measure, system, its, [1] * len(its)) for system, its in values.items()]
        figures += [
            ratio(f"{measure}, as a share of", f"  {other}", values[ours], its)
            for other, its in values.items()
            if other != ours
        ]
    for system, its in outputs.items():
        fits = (any(as_sentence(p.relation, tail) for tail in tails) for p, tails in zip(prompts, its, strict=True))
        figures.append(mean("gives a first-person sentence", system, fits))
    for relation in RELATIONS:
        for system, rows in scores.items():
            chosen = [row["ROUGE-L"] for p, row in zip(prompts, rows, strict=True) if p.relation == relation]
            figures.append(ratio(f"{relation}: ROUGE-L", system, chosen, [1] * len(chosen)))
    note = (
        "Each system's first output other than “none” is scored against the tails other than “none”; no output scores"
        " 0. Heads with a blank are left out. A share whose interval holds 1 is within noise."
    )
    return Report(figures, [note])


def read_prompts(data: Path) -> list[AtomicCase]:
    """COMET-BART's published generations, or else ATOMIC's own `test.tsv` of head, relation and tail."""
    path = find_files(data, "*.jsonl" if any(data.rglob("*.jsonl*")) else "test.tsv")[0]
    with reading(path, "ATOMIC 2020") as file:
        if ".tsv" not in path.suffixes:
            return [
                AtomicCase(row["head"], row["relation"], _tails(row["tails"]), _tails(row["generations"]))
                for row in json_lines(file)
            ]
        tails: dict[tuple[str, str], list[str]] = defaultdict(list)
        for head, relation, tail in (line.decode().split("\t") for line in file if line.strip()):
            tails[head, relation].append(tail)
        return [AtomicCase(head, relation, _tails(its), None) for (head, relation), its in tails.items()]


def _tails(written: Iterable[str]) -> tuple[str, ...]:
    cleaned = (tail.strip().rstrip(".") for tail in written)
    return tuple(tail for tail in cleaned if tail.lower() not in ("", "none"))


def _commonest(prompts: Sequence[AtomicCase], among: Sequence[AtomicCase]) -> Iterator[list[str]]:
    """A baseline that never reads the head. A prompt's own tails have no vote."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for prompt in among:
        votes[prompt.relation].update(tail.lower() for tail in prompt.tails)
    for prompt in prompts:
        others = votes[prompt.relation] - Counter(tail.lower() for tail in prompt.tails)
        yield [tail for tail, _ in others.most_common(1)]
