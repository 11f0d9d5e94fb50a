"""Getting to know a new user, a question at a time."""

import re
from dataclasses import dataclass

from assistant.core.records import USER, Fact, Turn
from assistant.dialogue.library.dialogue import Dialogue, Opening
from assistant.dialogue.move import Move
from assistant.dialogue.thread import Thread
from assistant.dialogue.waiting import ForDialogue
from assistant.dialogue.wording import LEAD, cancels, holds, is_all, is_question, plain, says_no, says_yes
from assistant.language.terms import SMALL_WORDS, spelt_words
from assistant.memory.home import Home
from assistant.persona.remember import remember

# With this many facts Kith knows someone, and stops asking unprompted.
NEW_UNTIL_FACTS = 20
_UNREAD_TURNS = 50
_EVASIVE = (
    r"\b(?:skip|pass|next|nothing|none|nowhere|secret|private|later|dunno|idk|guess|whatever|anything|thanks|hi"
    r"|hello|lol|hmm+|stop|rather|nobody|never)\b"
)


@dataclass(frozen=True)
class _Gap:
    name: str
    question: str
    known: str
    """Matches a statement that already answers it."""
    statement: str = ""
    """Makes a fact of a bare name. Fuller answers are left to extraction."""


_GAPS = (
    _Gap(
        "name",
        "What should I call you?",
        r"\bmy name\b|\bcall me\b|\bi(?:'m| am) (?:called|(?-i:[A-Z]))",
        "My name is {}.",
    ),
    _Gap("home", "Where do you live?", r"\b(?:live|living|based|moved) (?:in|near|to|on)\b", "I live in {}."),
    _Gap("work", "What do you do for work, or study?", r"\b(?:work|job|stud(?:y|ying|ent)|retired|i(?:'m| am) an? )"),
    _Gap(
        "leisure", "What do you like doing in your free time?", r"\b(?:hobby|hobbies|free time|i (?:love|enjoy|play))"
    ),
    _Gap(
        "people",
        "Who is at home with you, people or pets?",
        r"\b(?:wife|husband|partner|kids?|son|daughter|dog|cat|alone)\b",
    ),
    _Gap("food", "Is there anything that you can't or won't eat?", r"\b(?:allerg|vegan|vegetarian|intoleran|eat\b)"),
)


class Acquainting(Dialogue):
    name = "acquaint"
    description = "Learn something new about the user"
    writes = True

    def __init__(self, home: Home) -> None:
        self._home = home

    def requested(self, text: str) -> bool:
        return bool(
            is_all(
                rf"{LEAD}(?:(?:let'?s |(?:do you )?want to |try to |why don'?t you )?get to know (?:me|each other)"
                r"(?: better| a bit| a little)?"
                r"|ask me (?:(?:something|anything|(?:a few |some |a )?questions?) )?about (?:me|myself|my life)"
                r"|interview me"
                r"|what (?:else )?(?:do|would) you (?:want|like|need) to know(?: about me)?)",
                text,
            )
        )

    def openings(self) -> list[Opening]:
        facts = self._facts()
        return self.gaps(facts) if len(facts) < NEW_UNTIL_FACTS else []

    def gaps(self, facts: list[str] | None = None) -> list[Opening]:
        """The questions that neither the facts nor the turns still waiting to be read answer."""
        store = self._home.store
        unread = store.get_many(Turn, store.waiting("extract")[:_UNREAD_TURNS]).values()
        said = plain(" ".join([*(facts or self._facts()), *(t.text[:1000] for t in unread if t.speaker == USER)]))
        return [Opening(f"acquaint {g.name}", g.question) for g in _GAPS if not holds(g.known, said)]

    def start(self, thread: Thread, turn: Turn) -> Move:
        return self._ask(thread, "", [])

    def resume(self, thread: Thread, turn: Turn, waiting: ForDialogue) -> Move | None:
        text = plain(turn.text)
        if is_question(text):
            return None
        if cancels(text) or is_all(r"(?:that'?s )?enough(?: for now)?|not now|no more", text):
            return Move(dialogue=self.name, say="All right, no more questions.", may_tell_facts=False)
        gap, noted = next(gap for gap in _GAPS if f"acquaint {gap.name}" == waiting.subject), ""
        bare = re.sub(r"(?i)^(?:it'?s|just|in) ", "", text).rstrip(".!")
        is_name = re.fullmatch(r"[^\W\d]+(?:(?:,? |-)[^\W\d]+){0,2}", bare) and not SMALL_WORDS.intersection(
            spelt_words(bare)
        )
        if gap.statement and is_name and not (says_yes(text) or says_no(text) or holds(_EVASIVE, text)):
            facts = remember(self._home, gap.statement.format(bare.title() if bare.islower() else bare), source=turn)
            noted = f"I'll remember: “{facts[0].text}”"
        if waiting.ids:
            return self._ask(thread, noted or "Thanks.", list(waiting.ids), may_tell_facts=not noted)
        return Move(dialogue=self.name, say=noted, may_tell_facts=False) if noted else None

    def _ask(self, thread: Thread, before: str, asked: list[str], may_tell_facts: bool = False) -> Move:
        """When invited, Kith goes on from one question to the next."""
        if gap := next((gap for gap in self.gaps() if gap.subject not in asked), None):
            self.await_answer(thread, gap.subject, [*asked, gap.subject])
        after = gap.question if gap else "I have no more questions. Tell me anything else whenever you like."
        return Move(dialogue=self.name, say=f"{before} {after}".strip(), may_tell_facts=may_tell_facts)

    def _facts(self) -> list[str]:
        facts = self._home.store.all(Fact)
        return [f.text for f in facts if f.speaker == USER and f.origin != "inferred" and f.status == "current"]
