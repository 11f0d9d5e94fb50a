"""The one module that downloads models. An interrupted file is resumed, and each is checked against its hash."""

import hashlib
import io
import re
import sys
from collections.abc import Callable
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi, constants, get_hf_file_metadata, get_session, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError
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
    if (cached := find_in(Path(constants.HF_HUB_CACHE), entry)) and _is_as_pinned(cached, entry):
        return cached
    # The hub's client is built on requests or on httpx, depending on its version.
    client = sys.modules[type(get_session()).__module__.partition(".")[0]]
    failures: tuple[type[Exception], ...] = (OSError, getattr(client, "HTTPError", OSError))
    try:
        # Asked first in every case: without a network this fails at once, where the calls below keep retrying.
        revision, listed = _listing(entry)
        names = list(entry.files.values()) or _checkpoint_files(listed)
        urls = {name: hf_hub_url(entry.source, name, revision=revision) for name in names}
        files = {name: get_hf_file_metadata(url, timeout=TIMEOUT_SECONDS) for name, url in urls.items()}
        for name, pinned in entry.sha256.items():
            if name not in files or _hash_in(files[name].etag) not in (None, pinned):
                raise ModelError(f"Its file {name} is no longer the one that Kith knows: update Kith.")
        total, finished = sum(file.size or 0 for file in files.values()), 0

        def advance(done: int) -> None:
            progress(finished + done, total)

        for name, file in files.items():
            _download(urls[name], file, entry.sha256.get(name) or _hash_in(file.etag), folder / name, advance)
            finished += file.size or 0
    except failures as error:
        raise ModelError(_explain(error)) from error
    return folder


def _is_as_pinned(snapshot: Path, entry: Entry) -> bool:
    if not entry.sha256:
        return entry.revision in ("", snapshot.name)
    return all((snapshot / name).is_file() and sha256_of(snapshot / name) == one for name, one in entry.sha256.items())


def _listing(entry: Entry) -> tuple[str, list[str]]:
    """The revision to fetch, and its files."""
    revision = entry.revision or "main"
    try:
        found = HfApi().model_info(entry.source, revision=revision, timeout=TIMEOUT_SECONDS)
    except HfHubHTTPError as error:
        # A mirror may hold only the newest commit, and a publisher may squash the history. The hash still binds.
        if not (entry.revision and entry.sha256 and _status(error) in REFUSALS):
            raise
        return _listing(replace(entry, revision=""))
    return revision, [file.rfilename for file in found.siblings or []]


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


def _download(url: str, file: Any, sha256: str | None, target: Path, progress: Callable[[int], None]) -> None:
    if target.is_file() and _is_whole(target, file.size, sha256):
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
        if _is_whole(partial, file.size, sha256):
            partial.replace(target)
            return
        partial.unlink()
    raise ModelError(f"Its file {target.name} arrived corrupt twice: check your network or proxy.")


def _hash_in(etag: str | None) -> str | None:
    """The hub's tag for a large file is its SHA-256."""
    return etag if re.fullmatch(r"[0-9a-f]{64}", etag or "") else None


def _is_whole(path: Path, size: int | None, sha256: str | None) -> bool:
    return size in (None, path.stat().st_size) and (not sha256 or sha256_of(path) == sha256)


def _status(error: Exception) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


def _explain(error: Exception) -> str:
    host = constants.ENDPOINT.partition("://")[2]
    if status := _status(error):
        return f"{host} {'refused it' if status in REFUSALS else 'failed'} (HTTP {status})."
    if constants.HF_HUB_OFFLINE:
        return "HF_HUB_OFFLINE is set, so nothing is downloaded."
    if reason := getattr(error, "strerror", None):
        return f"Its download failed ({reason}), and will resume next time."
    return f"{host} can't be reached, or the connection broke; the download will resume next time."
