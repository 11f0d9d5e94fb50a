"""The first run: a welcome, the models with their sizes and licences, and their progress."""

from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Protocol

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import Screen

from assistant import SetupEvent, SetupPlan
from assistant.core.models import ROLE_NAMES, ModelRole
from assistant.core.text import size_text
from assistant.tui import files
from assistant.tui.attempts import attempted
from assistant.tui.ink import BAD, GOOD, KITH, MUTED, WARNING, ink, meter, stack
from assistant.tui.shell import Shell
from assistant.tui.widgets.bars import Bar, hints
from assistant.tui.widgets.dialogs import Ask
from assistant.tui.widgets.sheet import Sheet

if TYPE_CHECKING:
    from assistant.inference.setup import SetupStep

_WELCOME = (
    "Kith gets to know you, and runs entirely on this computer. It needs a few models first. "
    "Fetching them is the only time that it goes online."
)
_ROLE_WIDTH = 19


class Installing(Protocol):
    """A set-up that outlasts this screen."""

    running: bool
    can_chat: bool
    latest: dict[ModelRole, SetupEvent]
    notices: list[str]

    def start(self, plan: SetupPlan) -> None: ...


class SetupScreen(Screen[None]):
    app: Shell

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "go_on"),
        Binding("escape", "leave"),
        Binding("i", "import"),
        Binding("f", "from_folder"),
        Binding("k", "keep_preset"),
        Binding("s", "stop"),
    ]
    DEFAULT_CSS = "SetupScreen VerticalScroll { padding: 1 1 0 2; } SetupScreen Sheet { max-width: 100; }"

    def __init__(self, installation: Installing) -> None:
        super().__init__()
        self._installation = installation
        self._plan: SetupPlan | None = None
        self._lighter = True
        self._body, self._keys = Sheet(ink("Looking at this computer…", MUTED)), Bar(id="bottom")

    def compose(self) -> ComposeResult:
        yield Bar(ink("kith  ", f"bold {KITH}") + ink("Models", MUTED), id="top")
        yield VerticalScroll(self._body)
        yield self._keys

    def on_mount(self) -> None:
        self._make_plan()

    @attempted
    async def _make_plan(self, folder: Path | None = None) -> None:
        self._plan = await self.app.backend.models.plan(lighter=self._lighter, from_folder=folder)
        self.redraw()

    @property
    def _startable(self) -> bool:
        """Whether the plan has something left to try."""
        done = {role for role, event in self._installation.latest.items() if event.kind == "installed"}
        steps = self._plan.steps if self._plan and not self._installation.running else ()
        return any(step.sources and step.role not in done for step in steps)

    @property
    def _begun(self) -> bool:
        return self._installation.running or bool(self._installation.latest or self._installation.notices)

    def redraw(self) -> None:
        if (plan := self._plan) is None:
            return
        state = self._installation
        if state.can_chat and (self._begun or not plan.steps):
            more = " The other models can arrive while you do." if state.running else ""
            lead = stack(ink("Kith can chat now.", f"bold {GOOD}") + ink(more, MUTED))
            offer = "Coming from another Kith, ChatGPT or Claude? Press i to import your history."
        else:
            lead = stack(ink("Welcome to Kith.", "bold"), ink(_WELCOME, MUTED))
            offer = ""
        parts = [lead, Content(), *(self._step(step) for step in plan.steps)]
        if not plan.steps:
            parts.append(ink("The models are installed. `kith doctor` shows which are in use.", MUTED))
        elif not self._begun:
            fetched = f"{size_text(plan.download_mb)} to download" if plan.download_mb else "Nothing to download"
            parts.append(ink(f"\n{fetched}", "bold") + ink(f", for {plan.folder}", MUTED))
        remarks = state.notices if self._begun else [plan.proposal, *plan.warnings, *plan.notes]
        parts += [ink(f"\n{remark}", WARNING) for remark in remarks if remark]
        parts += [ink(f"\n{offer}")] * bool(offer)
        self._body.show(stack(*parts))
        self._keys.show(hints(self._hints(plan)))

    def _step(self, step: "SetupStep") -> Content:
        role = ink(ROLE_NAMES[step.role].ljust(_ROLE_WIDTH), "bold")
        if event := self._installation.latest.get(step.role):
            if event.kind == "installed":
                return role + ink("✓ ", GOOD) + ink(event.message, MUTED)
            if event.kind != "progress":
                return role + ink("✗ not installed", BAD if event.kind == "missing" else MUTED)
            if not event.total_bytes:
                return role + ink(f"{event.message}…", KITH)
            sizes = f" {event.done_bytes >> 20:,} of {event.total_bytes >> 20:,} MB"
            return role + meter(event.done_bytes / event.total_bytes, 30) + ink(sizes, MUTED)
        if self._installation.running or not step.sources:
            return role + ink("waiting" if step.sources else "none can be installed here", MUTED)
        first, *others = (f"{entry.name}, {size_text(entry.download_mb)}, {entry.licence}" for entry in step.sources)
        return stack(role + ink(first), *(ink(f"{'or else':>{_ROLE_WIDTH - 1}} {other}", MUTED) for other in others))

    def _hints(self, plan: SetupPlan) -> list[tuple[str, str, str]]:
        state, keys = self._installation, []
        if state.can_chat and (self._begun or not self._startable):
            keys.append(("enter", "start chatting", "go_on"))
        elif self._startable:
            keys.append(("enter", "try again" if self._begun else "install", "go_on"))
        if state.running:
            keys.append(("s", "stop", "stop"))
        elif self._startable:
            keys.append(("f", "from a folder", "from_folder"))
            keys += [("k", "keep the big model", "keep_preset")] * bool(plan.proposal)
        return [*keys, ("i", "import", "import"), ("escape", "back" if state.can_chat else "later", "leave")]

    def action_go_on(self) -> None:
        if self._installation.can_chat and (self._begun or not self._startable):
            self.action_leave()
        elif self._plan and self._startable:
            self._installation.start(self._plan)
            self.redraw()

    def action_leave(self) -> None:
        self.app.back_to_chat()

    def action_stop(self) -> None:
        self.app.backend.models.stop()

    def action_keep_preset(self) -> None:
        if self._startable:
            self._lighter = False
            self._make_plan()

    @attempted
    async def action_from_folder(self) -> None:
        question = Ask("Install from", note="A folder of models, copied from another computer.", path=True)
        if self._startable and (folder := await self.app.ask(question)):
            self._make_plan(files.typed_path(folder))

    @attempted
    async def action_import(self) -> None:
        await files.import_file(self.app)
