"""The tasks that are open in a conversation, kept in its state so that they carry across processes."""

from collections import deque
from collections.abc import Mapping
from dataclasses import replace

from assistant.core.records import Turn
from assistant.dialogue.move import Move
from assistant.dialogue.tasks.engine import Call, Step, advance
from assistant.dialogue.tasks.service import Frame, Service
from assistant.dialogue.thread import Thread
from assistant.dialogue.waiting import ForService
from assistant.dialogue.wording import is_all, plain

# After this many messages on other matters, the user has moved on.
_DIGRESSIONS_ALLOWED = 2
_CALLS_KEPT = 100
_THANKS = (
    r"(?:(?:ok(?:ay)?|great|perfect|cool|lovely)\W+)?(?:thanks?|thank you|cheers|ta|thx|ty)"
    r"(?: (?:a lot|so much|very much))?"
)


class OpenTasks:
    def __init__(self) -> None:
        self.calls: deque[Call] = deque(maxlen=_CALLS_KEPT)
        """The latest service calls of this process."""

    def in_hand(self, thread: Thread, services: Mapping[str, Service]) -> Frame | None:
        return next(reversed(_frames(thread, services)), None)

    def start(self, thread: Thread, turn: Turn, services: Mapping[str, Service], name: str, intent: str) -> Move:
        frames = [f for f in _frames(thread, services) if f.stage in ("asking", "confirming")]
        frames = [f for f in frames if (f.service, f.intent) != (name, intent)][-1:]
        step = advance(services[name], Frame(service=name, intent=intent, sources=(turn.id,)), plain(turn.text))
        assert step, "a new task always has a first step"
        return self._taken(thread, name, frames, step)

    def resume(self, thread: Thread, turn: Turn, services: Mapping[str, Service]) -> Move | None:
        """The next step of the task in hand, if the message is about it."""
        *frames, frame = _frames(thread, services)
        text, last = plain(turn.text), thread.last_reply()
        if frame.stage == "done" and not frame.digressions and is_all(_THANKS, text):
            return Move(dialogue=frame.service, say="You're welcome.", may_tell_facts=False)
        shown = last is not None and frame.prompt in last.text
        step = advance(services[frame.service], replace(frame, sources=(*frame.sources, turn.id)), text, shown)
        return self._taken(thread, frame.service, frames, step) if step else None

    def digress(self, thread: Thread, task: ForService) -> str:
        """Note a message about something else, and return the words that lead back to the task."""
        *frames, frame = task.frames
        waiting = frame.stage in ("asking", "confirming")
        if thread.waiting or frame.digressions >= _DIGRESSIONS_ALLOWED or not (waiting or frame.seen):
            return "(I've dropped the unfinished request. Nothing was changed.)" if waiting else ""
        _keep(thread, [*frames, replace(frame, digressions=frame.digressions + 1)])
        return f"Back to your request. {frame.prompt}" if waiting else ""

    def _taken(self, thread: Thread, name: str, earlier: list[Frame], step: Step) -> Move:
        say, frames = step.say, [*earlier, step.frame] if step.frame else earlier
        if step.call:
            self.calls.append(step.call)
        if earlier and (step.frame is None or (step.frame.stage == "done" and not step.frame.seen)):
            say, frames = f"{say}\n\nBack to your request. {earlier[-1].prompt}", earlier
        _keep(thread, frames)
        return Move(dialogue=name, say=say, may_tell_facts=False)


def _frames(thread: Thread, services: Mapping[str, Service]) -> list[Frame]:
    """Those whose service and intent still exist: the user may have edited a schema meanwhile."""
    frames = thread.waiting.frames if isinstance(thread.waiting, ForService) else ()
    known = {(name, intent.name) for name, service in services.items() for intent in service.schema.intents}
    return [frame for frame in frames if (frame.service, frame.intent) in known]


def _keep(thread: Thread, frames: list[Frame]) -> None:
    thread.waiting = ForService(tuple(frames)) if frames else None
