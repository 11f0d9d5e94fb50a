"""Say how long the first install will take, or why it can't work here, before anything is fetched."""

import importlib.util
import math
import os
import shutil
import sys

# The whole of llama.cpp takes 17 on an AMD EPYC core, and the Makefile builds 77 of its 152 files.
CPU_MINUTES = 10


def main() -> None:
    if not (3, 11) <= sys.version_info[:2] <= (3, 14):
        sys.exit("Kith needs Python 3.11 to 3.14. Remove .venv and name one, as in `make run PYTHON=python3.13`.")
    if importlib.util.find_spec("llama_cpp"):
        return
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    print(
        f"The first install compiles llama.cpp: about {math.ceil(CPU_MINUTES / cores)} min on {cores} "
        f"core{'s' * (cores > 1)}, unless pip has it cached. docs/installing.md says how to skip that.",
        flush=True,
    )
    if os.name != "nt" and not any(map(shutil.which, (os.environ.get("CXX", "c++"), "g++", "clang++"))):
        print("That needs a C++ compiler, and none was found: install g++ or Xcode's tools.", file=sys.stderr)


if __name__ == "__main__":
    main()
