"""`kith backup`: the rolling backups."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from assistant.cli.output import AsJson, open_kith, say, say_json, say_table

if TYPE_CHECKING:
    from assistant.memory.backups import Backup

app = typer.Typer(help="List or restore the backups that Kith makes while you are idle.", no_args_is_help=True)


@app.command("list")
def list_(as_json: AsJson = False) -> None:
    """Show the backups, newest first."""
    from assistant import Assistant

    found = Assistant.backups(None)
    if as_json:
        say_json([_as_json(backup) for backup in found])
    elif found:
        say_table(["id", "made", "turns", "facts", "size", ""], map(_as_row, found))
    else:
        say("There is no backup yet. Kith makes one while you are idle, or at `kith backup now`.", aside=True)


@app.command()
def now(as_json: AsJson = False) -> None:
    """Make a backup at once."""
    with open_kith() as kith:
        backup = kith.back_up()
    say_json(_as_json(backup)) if as_json else say(f"Made {backup.label}: {backup.path}")


@app.command()
def restore(
    id: Annotated[int | None, typer.Argument(help="From `kith backup list`. By default, the newest.")] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Don't ask first.")] = False,
) -> None:
    """Take the memory back to a backup. It is backed up first, and what you forgot stays forgotten."""
    from assistant import Assistant

    if sys.stdin.isatty() and not yes:
        typer.confirm(f"Take the memory back to {f'backup {id}' if id else 'the newest backup'}?", abort=True, err=True)
    restored = Assistant.restore(None, id)
    say(f"Restored {restored.label}: {_held(restored, 'turn')} turns and {_held(restored, 'fact')} facts.")
    undo = Assistant.backups(None)[0].id
    say(f"`kith backup restore {undo}` takes this back, until you next forget, retry or edit something.")


def _held(backup: "Backup", kind: str) -> str:
    return f"{backup.counts.get(kind, 0):,}"


def _as_row(backup: "Backup") -> list[str]:
    size = f"{backup.size / 1e6:,.2f} MB"
    if backup.made_at is None:
        return [str(backup.id), "", "", "", size, "damaged"]
    made, note = f"{backup.made_at:%Y-%m-%d %H:%M}", "before a restore" * backup.before_restore
    return [str(backup.id), made, _held(backup, "turn"), _held(backup, "fact"), size, note]


def _as_json(backup: "Backup") -> dict[str, object]:
    public = {name: value for name, value in vars(backup).items() if not name.startswith("_")}
    return public | {"path": str(backup.path)}
