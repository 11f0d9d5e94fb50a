"""The background work: what is waiting, running or stuck."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from assistant import JobStatus
from assistant.core.errors import InputError
from assistant.core.events import Progress
from assistant.core.models import ROLE_NAMES
from assistant.tui.attempts import attempted
from assistant.tui.ink import BAD, FAINT, MEMORY, MUTED, WARNING, heading, ink, line, meter, stack
from assistant.tui.pages.page import Page
from assistant.tui.widgets.picker import Row

DOING = {
    "documents": "reading your files",
    "index": "indexing",
    "extract": "finding facts",
    "expand": "drawing inferences",
    "lapse": "ending what has passed",
    "refine": "checking for conflicts",
    "plans": "updating your agenda",
    "profile": "updating your profile",
    "traits": "reading your style",
    "erase": "erasing",
    "compact": "tidying up",
    "backup": "backing up",
}
RESTING = {"battery": "paused on battery", "models": "waiting for a model", "failed": "background work failed"}

_PURPOSES = {
    "documents": "Keeps in step with the folders that you added in /documents.",
    "index": "Makes new turns and facts findable by their meaning. Their words can be found at once.",
    "extract": "Finds facts in what you said, and keeps only those that your words bear out.",
    "expand": "Draws commonsense guesses from new facts. A guess never overrules what you said.",
    "lapse": "Ends moods, trips and plans whose time has passed.",
    "refine": "Looks for facts that disagree, and works out whether something changed.",
    "plans": "Puts the plans that you mention on your agenda, and takes off those that you call off.",
    "profile": "Keeps the profile in step with the facts.",
    "traits": "Gathers cues to the tone and length of reply that suit you.",
    "erase": "Removes from the disk what /retry and /edit took back.",
    "compact": "Rewrites the store so that it stays small and quick.",
    "backup": "Copies your memory to the home's backups folder, for `kith backup restore` and repairs.",
}
_FAILURES_SHOWN = 10


class JobsPage(Page[JobStatus]):
    NAME = "Jobs"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("r", "run", "run now"), Binding("t", "retry", "retry failures")]

    async def load(self, query: str) -> Sequence[JobStatus]:
        return await self.memory.jobs()

    def row(self, job: JobStatus) -> Row:
        work, paces, items = self.app.chat.watcher.work, self.app.chat.watcher.paces, job.waiting
        if isinstance(work, Progress) and work.name == job.name:
            state = meter(work.done / max(1, work.total), 20, MEMORY) + ink(f" {work.done:,}/{work.total:,}", MUTED)
            items = work.total - work.done
        else:
            state = ink(f"{job.waiting:,} waiting") if job.waiting else ink("up to date", FAINT)
        if left := paces.time_left(job.name, items):
            state += ink(f", {left}", MUTED)
        trouble = ink(f"{len(job.failures):,} failed" if job.failures else "", BAD)
        return ink(job.name.ljust(10), "bold") + state, ink("needs a model", WARNING) if job.missing else trouble

    async def detail(self, job: JobStatus) -> Content:
        parts = [ink(_PURPOSES.get(job.name, job.name))]
        parts.append(ink("Jobs start when you have been idle a while, and give way at any key.", MUTED))
        parts += [ink(f"\nIt needs the {ROLE_NAMES[role]}: use /models.", WARNING) for role in job.missing]
        if getattr(self.app.chat.watcher.work, "why", "") == "battery":
            parts.append(ink("\nHeavy jobs wait for mains power, unless jobs.on_battery is set.", WARNING))
        parts += [heading("Failures")] * bool(job.failures)
        return stack(*parts, *(line(f"{f.attempts}× {f.error}", BAD) for f in job.failures[:_FAILURES_SHOWN]))

    @attempted
    async def action_run(self) -> None:
        if self.app.backend.chat.incognito:
            raise InputError("Jobs wait while you are incognito.")
        self.app.backend.touch(0)

    @attempted
    async def action_retry(self) -> None:
        await self.memory.retry_failures()
        self.reload()
        self.action_run()
