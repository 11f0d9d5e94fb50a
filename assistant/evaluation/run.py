"""What every evaluation is given: its data, a seeded sample, scratch homes, cached models and a way to resume."""

import hashlib
import json
import random
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar, get_args

import assistant
from assistant import Assistant
from assistant.core.errors import InputError
from assistant.core.events import Progress
from assistant.core.models import ModelRole, Models
from assistant.core.paths import model_folder
from assistant.core.settings import Settings, load_settings
from assistant.evaluation.cache import Cache, CachedModels
from assistant.evaluation.policies import POLICIES
from assistant.evaluation.probes import Probe
from assistant.inference.loader import open_models
from assistant.inference.sources import installed_source
from assistant.memory.home import local_now

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Run:
    name: str
    cache: Cache
    data_path: Path | None = None
    limit: int | None = None
    seed: int = 0
    parts: tuple[str, ...] = ()
    """Which of the evaluation's measurements to take."""
    base: str | None = None
    """The model that a part which trains starts from, in place of its own choice."""
    overrides: Mapping[str, Any] = field(default_factory=dict)
    """Settings, by dotted key. The user's own `config.toml` is never read."""
    progress: Callable[[Progress], None] = lambda _: None
    given_models: Models | None = None
    """Used in place of the installed models, and not cached."""
    policy: str = ""
    """The name of one of the `POLICIES`, in place of `facts.policy`."""

    @property
    def data(self) -> Path:
        if self.data_path is None:
            raise InputError(f"The {self.name} evaluation needs its data set. Give the file or folder with --data.")
        return self.data_path

    @cached_property
    def settings(self) -> Settings:
        with tempfile.TemporaryDirectory() as empty:
            return load_settings(Path(empty), self.overrides)

    @cached_property
    def model_names(self) -> dict[ModelRole, str]:
        roles: tuple[ModelRole, ...] = () if self.given_models else get_args(ModelRole)
        return {role: found.name for role in roles if (found := installed_source(role, self.settings, model_folder()))}

    @cached_property
    def models(self) -> Models:
        return self.given_models or CachedModels(open_models(self.settings), self.model_names, self.cache)

    def sample(self, items: Iterable[T]) -> list[T]:
        """At most `limit` of the items, in their order. A larger limit includes a smaller one's sample."""
        listed = list(items)
        order = random.Random(self.seed).sample(range(len(listed)), len(listed))
        return [listed[index] for index in sorted(order[: self.limit])]

    def each(self, label: str, items: Sequence[T], work: Callable[[T], Any]) -> list[Any]:
        """The JSON result of `work` for each item, known by its `repr`. Reused while code and settings stay."""
        setting = [self.name, label, self.seed, code_digest(), self.settings.model_dump_json(), self.model_names]
        setting.append(self.policy)
        results: list[Any] = []
        for item in items:
            self.progress(Progress(label, len(results), len(items)))
            results += self.cache.each(setting, [repr(item)], lambda _, item=item: [work(item)])  # type: ignore[misc]
        self.progress(Progress(label, len(items), len(items)))
        return results

    @contextmanager
    def kith(
        self,
        messages: Iterable[Mapping[str, Any]] = (),
        *,
        settings: Mapping[str, Any] | None = None,
        now: Callable[[], datetime] = local_now,
        models: Models | None = None,
        silent: bool = False,
    ) -> Iterator[Assistant]:
        """An `Assistant` in a scratch home, which has imported `messages` as a message list and run no job.

        If `silent`, turns are taken as usual, but the chat model writes no reply.
        """
        models = Probe(models or self.models, silent=True).models if silent else models or self.models
        policy = POLICIES[self.policy] if self.policy else None
        with tempfile.TemporaryDirectory(prefix="kith-eval-", ignore_cleanup_errors=True) as scratch:
            chosen = {"chat.temperature": 0, **self.overrides, **(settings or {})}
            with Assistant.open(
                Path(scratch, "home"), settings=chosen, _models=models, _now=now, _policy=policy
            ) as kith:
                import_messages(kith, messages)
                yield kith


def import_messages(kith: Assistant, messages: Iterable[Mapping[str, Any]]) -> None:
    if lines := "".join(json.dumps(message) + "\n" for message in messages):
        with tempfile.TemporaryDirectory(prefix="kith-eval-") as scratch:
            Path(scratch, "messages.jsonl").write_text(lines, encoding="utf-8")
            kith.import_file(Path(scratch, "messages.jsonl"))


@cache
def code_digest() -> str:
    package = Path(assistant.__file__).parent
    sources = sorted([*package.rglob("*.py"), *package.glob("inference/examples/*.tsv")])
    return hashlib.blake2b(b"".join(path.read_bytes() for path in sources)).hexdigest()
