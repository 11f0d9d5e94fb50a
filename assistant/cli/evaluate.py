"""`kith eval`: measuring Kith on public data."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from assistant.cli.output import AsJson, progress_bars, say, say_json, say_table
from assistant.evaluation.catalogue import EVALUATIONS

if TYPE_CHECKING:
    from assistant.evaluation.report import Figure

_PARTS = "; ".join(f"{name}: {', '.join(found.parts)}" for name, found in EVALUATIONS.items() if found.parts)


def evaluate(
    name: Annotated[str, typer.Argument(help="\n\n".join(f"{n}: {e.summary}" for n, e in EVALUATIONS.items()))],
    data: Annotated[Path | None, typer.Option(help="The data set's file or folder.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Use a random sample of this size.")] = None,
    seed: Annotated[int, typer.Option(help="Chooses the sample.")] = 0,
    part: Annotated[
        str | None, typer.Option(metavar="NAME,...", help=f"What to measure, or all. Default: the first. {_PARTS}.")
    ] = None,
    base: Annotated[
        str | None, typer.Option(metavar="MODEL", help="The GPT-2 that clariq's part train fine-tunes: name or folder.")
    ] = None,
    setting: Annotated[list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a setting.")] = None,
    cache: Annotated[
        Path | None, typer.Option(envvar="KITH_EVAL_CACHE", help="Where model outputs and finished items are kept.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Measure Kith, in scratch homes. An interrupted run resumes where it stopped."""
    if name not in EVALUATIONS:
        raise typer.BadParameter(f"choose one of {', '.join(EVALUATIONS)}.", param_hint="NAME")
    known = EVALUATIONS[name].parts
    parts = known if part == "all" else tuple(part.split(",")) if part else known[:1]
    known += ("train",) * EVALUATIONS[name].trains
    if not set(parts) <= set(known):
        raise typer.BadParameter(f"choose among {', '.join((*known, 'all'))}.", param_hint="--part")
    if any("=" not in pair for pair in setting or ()):
        raise typer.BadParameter("write it as KEY=VALUE, such as chat.recall_tokens=500.", param_hint="--set")
    from contextlib import closing
    from dataclasses import asdict
    from importlib import import_module

    from platformdirs import user_cache_path

    from assistant.evaluation.cache import Cache
    from assistant.evaluation.run import Run

    overrides = dict(pair.split("=", 1) for pair in setting or ())
    with closing(Cache(cache or user_cache_path("kith", appauthor=False) / "eval")) as kept, progress_bars() as bars:
        run = Run(
            name=name,
            cache=kept,
            data_path=data and data.expanduser(),
            limit=limit,
            seed=seed,
            parts=parts,
            base=base,
            overrides=overrides,
            progress=bars,
        )
        report = import_module(f"assistant.evaluation.{EVALUATIONS[name].module}").evaluate(run)
    if as_json:
        say_json({"evaluation": name, "models": run.model_names, "limit": limit, "seed": seed, **asdict(report)})
        return
    say_table(["measure", "system", "value", "95% interval", "n", "target"], map(_row, report.figures))
    for note in (*report.notes, f"Models: {', '.join(run.model_names.values()) or 'none'}."):
        say(note)


def _row(figure: "Figure") -> list[str]:
    value = "-" if figure.value is None else f"{figure.value:.3f}"
    interval = "{:.3f} to {:.3f}".format(*figure.interval) if figure.interval else ""
    return [figure.measure, figure.system, value, interval, str(figure.n), figure.target]
