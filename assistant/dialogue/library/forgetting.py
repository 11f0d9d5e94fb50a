"""The dialogue for "forget that". It shows what would go, and erases only after a yes."""

import re
from collections.abc import Sequence
from typing import Any

from assistant.core.records import USER, Fact, Record, Turn
from assistant.core.text import shorten
from assistant.dialogue.library.dialogue import Dialogue
from assistant.dialogue.move import Move
from assistant.dialogue.request import read_request
from assistant.dialogue.thread import Thread
from assistant.dialogue.waiting import ForDialogue
from assistant.dialogue.wording import LEAD, cancels, is_all, is_question, opens, plain, says_no, says_yes
from assistant.language.terms import stems
from assistant.memory import erasure
from assistant.memory.home import Home

_LINES_SHOWN, _LIKELY_SHOWN, _LIKELY_WIDTH = 6, 20, 100
# "Delete that" names nothing, so it is short.
_LONGEST_POINTER, _ASKS_TO_DELETE = 10, 0.7
_CONFIRM = "This can't be undone. Shall I forget it?"
_TOLD = (
    r"(?:what|everything|anything|all|whatever|the (?:thing|things|bit|part|stuff))(?: that)?"
    r"(?: (?:i|you|we)(?:'ve| have)? (?:just |ever )?(?:said|told you|mentioned|shared|know|wrote|typed|remember"
    r"|stored|saved|have|discussed))?(?: earlier| before)?"
)
_ERASE = r"(?:delete|erase|wipe|remove|scrub|purge|clear|drop|unlearn|get rid of)"
_FROM_MEMORY = r"(?:from|out of) (?:your )?(?:memory|memories|records|notes|brain)"
_REQUESTS = (
    rf"(?:forget|{_ERASE}) (?:{_TOLD}|(?:your|the|any|all) "
    r"(?:memory|memories|records?|mentions?|facts?|info\w*)) (?:about|of|on|regarding) (?P<what>.+?)"
    rf"(?: {_FROM_MEMORY})?",
    rf"(?:forget|{_ERASE}) (?:{_TOLD}(?<!all)(?<!everything)(?<!part)(?<!bit)|(?:my|that|the) "
    r"(?:last|previous) (?:message|thing|bit)(?: i said)?|(?:that )?i (?:ever |just )?"
    rf"(?:said|told you|mentioned) (?:that|this|it|anything))(?: {_FROM_MEMORY})?",
    rf"(?:forget|{_ERASE}|take|get) (?:the fact )?(?:that )?(?P<what>.+?) {_FROM_MEMORY}",
    r"forget (?:that|this)(?: one)?|(?:don'?t|do not) (?:remember|store|save|keep) (?:that|this|what i (?:just )?said)",
    r"(?:forget|pretend) (?:that )?i (?:ever |never )?(?:said|told you|mentioned)(?: anything)?"
    r"(?: about| that)? (?P<what>.+?)",
    rf"{_ERASE} the fact that (?P<what>.+?)",
    r"(?:forget|stop remembering|i don'?t want you (?:to remember|remembering|to know|to keep))"
    r"(?: all| anything)?(?: about| the fact)?(?: that)? (?P<what>[^,.;!?]+?)",
)
_POINTS_BACK = r"that|this|it|what i (?:just )?said"
_EVERYTHING = r"everything|all(?: of it)?|me|myself"
_OF_NO_WEIGHT = stems("name called stuff thing whole ever")


def _subject(text: str) -> str | None:
    """What is to be forgotten: empty for the last thing said, and None if the message is no such request."""
    # "Forget it" means "never mind".
    if is_all(rf"{LEAD}forget (?:about )?it", text):
        return None
    for start in (0, *(joint.end() for joint in re.finditer(r"[,.;!] ", text))):
        for pattern in _REQUESTS:
            if match := is_all(rf"{LEAD}(?:{pattern})(?:,? (?:completely|for good|entirely|any ?more))?", text[start:]):
                what = match.groupdict().get("what") or ""
                return None if opens(r"to |it\b.", what) else "" if is_all(_POINTS_BACK, what) else what
    return None


