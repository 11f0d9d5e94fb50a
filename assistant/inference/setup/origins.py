"""Finding a model's source files on this machine."""

from pathlib import Path

from assistant.inference.catalog import Entry
from assistant.inference.manifest import MANIFEST, read_manifest
from assistant.inference.sources import has_weights


def holds_source(path: Path, entry: Entry) -> bool:
    """Whether `path` has the files as the publisher laid them out."""
    if entry.files:
        return all((path / name).is_file() for name in entry.files.values())
    has_tokeniser = any((path / name).is_file() for name in ("tokenizer.json", "vocab.txt", "merges.txt"))
    return has_tokeniser and (path / "config.json").is_file() and has_weights(path)


def find_in(folder: Path, entry: Entry) -> Path | None:
    """The model in another machine's model folder, a folder of cloned repositories, or a Hugging Face cache."""
    for path in (folder / entry.name, folder):
        if (path / MANIFEST).is_file() and read_manifest(path).entry.name == entry.name:
            return path
    repository = entry.source.split("/")[-1]
    cached = f"models--{entry.source.replace('/', '--')}/snapshots/*"
    places = [folder / entry.source, folder / repository, folder / entry.name]
    snapshots = [*folder.glob(cached), *folder.glob(f"hub/{cached}")]
    places += sorted(snapshots, key=lambda snapshot: snapshot.name != entry.revision)
    # A GGUF file's name says which model it is; a checkpoint's files don't.
    if folder.name in (repository, entry.name) or (entry.role == "chat" and entry.files):
        places.append(folder)
    return next((path for path in places if holds_source(path, entry)), None)
