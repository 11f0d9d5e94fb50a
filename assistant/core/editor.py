"""Running the user's own text editor."""

import os
import shlex
import subprocess
from pathlib import Path

from assistant.core.errors import InputError


def run_editor(path: Path) -> None:
    """Open a file in `$VISUAL` or `$EDITOR`, and wait until the editor is closed."""
    windows = os.name == "nt"
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if windows else "vi")
    try:
        command = [word.strip('"') for word in shlex.split(editor, posix=not windows)]
        status = subprocess.run([*command, str(path)], check=False).returncode
    except (OSError, ValueError) as error:
        raise InputError(f"The editor '{editor}' can't be started: {error}. Set EDITOR to another.") from error
    if status:
        raise InputError(f"The editor '{editor}' ended with status {status}.")