class Forgetting(Dialogue):
    name = "forget"
    description = "Erase something from memory"
    writes = True

    def __init__(self, home: Home) -> None:
        self._home = home

    def requested(self, text: str) -> bool:
        return _subject(text) is not None

    def meant(self, text: str) -> bool:
        points_back = len(text.split()) <= _LONGEST_POINTER and not cancels(text)
        return points_back and self._home.models.classify("requests", [text])[0]["delete"] >= _ASKS_TO_DELETE

    def start(self, thread: Thread, turn: Turn) -> Move:
        what = _subject(plain(turn.text)) or ""
        if is_all(_EVERYTHING, what):
            return self._saying(f"To forget everything, close Kith and delete its folder, {self._home.folder}.")
        request = self._named(what, turn) if what else self._last_said(thread)
        if request is None:
            return self._saying("I found nothing like that in my memory. Try the words that you used at the time.")
        # The phrase is worked out again from the request, so that the dialogue's state holds none of its words.
        self.await_answer(thread, turn.id, request.get("ids", ()))
        return self._preview([turn], request.get("ids", []))

    def resume(self, thread: Thread, turn: Turn, waiting: ForDialogue) -> Move | None:
        text, asked = plain(turn.text), thread.last_reply()
        request = next((earlier for earlier in thread.turns if earlier.id == waiting.subject), None)
        if not (request and asked and asked.text.endswith(_CONFIRM)):
            return None
        exchange = thread.turns[thread.turns.index(request) :]
        if _numbers(text) and not is_question(text) and self._plan(exchange, waiting.ids)[0].likely:
            thread.waiting = waiting
            return self._preview(exchange, waiting.ids)
        if not (says_yes(text) or is_all(r"yes\W+(?:please )?(?:forget|erase|delete) (?:it|that|them)(?: all)?", text)):
            return self._saying("All right. I've forgotten nothing.") if says_no(text) or cancels(text) else None
        erasure.erase(self._home, self._plan(exchange[:-1], waiting.ids)[0])
        thread.refresh()
        return self._saying("Done. It's erased, along with your request to forget it.")

    def _plan(self, exchange: Sequence[Turn], named: Sequence[str]) -> tuple[erasure.Erasure, list[str]]:
        """What would go, and the ids that were unticked. The request and its previews repeat the words, and go too."""
        ids = list(self._home.store.get_many(Record, [*named, *(turn.id for turn in exchange)]))
        matching = None if named else _phrase(_subject(plain(exchange[0].text)) or "")
        planned = erasure.plan(self._home, ids=ids, matching=matching)
        answers = [_numbers(turn.text) for turn in exchange[1:] if turn.role == "user"]
        keep = [one.id for number, one in enumerate(planned.likely, 1) if sum(number in said for said in answers) % 2]
        return erasure.plan(self._home, ids=ids, matching=matching, keep=keep) if keep else planned, keep

    def _preview(self, exchange: Sequence[Turn], named: Sequence[str]) -> Move:
        planned, keep = self._plan(exchange, named)
        own = [turn.id[:8] for turn in exchange]
        shown = [line for line in planned.preview(_LINES_SHOWN + 1) if not any(id in line for id in own)]
        lines = ["That would erase:", *(f"- {line}" for line in shown)]
        if planned.likely:
            lines += ["", "These are likely to be meant too. Give the numbers of any to untick:"]
            lines += [
                f"{number}. {'☐' if one.id in keep else '☑'} {shorten(one.text, _LIKELY_WIDTH)} ({one.reason})"
                for number, one in enumerate(planned.likely[:_LIKELY_SHOWN], 1)
            ]
            more = len(planned.likely) - _LIKELY_SHOWN
            lines += ["", f"… and {more:,} more, which /forget lists."] * (more > 0)
        return self._saying("\n".join([*lines, "", _CONFIRM]))

    def _named(self, what: str, turn: Turn) -> dict[str, Any] | None:
        """By its words where they occur, or else the facts that say the same in others."""
        if not (wanted := stems(what) - _OF_NO_WEIGHT):
            return None
        planned = erasure.plan(self._home, matching=_phrase(what))
        found = [record.id for record in planned.records if record.kind not in ("dialogue", "conversation", "cues")]
        if {*found, *planned.trimmed} - {turn.id}:
            return {"matching": _phrase(what)}
        if what.istitle():
            return None  # A name has no other forms.
        facts = [f.id for f in self._home.store.all(Fact) if f.speaker == USER and wanted <= stems(f.text)]
        turns = self._home.store.get_many(Turn, self._home.store.waiting("extract")[:200]).values()
        unread = [t.id for t in turns if t.speaker == USER and t.id != turn.id and wanted <= stems(t.text)]
        return {"ids": facts + unread} if facts or unread else None

    def _last_said(self, thread: Thread) -> dict[str, Any] | None:
        """The latest message that said anything, with every turn since, as the replies may repeat it.

        If that message was a question about memory, what is meant is whatever its answer was drawn from.
        """
        for place in range(len(thread.turns) - 2, -1, -1):
            turn = thread.turns[place]
            text = plain(turn.text)
            if turn.role == "user" and not (
                says_yes(text) or is_all(r"no|thanks?(?: you)?", text) or _subject(text) == ""
            ):
                since = thread.turns[place:-1]
                asked = read_request(self._home.models, text).asks_memory and len(since) > 1
                return {"ids": [*(self._behind(turn, since[1]) if asked else ()), *(later.id for later in since)]}
        return None

    def _behind(self, question: Turn, answer: Turn) -> list[str]:
        """Of what was recalled for an answer, that which has most in common with it and its question."""
        recalled = self._home.store.get_many(Record, answer.recalled)
        facts = [
            f for f in self._home.store.all(Fact) if f.origin != "inferred" and recalled.keys() & {f.id, *f.sources}
        ]
        read = {id for fact in facts for id in fact.sources}
        unread = [one for one in recalled.values() if isinstance(one, Turn) and one.id not in read]
        said = stems(f"{question.text} {answer.text[: len(answer.text) - answer.notice_length]}")
        texts = {fact.id: fact.text for fact in facts} | {turn.id: turn.text for turn in unread}
        shared = {id: len(said & stems(text)) for id, text in texts.items()}
        return [id for id, count in shared.items() if count == max(shared.values()) > 0]

    def _saying(self, text: str) -> Move:
        return Move(dialogue=self.name, say=text, may_tell_facts=False)


def _numbers(text: str) -> set[int]:
    """Those that a short answer gives, such as "2, 4-6"."""
    spans = re.findall(r"\b(\d{1,3})(?: ?[-–] ?(\d{1,3}))?\b", text) if len(text.split()) <= _LONGEST_POINTER else []
    return {number for first, last in spans for number in range(int(first), int(last or first) + 1)}


def _phrase(what: str) -> str:
    return re.sub(r"(?i)^(?:my|our|the) ", "", what)
