"""When Kith may bring up a topic of its own: at a pause or when invited, once each, and never when told not to."""

from collections.abc import Iterable

from assistant.core.records import derived_id
from assistant.core.tasks import Topic
from assistant.dialogue.library.dialogue import Dialogue, Opening
from assistant.dialogue.move import Move
from assistant.dialogue.thread import Thread
from assistant.dialogue.wording import LEAD, is_all
from assistant.memory.home import Home

NAME = "topics"
_SWITCH = "open-topics"
_LAST = "topic_at"
# Turns between one topic and the next, so that a run of thank-yous is not met with a run of questions.
_REST = 12

_CLOSES = (
    r"(?:(?:ok(?:ay)?|cool|great|nice|good|perfect|right|alright|got it|i see|makes sense|fair enough|thanks?|thank you"
    r"|cheers|ta|thx|a lot|so much|very much|that helps|good to know|will do|anyway)\W*){1,3}"
)
_GREETS = r"(?:hi|hiya|hello|hey|(?:good )?(?:morning|afternoon|evening)|i'?m back)(?: there| again)?"
_INVITES = (
    r"i'?m (?:so |a bit )?bored|what (?:shall|should|can|do you want to) (?:we )?(?:talk|chat) about|"
    r"(?:you )?pick a topic"
    r"|ask me (?:something|anything|a question)|let'?s (?:chat|talk)|(?:is there )?anything you "
    r"(?:want|wanted|'d like) to ask(?: me)?"
)
_TOPICS = (
    r"(?:(?:ask|asking)(?: me)?(?: (?:so many|all these|any more|personal|random|these|your))* questions"
    r"(?: about (?:me|myself))?"
    r"|(?:bring|bringing) (?:up (?:\w+ )?(?:topics|things|stuff|subjects)|(?:things|stuff|topics) up)"
    r"|(?:open|opening|start|starting|raise|raising|suggest|suggesting) (?:\w+ )?(?:topics|conversations|subjects)"
    r"|(?:change|changing) the subject)(?: (?:on|of) your own| yourself| unprompted)?"
)


class Topics:
    def __init__(self, home: Home) -> None:
        self._home = home

    def switch(self, text: str, incognito: bool) -> Move | None:
        """The reply to "stop asking me questions", or to its opposite."""
        if is_all(
            rf"{LEAD}(?:(?:stop|quit|don'?t|do not|never) {_TOPICS}(?: any ?more| again)?|no more questions)", text
        ):
            value, say = "off", "All right. I won't bring up topics until you say “you can bring up topics again”."
        elif is_all(
            rf"(?:ok(?:ay)?\W+)?(?:you (?:can|may)|feel free to|it'?s (?:ok|fine) to)(?: start)? {_TOPICS} again", text
        ):
            allowed = self._home.settings.dialogue.open_topics
            value, say = "on", "I will, at a pause." if allowed else "First set dialogue.open_topics to true."
        else:
            return None
        if incognito:
            return Move(dialogue=NAME, say="I never bring up topics in incognito.", may_tell_facts=False)
        self._home.store.mark(_SWITCH, value)
        return Move(dialogue=NAME, say=say, may_tell_facts=False)

    @property
    def allowed(self) -> bool:
        return self._home.settings.dialogue.open_topics and self._home.store.marker(_SWITCH) != "off"

    def invited(self, text: str) -> bool:
        return bool(is_all(rf"{LEAD}(?:{_INVITES})", text))

    def at_pause(self, thread: Thread, text: str, dialogues: Iterable[Dialogue]) -> list[tuple[Dialogue, Opening]]:
        """A pause is a bare thank-you that answers no question. A greeting is one too, but only for following up."""
        reply, greets = thread.last_reply(), is_all(_GREETS, text)
        closes = reply is not None and not reply.text.rstrip().endswith("?") and is_all(_CLOSES, text)
        rested = thread.turns[-1].position - thread.state.get(_LAST, -_REST) >= _REST
        if thread.incognito or not ((greets or closes) and rested and self.allowed):
            return []
        return self.fresh(d for d in dialogues if closes or d.name in ("conflict", "catch-up"))

    def fresh(self, dialogues: Iterable[Dialogue]) -> list[tuple[Dialogue, Opening]]:
        """Each dialogue's best topic that has never been brought up, the most pressing first."""
        opened, found = {topic.id for topic in self._home.store.all(Topic)}, []
        for dialogue in dialogues:
            unused = [opening for opening in dialogue.openings() if derived_id("topic", opening.subject) not in opened]
            found += [(dialogue, opening) for opening in unused[:1]]
        return sorted(found, key=lambda pair: pair[0].name not in ("conflict", "catch-up"))

    def open(self, thread: Thread, dialogue: Dialogue, opening: Opening) -> str:
        self._home.store.write([Topic(id=derived_id("topic", opening.subject), opened_at=self._home.now())])
        thread.state[_LAST] = thread.turns[-1].position if thread.turns else 0
        dialogue.await_answer(thread, opening.subject)
        return opening.question
