"""`kith jobs`: the background work, on demand."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from assistant.cli.output import SHORT_ID, AsJson, open_kith, progress_bars, say, say_json, say_table
from assistant.core.errors import KithError

if TYPE_CHECKING:
    from assistant import Assistant

app = typer.Typer(help="Run or inspect the work that Kith does while you are idle.", no_args_is_help=True)


@app.command()
def run(
    only: Annotated[str | None, typer.Option(metavar="NAME,...", help="Only these jobs.")] = None,
    retry: Annotated[bool, typer.Option("--retry", help="Try again what was given up on.")] = False,
) -> None:
    """Do all waiting work now. `kith jobs status` names the jobs."""
    with open_kith() as kith:
        if retry:
            kith.jobs.retry_failures()
        started = kith.now()
        with progress_bars() as report:
            kith.run_jobs(only=only.split(",") if only else None, progress=report)
        changes = kith.beliefs.changes(started)
        say(f"Done. New facts: {len(changes.learned)}. Refinements: {len(changes.refinements)}.")
        _raise_failures(kith, started)


@app.command()
def reread() -> None:
    """Read all your messages for facts again. What you edited, pinned, undid or forgot stays as you left it."""
    from assistant.core.records import READ_AGAIN

    with open_kith() as kith:
        started, queued = kith.now(), kith.reread()
        say(f"Messages queued to be read again: {queued:,}.")
        if queued:
            say("If you stop this, Kith reads the rest while you are idle, or at `kith jobs run`.", aside=True)
        with progress_bars() as report:
            kith.run_jobs(progress=report)
        changes = kith.beliefs.changes(started)
        withdrawn = sum(len(one.retired) for one in changes.refinements if one.rationale == READ_AGAIN)
        refined = sum(one.rationale != READ_AGAIN for one in changes.refinements)
        say(f"Done. New facts: {len(changes.learned)}. Withdrawn: {withdrawn}. Refinements: {refined}.")
        if withdrawn:
            say("`kith facts --history` shows what was withdrawn.", aside=True)
        _raise_failures(kith, started)


def _raise_failures(kith: "Assistant", since: datetime) -> None:
    if failed := [f for job in kith.jobs.status() for f in job.failures if f.failed_at >= since]:
        raise KithError(f"{len(failed)} failed: {failed[0].error} See `kith jobs status`.")


@app.command()
def status(as_json: AsJson = False) -> None:
    """Show what is waiting, and what failed."""
    with open_kith() as kith:
        jobs = kith.jobs.status()
    if as_json:
        say_json(
            [
                {
                    "name": job.name,
                    "waiting": job.waiting,
                    "missing_models": job.missing,
                    "failures": [{"id": f.subject, "attempts": f.attempts, "error": f.error} for f in job.failures],
                }
                for job in jobs
            ]
        )
        return
    rows = []
    for job in jobs:
        needs = f"needs the {job.missing[0]} model: run `kith models setup`" if job.missing else ""
        rows.append((job.name, f"{job.waiting} waiting", f"{len(job.failures)} failed", needs))
    say_table(["job", "queue", "failures", ""], rows)
    for failure in (failure for job in jobs for failure in job.failures):
        say(f"{failure.job} failed {failure.attempts} times on {failure.subject[:SHORT_ID]}: {failure.error}")
    if any(job.failures for job in jobs):
        say("`kith jobs run --retry` tries them again.")
