"""Choosing the dialogue that answers a message.

A request about reminders, lists or the agenda is acted on first, and then whatever awaits an answer is asked. Then
come three tests, each dearer than the last and reached by fewer messages: the wording, the nearest examples, and the
chat model.
"""

from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from assistant.core.errors import InputError, ModelError
from assistant.core.records import Turn, derived_id
from assistant.dialogue.acting import BEYOND, INCOGNITO, Acting, dropped, is_errand
from assistant.dialogue.clarifying.clarifier import Clarifier
from assistant.dialogue.library import choosing, topics
from assistant.dialogue.library.catalogue import Library, file_stamps, load_library
from assistant.dialogue.library.dialogue import Dialogue
from assistant.dialogue.library.narrowing import votes
from assistant.dialogue.move import Move
from assistant.dialogue.request import read_request
from assistant.dialogue.style import guidance
from assistant.dialogue.tasks.open_tasks import OpenTasks
from assistant.dialogue.thread import Thread
from assistant.dialogue.waiting import ForClarity, ForDetail, ForDialogue, ForService, Waiting
from assistant.dialogue.wording import cancels, plain
from assistant.memory.home import Home
from assistant.persona.traits import Traits

_REPORTED = "reported"
_SELECTIONS_KEPT = 8
# A command is a sentence or three. In a longer text, "remind me" is something that someone says.
_LONGEST_COMMAND = 500
_LONGEST_GUESSED = 160
# After this long, a "yes" is more likely about something else than about the last question.
_QUESTION_LIFE = timedelta(hours=12)
_TALK = ("chat", "memory")


