"""What holds from one turn to the next, and so sits in the prompt's cached opening."""

from dataclasses import dataclass
from datetime import datetime

from assistant.chat import prompt
from assistant.memory.home import Home
from assistant.persona.profile import lines_of, read_profile, under_heading

_INSTRUCTIONS = 5
# A small model leans on whatever is always in view, so it gets only the start of the biography.
_CORE_CHARS, _CORE_CHARS_FOR_THE_ABLE = 320, 1200


@dataclass(frozen=True)
class Standing:
    core: tuple[str, ...]
    """The heart of the profile, in the user's voice."""
    instructions: tuple[str, ...]
    passing: tuple[str, ...]
    """The date and the tone. When one changes, the new one is told beside the next message."""

    @property
    def lines(self) -> list[str]:
        return [
            *filter(None, (prompt.about_the_user(self.core), *self.passing)),
            *map(prompt.instruction, self.instructions),
        ]

    def outdates(self, earlier: "Standing") -> bool:
        """Whether an opening that was made from `earlier` holds something that has since been taken back."""
        return not {*self.core, *self.instructions}.issuperset((*earlier.core, *earlier.instructions))


def standing(home: Home, style: str, now: datetime, *, able: bool) -> Standing:
    profile, window = read_profile(home, "biography", "constraints"), home.models.chat().context_tokens
    core, room = [], min(_CORE_CHARS_FOR_THE_ABLE if able else _CORE_CHARS, window // 3)
    for line in (*profile.under("biography"), *(profile.under("constraints") if able else ())):
        if home.settings.chat.recall_tokens and (room := room - len(line.text)) >= 0:
            core.append(line.text)
    return Standing(tuple(core), _instructions(home, now, window), (prompt.today(now), style))


def _instructions(home: Home, now: datetime, window: int) -> tuple[str, ...]:
    """The profile's, and those that it will gain at its next refresh."""
    facts = under_heading(home, "instructions")
    listed = {id for line in lines_of(home, facts) for id in line.facts}
    dated = [(line.updated_at, line.text) for line in read_profile(home, "instructions").lines]
    dated += [(fact.said_at, fact.text) for fact in facts if fact.id not in listed and fact.holds_at(now)]
    latest = [text for _, text in sorted(dated)[-_INSTRUCTIONS:]]
    # At about four characters to a token, they may take an eighth of the window.
    while sum(map(len, latest)) > window // 2:
        del latest[0]
    return tuple(latest)
