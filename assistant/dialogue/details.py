"""Reading the answer to "When?", "What?" or "Which one?" about a reminder or a list."""

import re
from collections.abc import Sequence
from dataclasses import replace

from assistant.dialogue.wording import is_question, says_no, says_yes
from assistant.language.terms import keywords, term_set
from assistant.language.when.finding import mentions, without
from assistant.language.when.loose import loose_time
from assistant.language.when.parts import When
from assistant.memory.home import Home
from assistant.tasks.actions.anchoring import anchored
from assistant.tasks.actions.clauses import POSSIBLE, SURE, Clause
from assistant.tasks.actions.command import Command, Question
from assistant.tasks.actions.scheduling import text_and_time
from assistant.tasks.actions.targets import by_place, due_then, named_within, records
from assistant.tasks.planner import Planner
from assistant.tasks.zones import local_time


def answered(home: Home, question: Question, clauses: Sequence[Clause]) -> Command | None:
    """The command with what it lacked. None if the message is about something else."""
    if len(clauses) != 1:
        return None
    clause, command = clauses[0], question.command
    if question.slot == "which":
        return _chosen(home, command, clause)
    # "Remind me at five" answers the question. "Remind me at five to stir" is another request.
    own = (
        clause.likely >= SURE and clause.kind.outright and clause.is_whole and not _only_answers(home, question, clause)
    )
    if own and not (question.slot == "text" and clause.kind.action == command.action):
        return None
    if question.slot == "time":
        return _timed(home, command, clause)
    if not own and (is_question(clause.text) or says_yes(clause.text) or says_no(clause.text)):
        return None
    if command.action == "add":
        return replace(command, text=clause.subject if own else clause.text)
    text = clause.text if own else f"remind me to {clause.text}".replace("to to ", "to ", 1)
    text, when = text_and_time(Clause(text, mentions(text, local_time(home)), "set", 1))
    return replace(command, text=text, when=when.filled_from(command.when))


def _only_answers(home: Home, question: Question, clause: Clause) -> bool:
    """Alone, "Friday at six" may ask for the agenda and "buy twine" add to a list. After a question they answer it."""
    if question.slot == "time":
        return bool(clause.times) and not keywords(without(clause.text, clause.times))
    if question.command.action != "set" or clause.kind.action in ("set", "read") or clause.name:
        return False
    planner = Planner(home)
    return not named_within(clause.text, [*planner.reminders(), *planner.items()])


def _timed(home: Home, command: Command, clause: Clause) -> Command | None:
    clause, anchor = anchored(home, clause)
    when = text_and_time(clause)[1] if anchor else loose_time(clause.text, local_time(home))
    others = keywords(re.sub(r"\d+", "", without(clause.text, clause.times)))
    about_time = clause.likely >= POSSIBLE and clause.kind.action in ("set", "move", "snooze")
    if when == When() or not (about_time or (len(others) <= 1 and not is_question(clause.text))):
        return None
    return replace(command, when=when.filled_from(command.when), said=f"{command.said} {clause.text}")


def _chosen(home: Home, command: Command, clause: Clause) -> Command | None:
    among, now = records(home, command.among), local_time(home)
    shared = [
        len(term_set(one.text + " " + getattr(one, "list_name", "")) & set(keywords(clause.text))) for one in among
    ]
    found = [one for one, count in zip(among, shared, strict=True) if count == max(shared) > 0]
    if len(found) != 1:
        found = due_then(loose_time(clause.text, now), among, now) or by_place(clause.text, among)
    if every := not found and {"both", "all"} & term_set(clause.text) and not says_no(clause.text):
        found = among
    if not every and (len(found) != 1 or is_question(clause.text)):
        return None
    return replace(command, targets=tuple(one.id for one in found), among=())
