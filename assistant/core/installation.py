"""How this copy of Kith was installed, and so which commands change it.

Kith is on no package index, so a command that asked one for it would get nothing, or a stranger's package. Each
command here names the folder, file or repository that this copy came from.
"""

import json
import shlex
import subprocess
import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Literal, Self
from urllib.parse import urlsplit
from urllib.request import url2pathname

PACKAGE = "kith-assistant"
# Each of the user's extras, and a package that only it brings.
_EXTRAS = {"convert": "optimum-onnx", "eval": "sacrebleu", "mcp": "mcp"}
# On Linux, torch's usual build brings several gigabytes of CUDA. uv knows where the other is.
_CPU_TORCH = ("--torch-backend", "cpu")


@dataclass(frozen=True)
class Installation:
    installer: Literal["uv tool", "pipx", "uv", "pip"]
    source: str
    """A path or a URL. Empty if it is unknown, or no longer there."""
    editable: bool = False
    extras: frozenset[str] = frozenset()
    python: str = sys.executable
    platform: str = sys.platform

    @classmethod
    def of_this_copy(cls) -> Self:
        extras = frozenset(extra for extra, package in _EXTRAS.items() if _distribution(package))
        own = _distribution(PACKAGE)
        source, editable = _origin((own and own.read_text("direct_url.json")) or "{}")
        if Path(sys.prefix, "uv-receipt.toml").is_file():
            return cls("uv tool", source, editable, extras)
        if Path(sys.prefix, "pipx_metadata.json").is_file():
            return cls("pipx", source, editable, extras)
        by_uv = own and (own.read_text("INSTALLER") or "").strip() == "uv"
        return cls("uv" if by_uv else "pip", source, editable, extras)

    def adding(self, extra: str) -> str:
        """What to run for an extra, in backticks. Those that are there already are kept."""
        extras, pip = self.extras | {extra}, (self.python, "-m", "pip", "install")
        wanted, torch = self._requirement(extras), self._torch(extras)
        with_uv = ("uv", "pip", "install", "--python", self.python, *torch, *wanted)
        needs_uv = torch and "convert" not in self.extras
        match self.installer:
            case "uv tool":
                return self._advice(("uv", "tool", "install", *torch, *wanted))
            case "uv":
                return self._advice(with_uv)
            case "pipx":
                return self._advice(("pipx", "run", *with_uv) if needs_uv else ("pipx", "install", "--force", *wanted))
        return self._advice((*pip, "uv"), (self.python, "-m", *with_uv)) if needs_uv else self._advice((*pip, *wanted))

    def rebuilding(self, package: str) -> str:
        """What to run to have a library made afresh, at a version that Kith allows."""
        wanted = self._requirement(self.extras)
        afresh = ("--no-cache", "--reinstall-package", package, *self._torch(self.extras), *wanted)
        if self.installer == "uv tool":
            return self._advice(("uv", "tool", "install", *afresh))
        if self.installer == "uv":
            return self._advice(("uv", "pip", "install", "--python", self.python, *afresh))
        # pipx's own `runpip` takes other flags under each of its backends.
        pip = (
            ("pipx", "run", "pip", "--python", self.python) if self.installer == "pipx" else (self.python, "-m", "pip")
        )
        return self._advice((*pip, "uninstall", "--yes", package), (*pip, "install", "--no-cache-dir", *wanted))

    def _torch(self, extras: Collection[str]) -> Sequence[str]:
        return _CPU_TORCH if "convert" in extras and self.platform == "linux" else ()

    def _requirement(self, extras: Collection[str]) -> Sequence[str]:
        listed = f"[{','.join(sorted(extras))}]" if extras else ""
        if "://" in self.source:
            return [f"{PACKAGE}{listed} @ {self.source}"]
        return [*["--editable"] * self.editable, f"{self.source or '.'}{listed}"]

    def _advice(self, *commands: Sequence[str]) -> str:
        join = subprocess.list2cmdline if self.platform == "win32" else shlex.join
        return ", then ".join(f"`{join(command)}`" for command in commands) + " in a clone of Kith" * (not self.source)


def kith_command() -> list[str]:
    """What starts this copy whatever the search path, as another program's configuration needs."""
    script = Path(sys.executable).with_name("kith.exe" if sys.platform == "win32" else "kith")
    return [str(script)] if script.is_file() else [sys.executable, "-P", "-m", "assistant"]


def _distribution(name: str) -> metadata.Distribution | None:
    return next(iter(metadata.distributions(name=name)), None)


def _origin(direct_url: str) -> tuple[str, bool]:
    """The source, and whether it is edited in place, from what an installer noted (PEP 610)."""
    noted = json.loads(direct_url)
    url = noted.get("url", "")
    if vcs := noted.get("vcs_info"):
        return "@".join(filter(None, (f"{vcs['vcs']}+{url}", vcs.get("requested_revision")))), False
    if not url.startswith("file:"):
        return url, False
    path = Path(url2pathname(urlsplit(url).path))
    return (str(path), bool(noted.get("dir_info", {}).get("editable"))) if path.exists() else ("", False)
