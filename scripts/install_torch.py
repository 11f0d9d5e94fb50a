"""Install torch, which only converts models, as its CPU build where that can be had.

On Linux the default build brings several gigabytes of CUDA libraries that Kith never uses.
"""

import importlib.util
import subprocess
import sys

# The last release that conversion was checked with.
RELEASE = "2.13.0"


def succeeds(*arguments: str) -> bool:
    return subprocess.run([sys.executable, "-m", *arguments], stderr=subprocess.DEVNULL, check=False).returncode == 0


def main() -> None:
    if sys.platform != "linux" or importlib.util.find_spec("torch"):
        return
    # First wherever pip is set up to look; then PyTorch's own index, which uv knows.
    if succeeds("pip", "install", f"torch=={RELEASE}+cpu"):
        return
    print("Fetching the CPU build of torch...", flush=True)
    from_pytorch = ("uv", "pip", "install", "--python", sys.executable, "--torch-backend", "cpu", f"torch=={RELEASE}")
    if not (succeeds("pip", "install", "uv") and succeeds(*from_pytorch)):
        print("No CPU build of torch could be had. The default one is several gigabytes larger.", file=sys.stderr)


if __name__ == "__main__":
    main()
