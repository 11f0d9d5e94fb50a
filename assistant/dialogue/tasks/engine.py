"""One step of a task: fill slots, ask for what is missing, confirm, call. No model decides anything here."""

from dataclasses import dataclass, replace

from assistant.dialogue.tasks.service import Frame, Result, Service, SlotQuestion
from assistant.dialogue.wording import cancels, says_no, says_yes


@dataclass(frozen=True)
class Call:
    service: str
    intent: str
    values: dict[str, str]
    row: dict[str, str]
    """The record that came back, if any."""


@dataclass(frozen=True)
class Step:
    say: str
    frame: Frame | None
    """None when the task is over and nothing more can be said about it."""
    call: Call | None = None


def advance(service: Service, frame: Frame, text: str, shown: bool = True) -> Step | None:
    """Take a message into a task, or return None if it is about something else.

    `shown` says that the frame's question is the last thing that the user read. Only then is a yes an answer to it.
    """
    waiting = frame.stage in ("asking", "confirming")
    browsing = frame.stage == "done" and frame.prompt.endswith("?")
    if (waiting or browsing or frame.stage == "declined") and cancels(text):
        return Step("All right, I've dropped that. Nothing was changed.", None)
    reading = service.read(text, frame)
    given = reading.values
    if frame.stage == "asking" and frame.offer and shown and frame.slot not in given and says_yes(text):
        given = given | {frame.slot: frame.offer}
    values = {slot: value for slot, value in (frame.values | given).items() if value}
    moved = replace(frame, intent=reading.intent or frame.intent, values=values, digressions=0)
    if frame.stage == "new" or reading.again or (moved.intent, values) != (frame.intent, frame.values):
        step = _next(service, moved)
    elif frame.stage == "confirming" and shown and says_yes(text, outright=frame.digressions > 0):
        step = _confirmed(service, moved)
    elif frame.stage == "confirming" and says_no(text):
        step = Step("All right, I haven't. Tell me what to change, if anything.", replace(moved, stage="declined"))
    elif frame.stage == "asking" and says_no(text) and frame.offer:
        step = _asking(moved, SlotQuestion(frame.slot, frame.prompt.split("?")[0] + "?"))
    elif frame.stage == "asking" and says_no(text) and not (given or reading.answer):
        step = Step("All right. Nothing was changed.", replace(moved, stage="declined"))
    elif frame.stage == "declined" and given:
        step = _next(service, moved)
    elif waiting and (given or reading.answer or says_yes(text)):
        step = Step(frame.prompt, moved)
    elif reading.answer:
        step = Step("", moved)
    else:
        return None
    first, second = (
        (step.say, reading.answer) if frame.stage == "confirming" and step.call else (reading.answer, step.say)
    )
    return replace(step, say=f"{first} {second}".strip())


def _next(service: Service, frame: Frame) -> Step:
    if missing := service.missing(frame):
        return _asking(frame, service.ask(missing[0], frame))
    settled = service.settle(frame)
    if isinstance(settled, SlotQuestion):
        values = {slot: value for slot, value in frame.values.items() if slot != settled.slot}
        return _asking(replace(frame, values=values), settled)
    if isinstance(settled, Result):
        return Step(settled.text, None)
    frame = replace(frame, values=settled, slot="", offer="")
    if not service.schema.intent(frame.intent).is_transactional:
        return _call(service, frame)
    prompt = service.propose(frame)
    return Step(prompt, replace(frame, stage="confirming", prompt=prompt))


def _confirmed(service: Service, frame: Frame) -> Step:
    # The time may have passed, or the records changed, since the question: a yes covers only what was proposed.
    return _call(service, frame) if service.settle(frame) == frame.values else _next(service, frame)


def _asking(frame: Frame, question: SlotQuestion) -> Step:
    return Step(
        question.text, replace(frame, stage="asking", slot=question.slot, offer=question.offer, prompt=question.text)
    )


def _call(service: Service, frame: Frame) -> Step:
    result = service.call(frame)
    frame = replace(frame, values=frame.values | result.used)
    slots = service.schema.intent(frame.intent).slots
    call = Call(service.name, frame.intent, {k: v for k, v in frame.values.items() if k in slots}, result.row)
    done = replace(frame, stage="done", prompt=result.text, row=result.row, seen=result.seen)
    return Step(result.text, done, call)