class Selector:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._topics = topics.Topics(home)
        self._clarifier = Clarifier(home)
        self._acting = Acting(home)
        self._loaded: tuple[list[tuple[Path, int]], Library] | None = None
        self.open_tasks = OpenTasks()

    @property
    def library(self) -> Library:
        stamps = file_stamps(self._home)
        if self._loaded is None or self._loaded[0] != stamps:
            self._loaded = stamps, load_library(self._home, self.open_tasks)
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
            thread.waiting = None
            move = Move(say=f"{error} Nothing was changed.", may_tell_facts=False)
        if move.dialogue not in _TALK:
            _note(thread, move.dialogue)
        reported = thread.state.get(_REPORTED, [])
        if unreported := [problem for problem in library.problems if derived_id(problem) not in reported]:
            thread.state[_REPORTED] = [derived_id(problem) for problem in library.problems]
        return replace(move, style=self.style(), notices=(*unreported, *move.notices))

    def _move(self, thread: Thread, turn: Turn, library: Library) -> Move:
        waiting, reply, thread.waiting = thread.waiting, thread.last_reply(), None
        if reply is None or turn.said_at - reply.said_at > _QUESTION_LIFE or turn.attachment:
            notices = (dropped(waiting),) if isinstance(waiting, ForDetail) else ()
            thread.acted = None
            move = Move() if turn.attachment else self._answered(thread, turn, library, None)
            return replace(move, notices=(*notices, *move.notices))
        return self._answered(thread, turn, library, waiting)

    def _answered(self, thread: Thread, turn: Turn, library: Library, waiting: Waiting | None) -> Move:
        text = plain(turn.text)
        command = text if len(text) <= _LONGEST_COMMAND else ""
        if switched := self._topics.switch(command, thread.incognito):
            return self._led_back(thread, switched, waiting)
        asked = next((d for d in library.dialogues.values() if command and d.requested(command)), None)
        detail = waiting if isinstance(waiting, ForDetail) else None
        busy = waiting is not None and detail is None
        clauses = self._acting.read(thread, turn) if command else []
        if command and (move := self._acting.move(thread, turn, clauses, detail, busy=busy, claimed=asked is not None)):
            return move if detail else self._led_back(thread, move, waiting)
        free = asked is None or cancels(command)
        match waiting:
            case ForDialogue(name) if (own := library.dialogues.get(name)) and (free or asked is own):
                move = own.resume(thread, turn, waiting)
            case ForClarity() if free:
                move = self._clarifier.answer(thread, turn, waiting)
            case ForService():
                thread.waiting, services = waiting, library.services
                frame = self.open_tasks.in_hand(thread, services)
                again = frame and asked and asked.name == frame.service and services[asked.name].continues(text, frame)
                if frame and command and (free or again) and (move := self.open_tasks.resume(thread, turn, services)):
                    return move
                # One service's task can interrupt another's, so the frames stay in view while one may start.
                move = self._started(thread, turn, library, asked)
                if move.dialogue in services:
                    return move
                thread.waiting = None if thread.waiting is waiting else thread.waiting
                return self._led_back(thread, move, waiting if frame else None)
            case _:
                move = None
        if move:
            return move
        move = self._started(thread, turn, library, asked, idle=not detail)
        # Only now is it known that none of the user's services can do it.
        if move.dialogue in _TALK and move.say is None and is_errand(clauses):
            move = replace(move, say=BEYOND)
        return self._led_back(thread, move, waiting)

    def _led_back(self, thread: Thread, move: Move, waiting: Waiting | None) -> Move:
        """After a digression, with the question that is still open, or with word that it was dropped."""
        asks_anew = thread.waiting is not None
        match waiting:
            case ForService():
                back = self.open_tasks.digress(thread, waiting)
            case ForDetail():
                back = self._acting.digress(thread, waiting)
            case _:
                return move
        if move.say is None:
            return replace(move, follow_up=f"{back}\n\n{move.follow_up}".strip())
        # A new question stays last, since that is what a yes answers.
        parts = (back, move.say) if asks_anew else (move.say, back)
        return replace(move, say="\n\n".join(filter(None, parts)))

    def _started(
        self, thread: Thread, turn: Turn, library: Library, asked: Dialogue | None, idle: bool = False
    ) -> Move:
        """With `idle`, no task is open, so Kith may bring up a topic."""
        text, notices = plain(turn.text[: _LONGEST_COMMAND + 1]), []
        try:
            if (asked is None and self._topics.invited(text)) or (asked and asked.name == "catch-up"):
                return self._invited(thread, library, asked)
            asked = asked or self._guessed(thread, text, library)
        except ModelError as error:
            asked = library.dialogues.get(self._home.settings.dialogue.selector_fallback)
            notices = [f"No dialogue could be selected, so {asked.name if asked else 'chat'} was taken. {error}"]
        if asked and asked.writes and thread.incognito:
            return Move(dialogue=asked.name, say=INCOGNITO, may_tell_facts=False)
        asked = asked or library.dialogues["memory" if read_request(self._home.models, text).asks_memory else "chat"]
        move = asked.start(thread, turn)
        if move.dialogue in _TALK:
            move = self._clarifier.question(thread, turn, move) or move
        if idle and move == Move() and (fresh := self._topics.at_pause(thread, text, library.dialogues.values())):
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
        return choosing.choose(self._home, options, thread.turns, thread.state.get(choosing.HISTORY, []), prior)

    def _invited(self, thread: Thread, library: Library, wanted: Dialogue | None) -> Move:
        """The user has left the topic to Kith."""
        fresh = [] if thread.incognito else self._topics.fresh([wanted] if wanted else library.dialogues.values())
        if not fresh:
            return Move(
                dialogue=wanted.name if wanted else topics.NAME,
                say="I have nothing saved up to ask. What's on your mind?",
                may_tell_facts=False,
            )
        options = [dialogue for dialogue, _ in fresh]
        history = thread.state.get(choosing.HISTORY, [])
        chosen = options[0] if len(options) == 1 else choosing.choose(self._home, options, thread.turns, history, {})
        return Move(
            dialogue=chosen.name, say=self._topics.open(thread, *fresh[options.index(chosen)]), may_tell_facts=False
        )


def _note(thread: Thread, name: str) -> None:
    history = thread.state.get(choosing.HISTORY, [])
    if history[-1:] != [name]:
        thread.state[choosing.HISTORY] = [*history, name][-_SELECTIONS_KEPT:]
