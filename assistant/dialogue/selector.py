"""Choosing the dialogue that answers a message.

A dialogue that awaits an answer is asked first. Then come three tests, each dearer than the last and reached by
fewer messages: the wording, the nearest examples, and the chat model.
"""

from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from assistant.core.errors import InputError, ModelError
from assistant.core.records import Turn, derived_id
from assistant.dialogue.clarifying.clarifier import Clarifier
from assistant.dialogue.clarifying.inquirer import Inquirer
from assistant.dialogue.library import choosing, topics
from assistant.dialogue.library.catalogue import Library, file_stamps, load_library
from assistant.dialogue.library.dialogue import AWAITED, Dialogue
from assistant.dialogue.library.narrowing import votes
from assistant.dialogue.move import Move
from assistant.dialogue.request import read_request
from assistant.dialogue.style import guidance
from assistant.dialogue.tasks.desk import Desk
from assistant.dialogue.thread import Thread
from assistant.dialogue.wording import cancels, plain
from assistant.memory.home import Home
from assistant.persona.traits import Traits

_HISTORY, _REPORTED = "selections", "reported"
_SELECTIONS_KEPT = 8
# A command is a sentence or three. In a longer text, "remind me" is something that someone says.
_LONGEST_COMMAND = 500
_LONGEST_GUESSED = 160
# After this long, a "yes" is more likely about something else than about the last question.
_QUESTION_LIFE = timedelta(hours=12)
_TALK = ("chat", "memory")
_INCOGNITO = "Tasks, remembering and forgetting aren't available in incognito. Start an ordinary conversation first."


