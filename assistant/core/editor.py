"""Running the user's own text editor."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from assistant.core.errors import InputError


def run_editor(path: Path) -> None:
    """Open a file in `$VISUAL` or `$EDITOR`, and wait until the editor is closed."""
    windows = os.name == "nt"
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if windows else "vi")
    try:
        # A path with spaces in it is seldom quoted.
        words = [editor] if shutil.which(editor) else shlex.split(editor, posix=not windows)
        program, *options = (word.strip('"') for word in words)
        # Windows itself finds only `.exe` files, and `code` is a `.cmd`.
        status = subprocess.run([shutil.which(program) or program, *options, str(path)], check=False).returncode
    except (OSError, ValueError) as error:
        raise InputError(f"The editor '{editor}' can't be started: {error}. Set EDITOR to another.") from error
    if status:
        raise InputError(f"The editor '{editor}' ended with status {status}.")
