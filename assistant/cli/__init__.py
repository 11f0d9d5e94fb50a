"""The `kith` command. Each command imports what it needs when it runs, so that `--help` stays quick."""

import os
import sys

from assistant.core.errors import KithError


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A pipe on Windows may not be able to encode a name; a stand-in character beats a crash.
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    try:
        if len(sys.argv) == 1 and "_KITH_COMPLETE" not in os.environ:
            # The app has no arguments to parse, and paints sooner without typer.
            from assistant.tui.launch import launch

            launch()
        else:
            from assistant.cli.root import app

            app(prog_name="kith")
    except KithError as error:
        from assistant.core.text import printable

        print(printable(f"kith: {error}"), file=sys.stderr)
        sys.exit(1)
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
