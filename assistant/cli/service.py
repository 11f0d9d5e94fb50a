"""`kith service`: reminders and idle work with the app closed."""

from dataclasses import asdict

import typer

from assistant.cli.output import AsJson, say, say_json
from assistant.core.errors import KithError

app = typer.Typer(help="Be reminded, and have the idle work done, while the app is closed.", no_args_is_help=True)


@app.command()
def install() -> None:
    """Register a timer for your user, and send a notification to show that it can."""
    from assistant.core.paths import home_folder
    from assistant.timer import registering
    from assistant.timer.notifying import notify

    scheduler = registering.install(home_folder())
    say(f"Installed with {scheduler.name}: {', '.join(map(str, scheduler.files))}")
    try:
        notify("Kith", "Your reminders will show like this.")
    except KithError as error:
        say(str(error), aside=True)


@app.command()
def status(as_json: AsJson = False) -> None:
    """Show whether the timer runs, and what last went wrong."""
    from assistant.core.paths import home_folder
    from assistant.timer import registering

    found = registering.status(home_folder())
    if as_json:
        say_json(asdict(found))
    elif not found.installed:
        say("Not installed: reminders fire only while the app is open. `kith service install` changes that.")
    else:
        stopped = "but not running. Run `kith service install` again"
        say(f"Installed with {found.scheduler}, {'and running' if found.active else stopped}.")
        if found.last_look:
            say(f"It last had something to do on {found.last_look:%a %Y-%m-%d at %H:%M}.")
        if found.trouble:
            say(f"That failed: {found.trouble}")


@app.command()
def uninstall() -> None:
    """Take the timer out. Your reminders stay, and fire in the app."""
    from assistant.core.paths import home_folder
    from assistant.timer import registering

    say("Uninstalled." if registering.uninstall(home_folder()) else "It was not installed.")


@app.command()
def tick() -> None:
    """What the timer runs each minute."""
    from assistant.core.paths import home_folder
    from assistant.timer import ticking

    ticking.tick(home_folder())
