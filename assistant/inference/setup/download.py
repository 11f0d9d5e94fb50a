"""The one module that downloads models. An interrupted file is resumed, and each is checked against the hub's hash."""

import hashlib
import io
import re
import sys
from collections.abc import Callable
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi, constants, get_hf_file_metadata, get_session, hf_hub_url
from huggingface_hub.file_download import http_get
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from assistant.core.errors import ModelError
from assistant.inference.catalog import Entry
from assistant.inference.manifest import sha256_of
from assistant.inference.setup.origins import find_in
from assistant.inference.sources import WEIGHTS

SMALL_FILES = (
    "config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "vocab.txt",
    "vocab.json",
    "merges.txt",
    "chat_template.jinja",
    "*.index.json",
)
TIMEOUT_SECONDS = 30
REFUSALS = (401, 403, 404)


def fetch(entry: Entry, folder: Path, progress: Callable[[int, int], None]) -> Path:
    """A folder with the entry's source files: the Hugging Face cache's, if it has them, or else `folder`."""
    if cached := find_in(Path(constants.HF_HUB_CACHE), entry):
        return cached
    # The hub's client is built on requests or on httpx, depending on its version.
    client = sys.modules[type(get_session()).__module__.partition(".")[0]]
    failures: tuple[type[Exception], ...] = (OSError, getattr(client, "HTTPError", OSError))
    try:
        # Asked first in every case: without a network this fails at once, where the calls below keep retrying.
        listed = [file.rfilename for file in HfApi().model_info(entry.source, timeout=TIMEOUT_SECONDS).siblings or []]
        names = list(entry.files.values()) or _checkpoint_files(listed)
        files = {name: get_hf_file_metadata(hf_hub_url(entry.source, name), timeout=TIMEOUT_SECONDS) for name in names}
        total, finished = sum(file.size or 0 for file in files.values()), 0

        def advance(done: int) -> None:
            progress(finished + done, total)

        for name, file in files.items():
            _download(hf_hub_url(entry.source, name), file, folder / name, advance)
            finished += file.size or 0
    except failures as error:
        raise ModelError(_explain(error)) from error
    return folder


def _checkpoint_files(listed: list[str]) -> list[str]:
    names = [name for name in listed if not re.search(r"[/\\]", name)]
    # One format of the weights is enough.
    weights = next((pattern for pattern in WEIGHTS if any(fnmatch(name, pattern) for name in names)), WEIGHTS[0])
    return [name for name in names if any(fnmatch(name, pattern) for pattern in (*SMALL_FILES, weights))]


class _Growing(io.BufferedWriter):
    def __init__(self, path: Path, progress: Callable[[int], None]) -> None:
        super().__init__(io.FileIO(path, "ab"))
        self._progress = progress
        progress(self.tell())

    def write(self, data: Any) -> int:
        written = super().write(data)
        self.flush()
        self._progress(self.tell())
        return written


def _download(url: str, file: Any, target: Path, progress: Callable[[int], None]) -> None:
    if target.is_file() and _is_whole(target, file):
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    # Named by version, so that a file changed upstream is never joined to the start of its predecessor.
    partial = target.with_name(f"{target.name}.{hashlib.sha256(str(file.etag).encode()).hexdigest()[:12]}.part")
    for _ in ("resumed", "from the start"):
        with _Growing(partial, progress) as growing:
            try:
                if not file.size or growing.tell() < file.size:
                    # Unlike the hub's public calls, this one doesn't add the user's token, which a mirror may need.
                    headers = build_hf_headers()
                    http_get(url, growing, resume_size=growing.tell(), expected_size=file.size, headers=headers)
            except OSError:
                # Older clients append the whole file if the server ignores the range. Anything less is kept for later.
                if not file.size or growing.tell() <= file.size:
                    raise
        if _is_whole(partial, file):
            partial.replace(target)
            return
        partial.unlink()
    raise ModelError(f"Its file {target.name} arrived corrupt twice: check your network or proxy.")


def _is_whole(path: Path, file: Any) -> bool:
    # The hub's tag for a large file is its SHA-256.
    hashed = re.fullmatch(r"[0-9a-f]{64}", file.etag or "")
    return file.size in (None, path.stat().st_size) and (not hashed or sha256_of(path) == file.etag)


def _explain(error: Exception) -> str:
    host = constants.ENDPOINT.partition("://")[2]
    if status := getattr(getattr(error, "response", None), "status_code", None):
        return f"{host} {'refused it' if status in REFUSALS else 'failed'} (HTTP {status})."
    if constants.HF_HUB_OFFLINE:
        return "HF_HUB_OFFLINE is set, so nothing is downloaded."
    if reason := getattr(error, "strerror", None):
        return f"Its download failed ({reason}), and will resume next time."
    return f"{host} can't be reached, or the connection broke; the download will resume next time."