class Selector:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._topics = topics.Topics(home)
        self._clarifier = Clarifier(home)
        self._inquirer = Inquirer(home)
        self._loaded: tuple[list[tuple[Path, int]], Library] | None = None
        self.desk = Desk()

    @property
    def library(self) -> Library:
        stamps = file_stamps(self._home)
        if self._loaded is None or self._loaded[0] != stamps:
            self._loaded = stamps, load_library(self._home, self.desk)
        return self._loaded[1]

    def style(self) -> str:
        """Guidance on tone and length for the chat model."""
        return guidance(Traits(self._home).in_use())

    def choose(self, thread: Thread, turn: Turn) -> Move:
        """Decide about the last turn of the thread, and take the step if it is a task's."""
        library = self.library
        try:
            move = self._move(thread, turn, library)
        except InputError as error:
            # Such as a service's table, which is read only when it is first needed.
            self.desk.clear(thread)
            move = Move(say=f"{error} Nothing was changed.", mine=False)
        if move.dialogue not in _TALK:
            _note(thread, move.dialogue)
        reported = thread.state.get(_REPORTED, [])
        if unreported := [problem for problem in library.problems if derived_id(problem) not in reported]:
            thread.state[_REPORTED] = [derived_id(problem) for problem in library.problems]
        return replace(move, style=self.style(), notices=(*unreported, *move.notices))

    def _move(self, thread: Thread, turn: Turn, library: Library) -> Move:
        awaited, clarifying = thread.state.pop(AWAITED, None), self._clarifier.take_pending(thread)
        inquiring, reply = self._inquirer.take_pending(thread), thread.last_reply()
        if reply is None or turn.said_at - reply.said_at > _QUESTION_LIFE or turn.attachment:
            awaited = clarifying = inquiring = None
            self.desk.clear(thread)
        if turn.attachment:
            return Move()
        text = plain(turn.text)
        command = text if len(text) <= _LONGEST_COMMAND else ""
        if switched := self._topics.switch(command, thread.incognito):
            return switched
        asked = next((d for d in library.dialogues.values() if command and d.requested(command)), None)
        free = asked is None or cancels(command)
        waiting = library.dialogues.get(awaited["dialogue"]) if awaited else None
        if waiting and (free or asked is waiting) and (move := waiting.resume(thread, turn, awaited["notes"])):
            return move
        if clarifying and free and (move := self._clarifier.answer(thread, turn, clarifying)):
            return move
        if inquiring and free and (move := self._inquirer.answer(thread, turn, inquiring)):
            return move
        frame = self.desk.in_hand(thread, library.services)
        again = frame and asked and asked.name == frame.service and library.services[asked.name].continues(text, frame)
        if frame and command and (free or again) and (move := self.desk.resume(thread, turn, library.services)):
            return move
        move = self._started(thread, turn, library, asked)
        if frame is None or move.dialogue in library.services:
            return move
        if AWAITED in thread.state or move.dialogue == "clarify":
            # Two questions can't both await a yes.
            self.desk.clear(thread)
            return move
        back = self.desk.digress(thread, library.services)
        return replace(move, follow_up=back) if move.say is None else replace(move, say=f"{move.say}\n\n{back}".strip())

    def _started(self, thread: Thread, turn: Turn, library: Library, asked: Dialogue | None) -> Move:
        text, notices = plain(turn.text[: _LONGEST_COMMAND + 1]), []
        try:
            if (asked is None and self._topics.invited(text)) or (asked and asked.name == "catch-up"):
                return self._invited(thread, library, asked)
            asked = asked or self._guessed(thread, text, library)
        except ModelError as error:
            asked = library.dialogues.get(self._home.settings.dialogue.selector_fallback)
            notices = [f"No dialogue could be selected, so {asked.name if asked else 'chat'} was taken. {error}"]
        if asked and asked.writes and thread.incognito:
            return Move(dialogue=asked.name, say=_INCOGNITO, mine=False)
        asked = asked or library.dialogues["memory" if read_request(self._home.models, text).asks_memory else "chat"]
        move = asked.start(thread, turn)
        if move.dialogue in _TALK:
            move = self._clarifier.question(thread, turn, move) or self._inquirer.question(thread, turn, move) or move
        idle = move == Move() and self.desk.in_hand(thread, library.services) is None
        if idle and (fresh := self._topics.at_pause(thread, text, library.dialogues.values())):
            _note(thread, fresh[0][0].name)
            move = Move(
                instruction="Reply in a few words, with no question.", follow_up=self._topics.open(thread, *fresh[0])
            )
        return replace(move, notices=tuple(notices))

    def _guessed(self, thread: Thread, text: str, library: Library) -> Dialogue | None:
        """For a request in unusual words. The chat model is asked only if the nearest examples disagree."""
        if meant := next((d for d in library.dialogues.values() if d.meant(text)), None):
            return meant
        suspects = [d for d in library.dialogues.values() if len(text) <= _LONGEST_GUESSED and d.suspected(text)]
        if not (suspects and self._home.models.has("embedder")):
            return None
        shares = votes(self._home, text, [*suspects, *(library.dialogues[n] for n in _TALK)], not thread.incognito)
        if (nearest := next(iter(shares))) in _TALK:
            return None
        if shares[nearest] == 1:
            return library.dialogues[nearest]
        options = [library.dialogues[name] for name in dict.fromkeys([*shares, "chat"])]
        prior = {"chat": min(shares.values())} | shares
        return choosing.choose(self._home, options, thread.turns, thread.state.get(_HISTORY, []), prior)

    def _invited(self, thread: Thread, library: Library, wanted: Dialogue | None) -> Move:
        """The user has left the topic to Kith."""
        fresh = [] if thread.incognito else self._topics.fresh([wanted] if wanted else library.dialogues.values())
        if not fresh:
            return Move(
                dialogue=wanted.name if wanted else topics.NAME,
                say="I have nothing saved up to ask. What's on your mind?",
                mine=False,
            )
        options = [dialogue for dialogue, _ in fresh]
        history = thread.state.get(_HISTORY, [])
        chosen = options[0] if len(options) == 1 else choosing.choose(self._home, options, thread.turns, history, {})
        return Move(dialogue=chosen.name, say=self._topics.open(thread, *fresh[options.index(chosen)]), mine=False)


def _note(thread: Thread, name: str) -> None:
    history = thread.state.get(_HISTORY, [])
    if history[-1:] != [name]:
        thread.state[_HISTORY] = [*history, name][-_SELECTIONS_KEPT:]
