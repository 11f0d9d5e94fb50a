"""The table of commands, and the options that apply to all of them."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

import typer

from assistant.cli import (
    agenda,
    ask,
    backup,
    config,
    doctor,
    documents,
    evaluate,
    facts,
    forget,
    jobs,
    mcp,
    models,
    people,
    recall,
    reminders,
    service,
    transfer,
)

app = typer.Typer(
    help="A terminal assistant that gets to know you and runs entirely on your laptop. With no command, opens the app.",
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback(invoke_without_command=True)
def root(
    context: typer.Context,
    home: Annotated[Path | None, typer.Option(help="The folder of settings and memory.")] = None,
    preset: Annotated[Literal["standard", "medium", "small"] | None, typer.Option(help="The set of models.")] = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        from importlib.metadata import version as installed

        print(f"kith {installed('kith-assistant')}")
        raise typer.Exit
    # Through the environment, the flags reach every command and child process.
    if home:
        os.environ["KITH_HOME"] = str(home)
    if preset:
        os.environ["KITH_PRESET"] = preset
    if context.invoked_subcommand is None:
        from assistant.tui.launch import launch

        launch()


_COMMANDS: dict[str, Callable[..., None]] = {
    "ask": ask.ask,
    "remember": facts.remember,
    "facts": facts.facts,
    "why": facts.why,
    "undo": facts.undo,
    "recall": recall.recall,
    "forget": forget.forget,
    "import": transfer.import_,
    "export": transfer.export,
    "agenda": agenda.agenda,
    "reminders": reminders.reminders,
    "lists": reminders.lists,
    "traits": reminders.traits,
    "doctor": doctor.doctor,
    "mcp": mcp.mcp,
    "eval": evaluate.evaluate,
}
for name, command in _COMMANDS.items():
    app.command(name)(command)
app.add_typer(recall.profile, name="profile")
app.add_typer(people.app, name="people")
app.add_typer(documents.app, name="documents")
app.add_typer(backup.app, name="backup")
app.add_typer(jobs.app, name="jobs")
app.add_typer(service.app, name="service")
app.add_typer(models.app, name="models")
app.add_typer(config.app, name="config")
