"""Running Kith, and its baselines, as whole processes."""

import compileall
import subprocess
import sys
from pathlib import Path

import assistant

KITH = "from assistant.cli import main; main()"


def compile_kith() -> None:
    """pip has compiled the baselines' libraries, as it would an installed Kith. A checkout may have no bytecode."""
    compileall.compile_dir(Path(assistant.__file__).parent, quiet=1)


def run_python(code: str, *arguments: object) -> str:
    command = [sys.executable, "-c", code, *map(str, arguments)]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(done.stderr)
    return done.stdout


def run_kith(home: Path, *arguments: str) -> str:
    return run_python(KITH, "--home", home, *arguments)
