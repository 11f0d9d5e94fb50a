"""From settings to the models that may fill a role, and to the one that does."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

from assistant.core.errors import InputError
from assistant.core.models import ROLE_NAMES, ModelRole
from assistant.core.settings import Settings
from assistant.inference.catalog import Embedding, Entry, Recipe, load_catalog
from assistant.inference.elsewhere import ollama_file
from assistant.inference.manifest import MANIFEST, read_manifest

OWN_LICENCE = "your own files"
WEIGHTS = ("*.safetensors", "pytorch_model*.bin")


def sources_for(role: ModelRole, settings: Settings) -> list[Entry]:
    """The role's models, best first. One that the user named stands alone: nothing replaces it silently."""
    catalog = load_catalog()
    chosen: str = getattr(settings.models, role)
    if not chosen:
        return [catalog.entries[name] for name in catalog.presets[settings.preset][role]]
    suitable = [entry for entry in catalog.entries.values() if entry.role == role]
    for entry in suitable:
        if chosen.lower() in (entry.name, *(way.source.lower() for way in entry.ways)):
            return [entry]
    path = Path(os.path.expanduser(chosen)).absolute()  # noqa: PTH111 (Path's own raises on an unknown user)
    if path.is_dir():
        return [_from_folder(role, path)]
    if path.is_file() and role == "chat":
        return [Entry(path.stem, role, str(path), OWN_LICENCE, "ready", local=True)]
    if role == "chat" and (blob := ollama_file(chosen)) and blob.is_file():
        return [Entry(chosen, role, str(blob), OWN_LICENCE, "ready", local=True)]
    kinds = "a GGUF file, a model folder" if role == "chat" else "a model folder"
    names = ", ".join(entry.name for entry in suitable)
    raise InputError(f"Setting 'models.{role}' is '{chosen}', which isn't there: give {kinds} or one of {names}.")


def location(entry: Entry, folder: Path) -> Path:
    """Where the model runs from. A GGUF file, and a folder that Kith made, are used where they are."""
    source = Path(entry.source)
    if entry.local and (source.is_file() or (source / MANIFEST).is_file()):
        return source
    return folder / entry.name


def is_installed(entry: Entry, folder: Path) -> bool:
    path = location(entry, folder)
    return (path / MANIFEST).is_file() or (entry.local and path.is_file())


def installed_source(role: ModelRole, settings: Settings, folder: Path) -> Entry | None:
    return next((entry for entry in sources_for(role, settings) if is_installed(entry, folder)), None)


def has_weights(path: Path) -> bool:
    return any(any(path.glob(pattern)) for pattern in WEIGHTS)


def _from_folder(role: ModelRole, path: Path) -> Entry:
    if (path / MANIFEST).is_file():
        made = read_manifest(path).entry
        if made.role != role:
            raise InputError(f"Setting 'models.{role}' names {path}, which holds a {ROLE_NAMES[made.role]}.")
        return Entry(made.name, role, str(path), made.licence, made.recipe, embedding=made.embedding, local=True)
    # An unknown model gets the slower recipe, which few are harmed by.
    recipe: Recipe = "gguf-q8" if role == "chat" else "onnx-block8"
    files = {}
    if has_weights(path):
        weights = sorted(file for pattern in WEIGHTS for file in path.glob(pattern))
    else:
        patterns = ["*.gguf"] if role == "chat" else ["**/model_quantized.onnx", "**/model.onnx"]
        weights = [file for pattern in patterns for file in sorted(path.glob(pattern))][:1]
        if not weights or role == "commonsense":
            raise InputError(f"Setting 'models.{role}' names {path}, which holds no weights for a {ROLE_NAMES[role]}.")
        if role == "chat":
            return Entry(weights[0].stem, role, str(weights[0]), OWN_LICENCE, "ready", local=True)
        recipe = "ready"
        files = {name: name for name in ("config.json", "tokenizer.json")}
        files["model.onnx"] = weights[0].relative_to(path).as_posix()
    # Other weights in the same folder are another model, whose vectors must not mix with the old ones.
    identity = [role, str(path), *((file.stat().st_size, file.stat().st_mtime_ns) for file in weights)]
    name = f"{path.name}-{hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:8]}"
    size_mb = sum(file.stat().st_size for file in weights) // 10**6
    return Entry(
        name,
        role,
        str(path),
        OWN_LICENCE,
        recipe,
        download_mb=size_mb,
        installed_mb=size_mb if recipe == "ready" else size_mb // 2,
        files=files,
        embedding=_embedding_of(path),
        local=True,
    )


def _embedding_of(path: Path) -> Embedding:
    """What a sentence-transformers folder says of itself. A bare checkpoint gets normalised mean pooling."""

    def read(name: str) -> Any:
        try:
            return json.loads((path / name).read_bytes()) if (path / name).is_file() else {}
        except (OSError, ValueError) as error:
            raise InputError(f"{path / name} can't be read as JSON: {error}.") from error

    general = read("config_sentence_transformers.json")
    prompts = general.get("prompts") or {}
    return Embedding(
        pooling="cls" if read("1_Pooling/config.json").get("pooling_mode_cls_token") else "mean",
        normalise=general.get("similarity_fn_name") != "dot" or "Normalize" in str(read("modules.json")),
        query_prefix=prompts.get("query", ""),
        passage_prefix=prompts.get("passage") or prompts.get("document", ""),
        max_tokens=read("sentence_bert_config.json").get("max_seq_length") or Embedding.max_tokens,
    )
