"""What this machine has, and whether a model fits it."""

import shutil
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import psutil

from assistant.core.installation import Installation
from assistant.core.settings.models import ModelSettings
from assistant.core.text import size_text
from assistant.inference.catalog import Entry
from assistant.inference.runtimes import thread_count

MB = 10**6
RESERVED_MB = 4000
"""Memory left for the system, the user's other programs, and Kith's other models."""
BILLIONS_PER_CORE = 1.0
"""A laptop core writes about eight tokens a second per billion 4-bit weights, which is about reading speed."""
EXPORT_MEMORY = 4
"""An export's peak memory, in sizes of the checkpoint."""
SYSTEM_MB = 2000
"""What the system and the app take while a conversion runs."""
GPU_LIBRARIES = ("cuda", "metal", "vulkan", "hip", "sycl")


@dataclass(frozen=True)
class Machine:
    memory_mb: int
    cores: int
    gpu: bool
    free_disk_mb: int
    can_convert: bool

    def objection_to(self, chat: Entry) -> str:
        """Why a chat model would be a poor choice here, if it would."""
        if chat.memory_mb + RESERVED_MB > self.memory_mb:
            return f"would crowd this machine's {size_text(self.memory_mb)} of memory"
        if not self.gpu and chat.parameters_b > self.cores * BILLIONS_PER_CORE:
            return f"would be slow on {self.cores} core{'s' * (self.cores > 1)} without a GPU"
        return ""

    def can_convert_beside(self, entry: Entry, chat_mb: int) -> bool:
        return entry.download_mb * EXPORT_MEMORY + chat_mb + SYSTEM_MB <= self.memory_mb


def inspect_machine(settings: ModelSettings, folder: Path) -> Machine:
    return Machine(
        memory_mb=psutil.virtual_memory().total // MB,
        cores=thread_count(settings),
        gpu=settings.gpu_layers != 0 and _built_for_gpu(),
        free_disk_mb=free_disk_mb(folder),
        can_convert=can_convert(),
    )


def can_convert() -> bool:
    return all(find_spec(module) for module in ("optimum", "torch", "transformers", "onnx", "onnx_ir"))


def getting_convert() -> str:
    return f"run {Installation.of_this_copy().adding('convert')}, and then `kith models setup`"


def free_disk_mb(folder: Path) -> int:
    return shutil.disk_usage(next(path for path in (folder, *folder.parents) if path.exists())).free // MB


def scratch_mb(entry: Entry) -> int:
    """Disk needed only while installing: the checkpoint, and its export. A decoder is exported twice."""
    copies = {"ready": 0, "gguf-q8": 1, "gguf-q4": 2}.get(entry.recipe, 3 if entry.role == "commonsense" else 2)
    return entry.download_mb * copies


def _built_for_gpu() -> bool:
    """Told from llama.cpp's library files, since loading them could print, or start a GPU driver."""
    package = find_spec("llama_cpp")
    libraries = Path(package.origin).parent.glob("lib/*ggml-*") if package and package.origin else ()
    return any(backend in library.name for library in libraries for backend in GPU_LIBRARIES)
