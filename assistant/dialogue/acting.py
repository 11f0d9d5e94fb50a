"""Reminders, lists and the agenda in a conversation. What can be undone is done at once."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from assistant.core.errors import InputError, ModelError, StoreError
from assistant.core.paths import timer_file
from assistant.core.records import Turn
from assistant.core.tasks import UNDO, UNDO_EXCHANGES, ListItem, Reminder
from assistant.dialogue.details import answered
from assistant.dialogue.library import choosing
from assistant.dialogue.move import Move
from assistant.dialogue.thread import Thread
from assistant.dialogue.waiting import Acted, ForDetail
from assistant.dialogue.wording import cancels, is_question, plain, says_no, says_yes
from assistant.language.terms import keywords, spelt_words, stems
from assistant.language.when.parts import When
from assistant.memory.home import Home
from assistant.tasks.actions.changing import perform, undo
from assistant.tasks.actions.clauses import POSSIBLE, SURE, Clause, Clauses
from assistant.tasks.actions.command import Command, Focus, Outcome, Question
from assistant.tasks.actions.resolving import Resolver
from assistant.tasks.planner import Planner
from assistant.tasks.zones import local_time

NAMES = ("reminders", "lists", "agenda")
INCOGNITO = "Tasks, remembering and forgetting aren't available in incognito. Start an ordinary conversation first."
BEYOND = (
    "I can't send, call, book, buy or switch anything, so none of that has been done. "
    "I can draft the words for you, or remind you to do it."
)
# These are said in passing, and so also tell of something that happened.
_ALSO_NEWS = ("did", "drop", "shift")
_OFFERED = "service-offered"
# A longer "no" goes on to say something else.
_LONGEST_NO = 4
_DIGRESSIONS_ALLOWED = 2
# Fitting what really is in the store, or following on from the last action, makes a request this much likelier.
_FITTING_ODDS = 3
_FAINT, _DOUBTFUL, _CERTAIN = 0.05, 0.35, 0.9
# A remark with fewer words than this is a pleasantry, which needs no reply and holds no fact.
_TELLING_WORDS = 2


@dataclass
class _Work:
    """What has come of a message so far."""

    focus: Focus
    outcomes: list[Outcome] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    commands: list[Command] = field(default_factory=list)
    rest: list[Clause] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


class Acting:
    def __init__(self, home: Home) -> None:
        self._home = home

    def read(self, thread: Thread, turn: Turn) -> list[Clause]:
        acted = thread.acted
        after_setting = acted is not None and acted.focus.label == "set" and turn.position - acted.position <= 2
        text = "\n".join(filter(None, map(plain, turn.text.splitlines())))
        return Clauses(self._home.models, local_time(self._home)).split(text, after_setting)

    def move(
        self, thread: Thread, turn: Turn, clauses: list[Clause], asked: ForDetail | None, *, busy: bool, claimed: bool
    ) -> Move | None:
        """None if the message asks for no action.

        `busy` says that another dialogue awaits an answer, and `claimed` that one knows the message by its wording.
        """
        text, acted = turn.text, thread.acted
        fresh = acted is not None and turn.position - acted.position <= 2 and not (busy or asked)
        work = _Work(replace(acted.focus, fresh=fresh) if acted else Focus())
        if asked and cancels(plain(text)):
            return self._ask(
                thread, _Work(work.focus, questions=[*asked.questions[1:]]), "All right, I've dropped that."
            )
        if asked and not claimed and (command := answered(self._home, asked.questions[0], clauses)):
            self._do(thread, turn, command, work)
            work.questions += asked.questions[1:]
            return self._told(thread, turn, work)
        if fresh and acted and acted.changes and _takes_back(plain(text), clauses):
            self._do(thread, turn, Command(label="undo", said=text), work)
            return self._told(thread, turn, work)
        agrees = fresh and len(clauses) == 1 and says_yes(plain(text))
        # "Yes please" asks for nothing more, whatever it may resemble.
        for place, clause in enumerate([] if agrees and not stems(text) else clauses):
            # What follows a question is most likely its answer.
            heeded = clause.likely >= POSSIBLE and (clause.kind.outright or not busy)
            command = Resolver(self._home, work.focus).command(clause) if heeded else None
            yields = command and (claimed or busy) and _yields(clause, command)
            if command and not yields and self._meant(thread, clause, command, work):
                if thread.incognito and command.action != "read":
                    return Move(dialogue=_name(command, []), say=INCOGNITO, may_tell_facts=False)
                self._do(thread, turn, self._completed(command, clauses[place:], work), work)
            else:
                work.rest.append(clause)
        if work.commands:
            work.questions += [one for one in (asked.questions if asked else ()) if one.slot != "which"]
            return self._told(thread, turn, work)
        if asked and says_no(plain(text)) and len(spelt_words(text)) <= _LONGEST_NO:
            return self._ask(
                thread, _Work(work.focus, questions=[*asked.questions[1:]]), "All right, I've dropped that."
            )
        if asked and says_yes(plain(text)):
            return self._ask(thread, _Work(work.focus, questions=[*asked.questions]), "")
        if agrees and acted and acted.changes:
            thread.acted = replace(acted, position=turn.position)
            return Move(dialogue=NAMES[bool(acted.focus.list_name)], say="All set.", may_tell_facts=False)
        return None

    def digress(self, thread: Thread, asked: ForDetail) -> str:
        """Note a message about something else, and return the words that lead back to the question."""
        if asked.digressions >= _DIGRESSIONS_ALLOWED or thread.waiting:
            return dropped(asked)
        thread.waiting = replace(asked, digressions=asked.digressions + 1)
        return f"Back to your request. {asked.questions[0].text}"

    def _meant(self, thread: Thread, clause: Clause, command: Command, work: _Work) -> bool:
        """Where the examples are in doubt, a chat model that has shown that it can choose is asked."""
        named = (command.targets or command.among or command.label == "when") and keywords(clause.subject)
        follows = work.focus.fresh and (command.targets or command.label == "more")
        planner = Planner(self._home)
        has_answer = command.action == "read" and not clause.topic and (planner.reminders() or planner.items())
        fits = _FITTING_ODDS if named or follows or has_answer else 1
        likely = clause.likely * fits / (clause.likely * fits + 1 - clause.likely)
        if not _DOUBTFUL <= likely < SURE:
            return likely >= SURE
        try:
            if (meant := choosing.confirms(self._home, clause.kind.description, likely, thread)) is not None:
                return meant
        except ModelError as error:
            work.notices.append(f"The chat model could not say what you meant, so I went by examples. {error}")
        return likely >= 1 / 2

    def _completed(self, command: Command, clauses: Sequence[Clause], work: _Work) -> Command:
        """ "At 8 and at 6, take the pills": reminders that are asked for together share what they lack."""
        if clauses[0].continues and work.commands:
            before = work.commands[-1]
            return _sharing(command, before)
        if command.action == "set" and not command.text and clauses[1:] and clauses[1].continues:
            after = Resolver(self._home, work.focus).command(clauses[1])
            return _sharing(command, after) if after else command
        return command

    def _do(self, thread: Thread, turn: Turn, command: Command, work: _Work) -> None:
        command, acted = replace(command, sources=(*command.sources, turn.id)), thread.acted
        work.commands.append(command)
        result: Outcome | Question
        try:
            if command.action != "undo":
                result = perform(self._home, command)
            elif acted and acted.changes and turn.position - acted.position <= 2 * UNDO_EXCHANGES:
                result = undo(self._home, acted.changes)
            else:
                result = Outcome(text="There is no change to a reminder or a list that I can take back.")
        except (InputError, StoreError) as error:
            if isinstance(error, StoreError) and not work.outcomes:
                raise
            result = Outcome(text=f"{error} Nothing was changed for “{command.said}”.")
        if isinstance(result, Question):
            work.questions.append(result)
        else:
            work.outcomes.append(result)
            work.focus = Focus(label=command.label, about=result.about, list_name=result.list_name, fresh=True)

    def _told(self, thread: Thread, turn: Turn, work: _Work) -> Move:
        changes = tuple(change for outcome in work.outcomes for change in outcome.changes)
        if work.outcomes:
            only_read = all(command.action == "read" for command in work.commands)
            kept = thread.acted.changes if thread.acted and only_read else ()
            thread.acted = Acted(turn.position, work.focus, changes or kept)
        said = "\n\n".join(outcome.text for outcome in work.outcomes)
        if changes:
            said += ("\n\n" if "\n" in said else " ") + UNDO
        if is_errand(work.rest):
            said, work.rest = f"{said}\n\n{BEYOND}".strip(), [one for one in work.rest if not is_errand([one])]
        if any(isinstance(new, Reminder) for _, new in changes):
            work.notices += self._offer()
        move = self._ask(thread, work, said)
        rest = [clause.text for clause in work.rest if len(keywords(clause.text)) >= _TELLING_WORDS]
        may_tell_facts = bool(rest) or any(command.label in _ALSO_NEWS for command in work.commands)
        move = replace(move, may_tell_facts=may_tell_facts, notices=tuple(work.notices))
        if any(self._needs_reply(text) for text in rest):
            return replace(move, say=None, follow_up=move.say or "", query=" ".join(rest))
        return move

    def _offer(self) -> list[str]:
        """With the first reminder, and never again."""
        if timer_file(self._home.folder).exists() or self._home.store.marker(_OFFERED):
            return []
        self._home.store.mark(_OFFERED, "yes")
        return ["Reminders fire while Kith is open. To get them when it is closed too, run `kith service install`."]

    def _needs_reply(self, text: str) -> bool:
        return is_question(text) or self._home.models.classify("requests", [text])[0].of("remark", "correction") < 0.1

    def _ask(self, thread: Thread, work: _Work, said: str) -> Move:
        if work.questions:
            thread.waiting = ForDetail(tuple(work.questions))
            said = f"{said}\n\n{work.questions[0].text}".strip()
        name = _name(work.commands[0], work.outcomes) if work.commands else NAMES[0]
        return Move(dialogue=name, say=said, may_tell_facts=False)


def is_errand(clauses: Sequence[Clause]) -> bool:
    return any(clause.label == "errand" and clause.likely >= SURE for clause in clauses)


def dropped(asked: ForDetail) -> str:
    said = " ".join(f"“{question.command.said}”" for question in asked.questions)
    return f"(I've dropped the unfinished request {said}. Nothing was changed.)"


def _takes_back(text: str, clauses: Sequence[Clause]) -> bool:
    """A bare "no" or "cancel that". "No, Friday" and "not the milk" are corrections."""
    if len(clauses) != 1:
        return False
    (clause,) = clauses
    if clause.likely < POSSIBLE or clause.kind.action == "undo":
        # "No worries" is no refusal.
        refuses = len(spelt_words(text)) == 1 or (clause.kind.action in ("undo", "drop") and clause.likely >= _FAINT)
        return cancels(text) or (says_no(text) and refuses and not clause.times)
    return clause.label == "drop" and not keywords(clause.subject) and cancels(text)


def _yields(clause: Clause, command: Command) -> bool:
    """ "Forget about Tom" is for memory though a reminder names him, and "remember to be brief" has no time."""
    if command.action == "set":
        return clause.likely < _CERTAIN or command.when == When()
    if command.label == "agenda" and not is_question(clause.text):
        return True  # A bare day is the answer that was asked for.
    fits = command.targets or command.action in ("add", "read")
    return clause.likely < _CERTAIN or not fits or (not clause.kind.outright and bool(keywords(clause.subject)))


def _sharing(command: Command, other: Command) -> Command:
    when, given = command.when, other.when
    if not (when.day or when.after or when.repeat):
        when = replace(when, day=given.day, repeat=given.repeat)
    if not (command.text or when.clock or when.part or when.after):
        when = replace(when, clock=given.clock, exact=given.exact, part=given.part)
    return replace(command, text=command.text or other.text, when=when)


def _name(command: Command, outcomes: Sequence[Outcome]) -> str:
    if command.label in ("agenda", "birthdays", "when"):
        return "agenda"
    changed = [new for outcome in outcomes[:1] for _, new in outcome.changes]
    about_lists = command.action in ("add", "tick") or command.label in ("lists", "remove", "clear")
    return "lists" if about_lists or any(isinstance(one, ListItem) for one in changed) else "reminders"
