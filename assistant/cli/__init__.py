"""The `kith` command. Each command imports what it needs when it runs, so that `--help` stays quick."""

import os
import sys

from assistant.core.errors import KithError


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A pipe on Windows would get the local code page. In a terminal, a stand-in character beats a crash.
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    try:
        if len(sys.argv) == 1 and "_KITH_COMPLETE" not in os.environ:
            # The app has no arguments to parse, and paints sooner without typer.
            from assistant.tui.launch import launch

            launch()
        else:
            from assistant.cli.root import app

            # On Windows, a "?" or "*" in any argument would be taken for a pattern of file names.
            app(prog_name="kith", windows_expand_args=False)
    except KithError as error:
        from assistant.core.text import printable

        print(printable(f"kith: {error}"), file=sys.stderr)
        sys.exit(1)
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
