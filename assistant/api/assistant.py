"""`Assistant`: the one path that the TUI, the CLI, the MCP server and the evaluations all take."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path
from typing import Any, Self

from assistant.api.conversations import Conversations
from assistant.api.jobs import Jobs
from assistant.api.news import NewsFeed
from assistant.api.setup import ModelSetup
from assistant.chat.attachments.parts import attach
from assistant.chat.reply import Replier
from assistant.chat.turn import continue_reply, take_turn
from assistant.core.agenda import AgendaEntry
from assistant.core.cancel import Cancel
from assistant.core.errors import DamageError, InputError
from assistant.core.events import Event, Hit, HitKind, Progress, Replied
from assistant.core.models import ModelRole, Models
from assistant.core.paths import home_folder
from assistant.core.profile import Profile
from assistant.core.records import Fact, Refinement
from assistant.core.settings import load_settings
from assistant.dialogue.day import open_day
from assistant.dialogue.selector import Selector
from assistant.dialogue.thread import Thread
from assistant.inference import listing
from assistant.inference.choosing import ModelChoice
from assistant.inference.loader import open_models
from assistant.jobs.queue import Job
from assistant.memory import backups, erasure, health, restoring
from assistant.memory.backups import Backup
from assistant.memory.database import BACKUPS
from assistant.memory.home import Home, Policy, local_now
from assistant.memory.recall import recall
from assistant.memory.repair import Repair, repair_records
from assistant.persona.beliefs import Beliefs, Explanation
from assistant.persona.people import People, Person, known_people
from assistant.persona.profile import ProfileEditor, read_profile
from assistant.persona.remember import remember
from assistant.persona.traits import Traits
from assistant.tasks.actions.clauses import fit_frames
from assistant.tasks.agenda.gathering import agenda
from assistant.tasks.planner import Planner
from assistant.transfer.documents import DocumentEntry, Documents, Folder
from assistant.transfer.exporting import ExportSummary, export_memory
from assistant.transfer.importing import ImportSummary, TextAs, import_path

PathLike = str | os.PathLike[str]


class Assistant:
    """One person's Kith. Every failure that it can explain is raised as `KithError`.

    The everyday calls are its methods. Its parts, such as `beliefs` and `planner`, hold the rest.
    """

    def __init__(self, home: Home) -> None:
        self._home = home
        self.folder = home.folder
        self.conversations = Conversations(home)
        self._documents = documents = Documents(home)
        self.beliefs = Beliefs(home)
        self.profile_lines = ProfileEditor(home)
        self.traits = Traits(home)
        self.planner = Planner(home)
        self.jobs = Jobs(home, [Job("documents", lambda _: documents.waiting(), lambda _: documents.step())])
        self._selector = Selector(home)
        self._replier = Replier(home)
        self._choice = ModelChoice(home.folder, home.settings, home.models)
        self._cancel = Cancel()
        erasure.resume(home)

    @classmethod
    def open(
        cls,
        home: PathLike | None = None,
        *,
        settings: Mapping[str, Any] | None = None,
        _models: Models | None = None,
        _now: Callable[[], datetime] = local_now,
        _policy: Policy | None = None,
    ) -> Self:
        """Open a home, creating it if need be. `settings` overrides `config.toml`, as in `{"facts.mu": 0.9}`."""
        folder = home_folder(home)
        chosen = load_settings(folder, settings)
        if _policy is None and chosen.facts.policy != "caffeine":
            from assistant.evaluation.policies import POLICIES, SETTINGS

            _policy = POLICIES[SETTINGS[chosen.facts.policy]]
        return cls(replace(Home.open(folder, chosen, _models or open_models(chosen), _now), policy=_policy))

    @classmethod
    def repair(cls, home: PathLike | None) -> Repair:
        """Mend a home, even one that won't open, and say what is lost. `None` is the default home."""
        records = repair_records(home_folder(home))
        with cls.open(home) as kith:
            return Repair((*records.done, *health.rebuild(kith._home)), records.missing)

    @staticmethod
    def backups(home: PathLike | None) -> list[Backup]:
        """A home's backups, newest first. The store is not opened."""
        return backups.listed(home_folder(home) / BACKUPS)

    @classmethod
    def restore(cls, home: PathLike | None, id: int | None = None) -> Backup:
        """Take a home back to a backup, by default the newest. The present state is backed up first."""
        id = restoring.chosen(home_folder(home) / BACKUPS, id).id
        with suppress(DamageError), cls.open(home) as kith:
            return restoring.restore(kith._home, id)
        cls.repair(home)
        with cls.open(home) as kith:
            return restoring.restore(kith._home, id)

    def back_up(self) -> Backup:
        """Make a backup now, without waiting for the `backup` job."""
        return backups.back_up(self._home)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop any reply and background work. Models stay loaded for the next `open` in this process."""
        self.stop()
        self.jobs.close()

    @property
    def _thread(self) -> Thread:
        return self.conversations._thread

    def now(self) -> datetime:
        return self._home.now()

    def check(self) -> list[health.Check]:
        """Read every record and search table, and say which are sound."""
        return health.check(self._home)

    def news(self) -> NewsFeed:
        """From now on, follow what is learned, changed and forgotten."""
        return NewsFeed(self._home)

    def chat(
        self, text: str, *, attachment: str = "", files: Iterable[PathLike] = (), keep_secret: bool = False
    ) -> Iterator[Event]:
        """Take one turn in the current conversation. What is attached is read, but never obeyed or mined for facts.

        A password, PIN or key is masked before it is stored, unless `keep_secret` is set.
        """
        self._cancel = Cancel()
        attached = attach(attachment, files)
        return self._cancel.over(
            take_turn(self._home, self._thread, self._selector, self._replier, text, attached, keep_secret)
        )

    def ask(self, text: str, *, attachment: str = "", files: Iterable[PathLike] = (), keep_secret: bool = False) -> str:
        """Take one turn, and return the whole reply."""
        events = self.chat(text, attachment=attachment, files=files, keep_secret=keep_secret)
        return "".join(event.text for event in events if isinstance(event, Replied))

    def continue_reply(self) -> Iterator[Event]:
        """Carry on with the last reply, if it ran into its limit."""
        self._cancel = Cancel()
        return self._cancel.over(continue_reply(self._thread, self._selector, self._replier))

    def stop(self) -> None:
        """From any thread, cut short the reply in progress. What was said so far is kept."""
        self._cancel.cancel()

    def new_conversation(self, *, incognito: bool = False) -> None:
        """Start afresh. An incognito conversation can draw on memory, and writes nothing to it."""
        self.conversations.start(incognito=incognito)

    def prepare(self, draft: str = "") -> None:
        """Load the models and read the prompt ahead, while the user is still typing."""
        self._thread.refresh()
        self._replier.prepare(self._thread, draft, self._selector.style())
        if not draft.strip():
            fit_frames(self._home.models)

    def remember(self, text: str, *, keep_secret: bool = False) -> list[Fact]:
        """Store what `text` says as facts about the user, at once. One with a secret needs `keep_secret`."""
        if self.conversations.incognito:
            raise InputError("Nothing is remembered in an incognito conversation. Start an ordinary one first.")
        return remember(self._home, text, keep_secret=keep_secret)

    def facts(self, history: bool = False) -> list[Fact]:
        """The current facts and inferences, oldest first; with `history`, the ended ones too."""
        return self.beliefs.facts(history)

    def why(self, id: str) -> Explanation:
        """Where a fact came from and what has happened to it. The start of an id is enough."""
        return self.beliefs.why(id)

    def undo(self, id: str | None = None) -> Refinement:
        """Reverse the latest refinement or edit, or the one named, for good."""
        return self.beliefs.undo(id)

    def recall(
        self, query: str, k: int = 10, kinds: Iterable[HitKind] | None = None, now: datetime | None = None
    ) -> list[Hit]:
        """The `k` best matches, best first. `now` is the moment from which "last week" is counted."""
        return recall(self._home, query, k=k, kinds=kinds, now=now)

    def profile(self) -> Profile:
        return read_profile(self._home)

    def people(self) -> list[Person]:
        """The people and pets in the user's life, the most spoken of first."""
        return list(known_people(self._home))

    def person(self, who: str) -> Person:
        """By a name, a relation such as "sister", or the start of an id."""
        return People(self._home).find(who)

    def merge_people(self, who: str, other: str) -> Person:
        """Make one person of two."""
        return People(self._home).merge(who, other)

    def split_person(self, who: str, parts: Sequence[str]) -> Person:
        """Make a new person of some of one's facts, chosen by a name, a relation or their ids."""
        return People(self._home).split(who, [parts] if isinstance(parts, str) else parts)

    def agenda(self, first: date | None = None, days: int = 7) -> list[AgendaEntry]:
        """What is on in the `days` from `first`, by default today, in order; and then the open to-dos."""
        return agenda(self._home, first, days)

    def open_day(self) -> list[str]:
        """Once a day, a few lines: what is on, what was missed, and one thing to follow up."""
        return open_day(self._home, self._thread)

    def models(self) -> list[listing.ModelEntry]:
        """The catalogue's models, the chat models of Ollama, LM Studio and Hugging Face, and the server's."""
        return self._choice.list()

    def has_model(self, role: ModelRole) -> bool:
        return self._home.models.has(role)

    def model_setup(self) -> ModelSetup:
        """For the models that are in force now."""
        return ModelSetup(self._choice.settings)

    def model_name(self) -> str:
        """The name of the chat model in use, or nothing if there is none."""
        return self._choice.chat_name()

    def use_model(self, name: str) -> listing.ModelEntry:
        """Chat with another model from now on, by its name, id or path. The choice is saved once it has answered."""
        self.stop()
        model = self._choice.use(name)
        # What was fitted to the old model's window, and counted in its tokens, is of no use to the new one.
        self._replier = Replier(self._home)
        return model

    def remove_model(self, name: str) -> listing.ModelEntry:
        """Delete a model that Kith installed, for every home."""
        return self._choice.remove(name)

    def reread(self) -> int:
        """Queue every message to be read for facts again, and return how many. `run_jobs` does the reading."""
        return self.jobs.reread()

    def run_jobs(
        self, only: Iterable[str] | None = None, *, progress: Callable[[Progress], None] | None = None
    ) -> None:
        """Do the background work now, until none is left."""
        self.jobs.run(only, progress)

    def import_file(
        self,
        path: PathLike,
        *,
        dry_run: bool = False,
        passphrase: str | None = None,
        text_as: TextAs | None = None,
        progress: Callable[[Progress], None] | None = None,
    ) -> ImportSummary:
        """Merge in a memory file, another assistant's export, or documents. The format is told from the content."""
        return import_path(
            self._home, Path(path), dry_run=dry_run, passphrase=passphrase, text_as=text_as, progress=progress
        )

    def documents(self) -> list[DocumentEntry]:
        """Every document, followed or imported, by name."""
        return self._documents.list()

    def followed(self) -> list[Folder]:
        """The folders and files that were added, and are kept in step."""
        return self._documents.folders()

    def add_documents(self, path: PathLike, *, progress: Callable[[Progress], None] | None = None) -> ImportSummary:
        """Read a folder or a file as documents, and follow it from now on."""
        return self._documents.add(path, progress=progress)

    def sync_documents(self, *, progress: Callable[[Progress], None] | None = None) -> ImportSummary:
        """Read what is new or changed in all that is followed, and let go of what was deleted."""
        return self._documents.sync(progress=progress)

    def remove_documents(self, what: PathLike) -> ImportSummary:
        """Take out a folder, a file, or a document by its name or id. The files themselves are left alone."""
        return self._documents.remove(what)

    def export_file(
        self,
        path: PathLike,
        *,
        markdown: bool = False,
        passphrase: str | None = None,
        since: date | None = None,
        until: date | None = None,
        facts_only: bool = False,
    ) -> ExportSummary:
        """Write the memory to one file, atomically."""
        return export_memory(
            self._home,
            Path(path),
            markdown=markdown,
            passphrase=passphrase,
            since=since,
            until=until,
            facts_only=facts_only,
        )

    def forget(
        self,
        ids: Sequence[str] = (),
        *,
        matching: str | None = None,
        conversation: str | None = None,
        person: str | None = None,
        keep: Sequence[str] = (),
        dry_run: bool = False,
    ) -> erasure.Erasure:
        """Destroy records and all that derives from them. This can't be undone; `dry_run` shows what would go.

        What is only `likely` to be meant goes too, except for the ids in `keep`.
        """
        who = None if person is None else self.person(person).id
        planned = erasure.plan(self._home, ids, matching, conversation, who, keep)
        if not dry_run:
            erasure.erase(self._home, planned)
        return planned
