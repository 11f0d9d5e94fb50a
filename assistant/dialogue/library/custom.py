"""Dialogues that the user writes, one TOML file each."""

import re
import tomllib
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from assistant.core.errors import InputError
from assistant.core.records import Turn
from assistant.dialogue.library.dialogue import Dialogue, Opening
from assistant.dialogue.move import Move
from assistant.dialogue.thread import Thread
from assistant.dialogue.waiting import ForDialogue
from assistant.dialogue.wording import LEAD, cancels, holds, is_all, opens, plain, says_no, says_yes
from assistant.language.terms import stems

_WANTS = (
    r"(?:let'?s|let us|(?:can|could|shall) (?:we|i)|i(?:'d| would)? (?:like|want|need|wanna)|(?:it'?s )?time (?:for|to)"
    r"|(?:i'?m )?ready|start|begin|open|run|do|help me|quiz me|test me|practi[cs]e|how about)\b"
)
_STARTING = stems("lets start begin open run time ready bit today tonight session ok okay hey kith shall wanna help")


class Script(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, defer_build=True)

    description: str = Field(min_length=1)
    examples: list[str] = []
    instruction: str = ""
    questions: list[str] = []
    turns: int = Field(default=8, ge=1)
    learn: bool = True
    offer: bool = False


def read_script(path: Path) -> Script:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"{path} can't be read: {getattr(error, 'strerror', 'it is not UTF-8')}.") from error
    try:
        return Script.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        found = re.search(r"at line (\d+)", str(error))
        line = found[1] if found else len(text.rstrip().splitlines())
        raise InputError(f"{path}, line {line}: {str(error).partition(' (at ')[0]}.") from error
    except ValidationError as error:
        # A misspelt key also leaves one missing, and only the misspelling has a line.
        problem = min(error.errors(), key=lambda problem: problem["type"] == "missing")
        key = str(problem["loc"][0])
        found = re.search(rf"^[ \t\[\"']*{re.escape(key)}\b", text, re.MULTILINE)
        line = text.count("\n", 0, found.start()) + 1 if found else 1
        unknown = f"there is no such key; the keys are {', '.join(Script.model_fields)}"
        reason = unknown if problem["type"] == "extra_forbidden" else problem["msg"].lower()
        raise InputError(f"{path}, line {line}: '{key}': {reason}.") from error


class Custom(Dialogue):
    def __init__(self, path: Path) -> None:
        self._script = read_script(path)
        self.name, self.description = path.stem, self._script.description
        self.examples = (self.description, *self._script.examples)
        self._title = self.name.replace("-", " ").replace("_", " ")

    def requested(self, text: str) -> bool:
        """By its name or one of its examples, with nothing more to the message."""
        if any(
            text.lower().strip(" .!?") == plain(said).lower().strip(" .!?") for said in (self._title, *self.examples)
        ):
            return True
        said = stems(text) - _STARTING
        named = any(said == stems(other) - _STARTING for other in (self._title, *self._script.examples))
        named = named or said <= stems(self._title)
        return bool(said and named and (opens(LEAD + _WANTS, text) or is_all(r"[\w ]+ time", text)))

    def suspected(self, text: str) -> bool:
        shared = stems(text) & stems(" ".join([self._title, *self.examples])) - _STARTING
        return bool(shared and opens(LEAD + _WANTS, text))

    def openings(self) -> list[Opening]:
        offer = Opening(f"custom {self.name}", f"Would you like to try your {self._title}?")
        return [offer] if self._script.offer else []

    def start(self, thread: Thread, turn: Turn) -> Move:
        self.await_answer(thread)
        if self._script.questions:
            return Move(dialogue=self.name, say=self._script.questions[0], may_tell_facts=False)
        return self._move()

    def resume(self, thread: Thread, turn: Turn, waiting: ForDialogue) -> Move | None:
        text, script = plain(turn.text), self._script
        if waiting.subject:
            refused = Move(dialogue=self.name, say="All right.", may_tell_facts=False) if says_no(text) else None
            return self.start(thread, turn) if says_yes(text) else refused
        over = (
            rf"{LEAD}(?:(?:i'?m |we'?re )?(?:done|finished)|(?:that'?s )?(?:enough|all)|(?:let'?s )?"
            rf"(?:stop|end|exit|finish)(?: .{{1,30}})?)(?: for (?:now|today|tonight))?"
        )
        if cancels(text) or (is_all(over, text) and not holds(r"^(?:stop|end|finish) (?:of|by|the (?!\w*$))", text)):
            return Move(dialogue=self.name, say=f"That's the end of your {self._title}.", may_tell_facts=False)
        taken = waiting.step + 1
        if taken >= (len(script.questions) or script.turns):
            return self._move(f"That's the end of your {self._title}.")
        self.await_answer(thread, step=taken)
        return self._move(script.questions[taken] if script.questions else "")

    def _move(self, follow_up: str = "") -> Move:
        instruction = self._script.instruction or self.description
        return Move(dialogue=self.name, instruction=instruction, follow_up=follow_up, may_tell_facts=self._script.learn)
