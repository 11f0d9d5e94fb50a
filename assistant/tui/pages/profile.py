"""The profile's lines, each with its facts, and the traits with their evidence."""

from collections.abc import Sequence
from typing import ClassVar, get_args

from textual.binding import Binding, BindingType
from textual.content import Content

from assistant import TraitEstimate
from assistant.core.profile import Heading, ProfileLine
from assistant.tui.attempts import attempted
from assistant.tui.ink import FAINT, GUESS, KITH, MEMORY, MUTED, heading, ink, line, stack
from assistant.tui.pages.page import Page
from assistant.tui.pages.stories import fact_line
from assistant.tui.widgets.dialogs import Ask, Choose, Confirm
from assistant.tui.widgets.picker import Row

_HEADINGS: tuple[Heading, ...] = get_args(Heading)
_LABEL_WIDTH = 19
_HALF_BAR = 8
_CHOICES = {"auto": "Let Kith estimate it", "high": "High", "low": "Low", "off": "Off: neither estimated nor used"}

Item = ProfileLine | TraitEstimate


class ProfilePage(Page[Item]):
    NAME = "Profile"
    EMPTY = "No profile yet. Kith writes it while you are idle.\nOr press a to add a line, or to set a trait."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("e", "edit", "edit"),
        Binding("a", "add", "add a line or trait"),
        Binding("h", "hide", "hide"),
    ]
    DEFAULT_CSS = "ProfilePage.-narrow #list { max-height: 65%; }"

    _firsts: frozenset[str] = frozenset()

    async def load(self, query: str) -> Sequence[Item]:
        profile, traits = await self.memory.profile()
        groups = [[line for line in profile.under(name) if not line.hidden] for name in _HEADINGS]
        self._firsts = frozenset(group[0].id for group in groups if group)
        known = [trait for trait in traits if trait.evidence or trait.choice != "auto"]
        return [*(line for group in groups for line in group), *known]

    def row(self, item: Item) -> Row:
        if isinstance(item, TraitEstimate):
            label = ink(item.trait.capitalize().ljust(_LABEL_WIDTH), GUESS)
            return label + _bar(item) + ink(f" {_reading(item)}", MUTED), Content()
        label = ink((item.heading.capitalize() if item.id in self._firsts else "").ljust(_LABEL_WIDTH), KITH)
        return label + line(item.text), ink("yours" if item.edited else "", FAINT)

    async def detail(self, item: Item) -> Content:
        if isinstance(item, ProfileLine):
            facts = await self.memory.facts_by_id(item.facts)
            parts = [ink(item.text, "bold"), *[ink("Your wording, which is never rewritten.", MUTED)] * item.edited]
            return stack(*parts, *[heading("From these facts")] * bool(facts), *map(fact_line, facts))
        parts = [ink(f"{item.trait.capitalize()}: {_reading(item)}", "bold")]
        parts.append(ink("Traits change only the tone and length of replies.", MUTED))
        parts += [heading("Evidence")] * bool(item.evidence)
        return stack(*parts, *(ink(f"{e.level:<5}", MEMORY) + line(f"“{e.quote}”") for e in item.evidence))

    @attempted
    async def action_edit(self) -> None:
        if isinstance(item := self.current, TraitEstimate):
            await self._set_trait(item)
        elif item and (text := await self.app.ask(Ask("Put it in your own words", item.text))):
            await self.memory.edit_line(item.id, text)
        self.reload()

    @attempted
    async def action_add(self) -> None:
        index = await self.app.ask(Choose("Add to", [*(name.capitalize() for name in _HEADINGS), "Traits"]))
        if index == len(_HEADINGS):
            _, traits = await self.memory.profile()
            if (index := await self.app.ask(Choose("Set a trait", [t.trait.capitalize() for t in traits]))) is not None:
                await self._set_trait(traits[index])
        elif index is not None and (text := await self.app.ask(Ask(_HEADINGS[index].capitalize()))):
            await self.memory.add_line(_HEADINGS[index], text)
        self.reload()

    @attempted
    async def action_hide(self) -> None:
        if isinstance(item := self.current, TraitEstimate):
            await self.memory.set_trait(item.trait, "off")
        elif item is not None and await self.app.ask(Confirm("Hide this line?", ink(item.text), "hide")):
            await self.memory.hide_line(item.id)
        self.reload()

    async def _set_trait(self, estimate: TraitEstimate) -> None:
        question = Choose(estimate.trait.capitalize(), list(_CHOICES.values()), list(_CHOICES).index(estimate.choice))
        if (index := await self.app.ask(question)) is not None:
            await self.memory.set_trait(estimate.trait, list(_CHOICES)[index])


def _bar(estimate: TraitEstimate) -> Content:
    """From the middle: leftwards for low, rightwards for high, and as long as Kith is confident."""
    length = round(estimate.confidence * _HALF_BAR) if estimate.level else 0
    low, high = (length, 0) if estimate.level == "low" else (0, length)
    left = ink("─" * (_HALF_BAR - low), FAINT) + ink("■" * low, GUESS)
    return left + ink("│", MUTED) + ink("■" * high, GUESS) + ink("─" * (_HALF_BAR - high), FAINT)


def _reading(estimate: TraitEstimate) -> str:
    if estimate.choice != "auto":
        return "off" if estimate.choice == "off" else f"{estimate.choice}, set by you"
    return f"{estimate.level}, {estimate.confidence:.0%} sure" if estimate.level else "too early to say"
