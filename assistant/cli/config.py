"""`kith config`: show and change settings."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from assistant.cli.output import AsJson, say, say_json, say_table
from assistant.core.errors import InputError

app = typer.Typer(help="Show and change settings.")


def _keys(incomplete: str) -> list[str]:
    from assistant.core.settings.editing import fields

    return [key for key, _ in fields() if key.startswith(incomplete)]


Key = Annotated[str, typer.Argument(help="A dotted name, such as jobs.idle_seconds.", autocompletion=_keys)]


@app.callback(invoke_without_command=True)
def show(context: typer.Context, as_json: AsJson = False) -> None:
    if context.invoked_subcommand:
        return
    from assistant.core.paths import home_folder
    from assistant.core.settings.editing import list_settings

    settings = list_settings(home_folder())
    if as_json:
        say_json([asdict(setting) for setting in settings])
        return
    rows = []
    for setting in settings:
        source = "" if setting.source == "default" else f" ({setting.source})"
        rows.append((setting.key, json.dumps(setting.value, ensure_ascii=False) + source, setting.description))
    say_table(["setting", "value", "meaning"], rows)


@app.command()
def get(key: Key, as_json: AsJson = False) -> None:
    """Print the value that is in effect."""
    from assistant.core.paths import home_folder
    from assistant.core.settings.editing import get_setting

    setting = get_setting(home_folder(), key)
    if as_json:
        say_json(asdict(setting))
    else:
        say(setting.value if isinstance(setting.value, str) else json.dumps(setting.value))


# A value such as -1 is not an option.
@app.command("set", context_settings={"ignore_unknown_options": True})
def set_(key: Key, value: Annotated[str, typer.Argument(help="The new value.")]) -> None:
    """Check a value and write it to config.toml."""
    import os

    from assistant.core.paths import home_folder
    from assistant.core.settings import ENVIRONMENT
    from assistant.core.settings.editing import set_setting

    set_setting(home_folder(), key, value)
    for variable, overridden in ENVIRONMENT.items():
        if overridden == key and os.environ.get(variable):
            say(f"Saved, but {variable} is set and takes precedence.", aside=True)


@app.command()
def unset(key: Key) -> None:
    """Go back to a setting's default."""
    from assistant.core.paths import home_folder
    from assistant.core.settings.editing import unset_setting

    unset_setting(home_folder(), key)


@app.command()
def path() -> None:
    """Print where config.toml is."""
    from assistant.core.paths import home_folder
    from assistant.core.settings import CONFIG_FILE

    say(str(home_folder() / CONFIG_FILE))


@app.command()
def edit() -> None:
    """Open config.toml in your editor, then check it."""
    from assistant.core.editor import run_editor
    from assistant.core.paths import home_folder
    from assistant.core.settings import CONFIG_FILE, load_settings

    home = home_folder()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        (home / CONFIG_FILE).touch(mode=0o600)
    except OSError as error:
        raise InputError(f"{home / CONFIG_FILE} can't be written: {error.strerror}.") from error
    run_editor(home / CONFIG_FILE)
    load_settings(home)
