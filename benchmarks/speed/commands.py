"""The commands that only read the store, as whole processes, beside a bare import of LanceDB."""

from collections.abc import Iterator

from lives import Homes
from processes import compile_kith, run_kith, run_python
from rows import Row, ratio, seconds

COMMANDS = ("facts", "reminders", "agenda")
RUNS = 5


def measure(homes: Homes) -> Iterator[Row]:
    compile_kith()
    home = homes.of(10_000)
    rounds = [
        [seconds(run_python, "import lancedb"), *(seconds(run_kith, home, command) for command in COMMANDS)]
        for _ in range(RUNS)
    ]
    bare, *ours = zip(*rounds, strict=True)
    for command, times in zip(COMMANDS, ours, strict=True):
        yield ratio(f"`kith {command}` / `import lancedb`", times, bare, at_most=1.2)
