"""Reading an answer to one of Kith's questions about a reminder, or a correction of what it proposed."""

import re
from datetime import datetime

from assistant.dialogue.tasks.reminders.timing import USUAL_TIME
from assistant.dialogue.tasks.reminders.words import ABOUT_REMINDERS, split_request, subject_of
from assistant.dialogue.tasks.service import Frame
from assistant.dialogue.wording import holds, is_all, is_question, opens, says_no, says_yes, stems
from assistant.tasks.when.finding import combined, mentions, without
from assistant.tasks.when.parts import When

# Besides a time, these words are all that an answer to "when?" holds. Any others make it a remark.
_AROUND_A_TIME = ABOUT_REMINDERS | stems(
    "say maybe sorry meant mean oops wait nope nah yeah yep sure fine good great better best work works perfect rather"
    " time around think guess try go put hmm um oh well sound prefer suppose probably ideally sharp pls plz cheers"
    " repeat start starting only keep same day thank"
)
_NEW_TEXT = (
    r"(?:(?:no+|nope|sorry|oops|wait|actually)\W+)*(?:i meant|i mean|it should (?:be|say|read)|make it say"
    r"|change (?:the (?:text|wording|message)|it) to|(?:the )?text should be|it'?s (?=to )|(?=to ))\W*(?P<text>.+)"
)
# "No, call Bea", as against "no, I'll manage".
_OTHER_TEXT = (
    r"no+, (?!(?:i|it|that|this|you|we|not|no|don|never|leave|what|why|how|wrong)\b)"
    r"(?P<text>\w+(?: [\w']+){1,5})"
)


def read_answer(text: str, frame: Frame, now: datetime) -> tuple[str, When]:
    """The text and the time in a message that follows a question."""
    if frame.slot == "text" and not (is_question(text) or says_no(text) or says_yes(text)):
        return split_request(f"remind me {text}", now)
    # Here a bare number is an hour, a bare length a wait, and what follows "not" is what is being corrected.
    wanted = re.sub(r"(?:^|,? )not (?:at |on )?[\w:]+(?: ?[ap]m)?(?:,| but|$)", " ", text, flags=re.IGNORECASE).strip()
    cue = r"(^|\b(?:make (?:it|that)|say|to|meant|no|actually|maybe|about|do|try)\W+)"
    for attempt in (
        wanted,
        re.sub(cue + r"(?=\w+(?:[:. ]\w+)?\W*(?:instead|please|then)?\W*$)", r"\1at ", wanted, flags=re.I),
        f"in {wanted}",
        re.sub(cue + r"(?=\d)", r"\1in ", wanted, flags=re.I),
    ):
        found = mentions(attempt, now)
        if (
            found
            and not stems(without(attempt, found)) - _AROUND_A_TIME
            and not opens(r"what(?! about)|when|is|do i", text)
        ):
            return "", combined(found)
    if half := is_all(r"(?:\w+\W+){0,3}?(?<!i )([ap])\.?m", wanted):
        return "", When(
            part=(int(frame.values.get("time", USUAL_TIME)[:2]) % 12) + (12 if half[1].lower() == "p" else 0)
        )
    old = frame.values.get("text", "")
    swap = is_all(
        r"(?:no\W+)?(?:not (?P<a>[\w ]+), (?P<b>[\w ]+)|(?:i meant )?(?P<d>[\w ]+?),? not (?P<c>[\w ]+))", text
    )
    if swap and (wrong := holds(rf"\b{re.escape(swap['a'] or swap['c'])}\b", old)):
        return old[: wrong.start()] + (swap["b"] or swap["d"]) + old[wrong.end() :], When()
    new = opens(_NEW_TEXT, text) or (is_all(_OTHER_TEXT, text) if frame.stage == "confirming" else None)
    if new and frame.intent == "Add" and frame.stage != "done" and stems(new["text"]) - _AROUND_A_TIME:
        return split_request(f"remind me {subject_of(new['text'])}", now)
    return "", When()
