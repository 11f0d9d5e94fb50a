"""Asking how something went, once its time has passed."""

from datetime import timedelta

from assistant.core.records import USER, Fact, Turn
from assistant.dialogue.library.dialogue import Dialogue, Opening
from assistant.dialogue.move import Move
from assistant.dialogue.thread import Thread
from assistant.dialogue.waiting import ForDialogue
from assistant.dialogue.wording import LEAD, holds, is_all, is_question
from assistant.language.when.spoken import spoken_day
from assistant.memory.home import Home

# After this, asking is more odd than kind.
_STILL_NEWS = timedelta(days=14)
_A_STATE = r"\b(?:feel|feeling|sick|ill|cold|flu|tired|stressed|sad|worried|anxious|upset|headache|fever|hurts?)\b"
# Not for small talk.
_GRAVE = r"\b(?:funeral|died|dying|biopsy|divorce|miscarriage|abortion|hospice|suicid\w+)\b"


class CatchingUp(Dialogue):
    name = "catch-up"
    description = "Ask how something that the user mentioned earlier turned out"

    def __init__(self, home: Home) -> None:
        self._home = home

    def requested(self, text: str) -> bool:
        return bool(
            is_all(rf"{LEAD}(?:let'?s|shall we|can we|time to|(?:is there )?anything to) catch up(?: on)?", text)
        )

    def openings(self) -> list[Opening]:
        now, found = self._home.now(), []
        for fact in sorted(self._home.store.all(Fact), key=lambda fact: fact.said_at, reverse=True):
            over = fact.expires_at is not None and now - _STILL_NEWS < fact.expires_at <= now
            own = fact.speaker == USER and fact.origin == "stated" and fact.status in ("current", "lapsed")
            if over and own and not holds(_GRAVE, fact.text):
                day = spoken_day(fact.said_at.astimezone(now.tzinfo).date(), now.date())
                asked = "How are you now?" if holds(_A_STATE, fact.text) else "How did it go?"
                found.append(Opening(fact.id, f"You told me {day}: “{fact.text}” {asked}"))
        return found

    def resume(self, thread: Thread, turn: Turn, waiting: ForDialogue) -> Move | None:
        return None if is_question(turn.text) else Move(dialogue=self.name)
