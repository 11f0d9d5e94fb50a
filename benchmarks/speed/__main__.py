"""Kith's speed, as ratios to baselines that are measured beside it in the same run.

    KITH_PRESET=small python benchmarks/speed [[PRESET:]PART ...] [--work FOLDER]

It needs a quiet machine, the `convert` and `dev` extras, and a pseudo-terminal, so not Windows. The generated homes
take several minutes to build; `--work` keeps them for the next run.
"""

import argparse
import importlib
import os
import tempfile
import warnings
from pathlib import Path

from lives import Homes

from assistant.core.settings import Settings
from assistant.inference.catalog import load_catalog

WHOLE_PROCESSES = ("commands", "asking", "launching", "resident")
PARTS = (
    *WHOLE_PROCESSES,
    "starting",
    "terminal",
    "typed",
    "first_token",
    "recalling",
    "erasing",
    "idle_work",
    "encoders",
    "footprint",
)


def main() -> None:
    # The app is started with a fork that is followed at once by an exec.
    warnings.filterwarnings("ignore", "lance is not fork-safe")
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--work", type=Path, help="a folder in which to keep the generated homes")
    options = parser.parse_args()
    chosen = [part.rpartition(":")[::2] for part in options.parts or PARTS]
    if unknown := {part for _, part in chosen} - set(PARTS):
        parser.error(f"there is no part '{min(unknown)}'")
    if unknown := {preset for preset, _ in chosen} - {"", *load_catalog().presets}:
        parser.error(f"there is no preset '{min(unknown)}'")
    usual = os.environ.get("KITH_PRESET") or Settings().preset
    with tempfile.TemporaryDirectory(prefix="kith-speed-") as scratch:
        homes = Homes(options.work or Path(scratch, "built"), Path(scratch))
        for preset, part in chosen:
            os.environ["KITH_PRESET"] = preset or usual
            print(f"# {preset or usual}:{part}", flush=True)
            for row in importlib.import_module(part).measure(homes):
                print(row, flush=True)


main()
