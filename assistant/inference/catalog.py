"""What `models/catalog.toml` says about each model and preset."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Literal

from assistant.core.models import ModelRole, Sampling
from assistant.core.paths import bundled

ROLES: tuple[ModelRole, ...] = ("chat", "embedder", "reranker", "nli", "commonsense")
"""In the order of installation: the first two are enough to chat."""


Recipe = Literal["ready", "gguf-q8", "gguf-q4", "onnx-int8", "onnx-block8"]


@dataclass(frozen=True)
class Embedding:
    """How an encoder's token vectors become one vector."""

    pooling: Literal["mean", "cls"] = "mean"
    normalise: bool = True
    query_prefix: str = ""
    passage_prefix: str = ""
    max_tokens: int = 512


@dataclass(frozen=True)
class Decoding:
    """How a chat model's words are drawn. The defaults are for one whose makers' advice is not known."""

    temperature: float = 0.3
    top_p: float = 0.9
    top_k: int = 40

    def unless_set(self, sampling: Sampling) -> "Decoding":
        return self if sampling.temperature is None else Decoding(sampling.temperature, sampling.top_p)


@dataclass(frozen=True)
class Alternative:
    """Another source of the same weights."""

    source: str
    recipe: Recipe
    download_mb: int
    revision: str = ""
    sha256: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Entry:
    name: str
    role: ModelRole
    source: str
    """A Hugging Face repository, or an absolute path if `local`."""
    licence: str
    recipe: Recipe
    download_mb: int = 0
    installed_mb: int = 0
    memory_mb: int = 0
    parameters_b: float = 0.0
    files: Mapping[str, str] = field(default_factory=dict)
    revision: str = ""
    sha256: Mapping[str, str] = field(default_factory=dict)
    embedding: Embedding = Embedding()
    decoding: Decoding = Decoding()
    local: bool = False
    otherwise: Alternative | None = None

    @property
    def ways(self) -> "list[Entry]":
        """The model as each of its sources gives it, best first. They install under one name."""
        return [self, replace(self, **vars(self.otherwise), files={}, otherwise=None)] if self.otherwise else [self]

    @property
    def needs_convert_extra(self) -> bool:
        return self.recipe.startswith("onnx")


@dataclass(frozen=True)
class Catalog:
    entries: Mapping[str, Entry]
    presets: Mapping[str, Mapping[ModelRole, list[str]]]


@cache
def load_catalog() -> Catalog:
    tables = tomllib.loads((bundled("models") / "catalog.toml").read_text(encoding="utf-8"))
    entries = {name: _entry(name, table) for name, table in tables["models"].items()}
    return Catalog(entries, tables["presets"])


def decoding_of(entry: Entry) -> Decoding:
    """By today's catalogue: an installed model's own record may be older."""
    return load_catalog().entries.get(entry.name, entry).decoding


def _entry(name: str, table: dict[str, Any]) -> Entry:
    nested: dict[str, Any] = {"embedding": Embedding(**table.get("embedding", {}))}
    nested["decoding"] = Decoding(**table.get("decoding", {}))
    nested["otherwise"] = Alternative(**table["otherwise"]) if "otherwise" in table else None
    return Entry(name=name, **table | nested)
