"""From a clause to a command: code reads its times, and checks it against what is really in the store."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from assistant.core.tasks import ListItem, Reminder
from assistant.language.terms import keywords, term_set
from assistant.language.when.finding import combined, mentions, without
from assistant.language.when.loose import loose_length, loose_time
from assistant.language.when.parts import When
from assistant.memory.home import Home
from assistant.tasks.actions.anchoring import anchored
from assistant.tasks.actions.clauses import SURE, Clause
from assistant.tasks.actions.command import Command, Focus, Target
from assistant.tasks.actions.scheduling import text_and_time
from assistant.tasks.actions.showing import coming
from assistant.tasks.actions.targets import achieved, by_place, described, due_then, named_within, records
from assistant.tasks.agenda.told import tells_of_a_day
from assistant.tasks.lists import SHOPPING, TO_DO, items_in, list_name
from assistant.tasks.planner import Planner
from assistant.tasks.zones import local_time

_USUAL_LISTS = {"buy": SHOPPING, "todo": TO_DO}
_CERTAIN = 0.97
_STILL_RINGING = timedelta(minutes=10)


class Resolver:
    def __init__(self, home: Home, focus: Focus) -> None:
        self._home, self._focus = home, focus
        self._planner, self._now = Planner(home), local_time(home)

    def command(self, clause: Clause) -> Command | None:
        """None if, with this store and after what was just said, the clause is no request after all."""
        # "They had no figs, got the pears though": only that part says what was done.
        part = clause.label == "did" and clause.core and not self._is_series(clause.text.partition(clause.core.text)[2])
        found = self._command(clause.core if part and clause.core else clause)
        if not (found and found.fits) and clause.core and (inner := self._command(clause.core)) and inner.fits:
            return inner
        # To say that nothing fits, it must at least be clear what was asked.
        return found if found and (found.fits or clause.share >= SURE) else None

    def _is_series(self, rest: str) -> bool:
        """Whether what follows is only "and" and another item."""
        named = set(keywords(rest))
        return rest.startswith(" and ") and any(set() < named <= term_set(one.text) for one in self._planner.items())

    def _command(self, clause: Clause) -> Command | None:
        asked = Command(label=clause.label, said=clause.text)
        match clause.kind.action:
            case "set":
                return self._setting(clause, asked)
            case "add":
                return self._adding(clause, asked)
            case "undo":
                # Once the talk has moved on, a bare "no" is about something else.
                return asked if self._focus.fresh or (self._focus.label and keywords(clause.text)) else None
            case "decline":
                return None
            case "read" if clause.times and clause.topic and tells_of_a_day(self._home, clause.text):
                return None
            case "read" if clause.label == "when":
                subject = without(clause.subject, mentions(clause.subject, self._now))
                named = (words for words in dict.fromkeys((subject, clause.topic)) if coming(self._home, words))
                return next((replace(asked, text=words) for words in named), None)
            case "read" if self._asks_of_something_else(clause):
                return None
            case "read":
                narrows = clause.label in ("reminders", "lists")
                return replace(asked, text=clause.subject, name=self._list(clause)) if narrows else asked
            case "reword" if clause.label == "swap" and not clause.name:
                # It names one thing, not two. If that is in the store, it is what is to go.
                dropping = self._closing(replace(clause, label="drop"), replace(asked, label="drop"))
                return dropping or self._rewording(clause, asked)
            case "reword":
                return self._rewording(clause, asked)
            case "move" | "snooze":
                return self._moving(clause, asked)
        return self._closing(clause, asked)

    def _asks_of_something_else(self, clause: Clause) -> bool:
        """A question about a thing is for memory, unless it also names a day, a list or a reminder."""
        if not keywords(clause.topic) or clause.likely >= _CERTAIN or (clause.times and clause.likely >= SURE):
            return False
        named = clause.label == "reminders" and self._named(clause.topic, self._planner.reminders(), clause)
        return not (named or self._list(clause))

    def _setting(self, clause: Clause, asked: Command) -> Command:
        """With a time and no subject, it is about the reminder that was just set, or has just fired."""
        clause, anchor = anchored(self._home, clause)
        text, when = text_and_time(clause)
        text = text if keywords(text) else anchor
        if not (text or clause.continues) and when != When():
            just_set = self._in_focus() if self._focus.fresh and self._focus.label in ("set", "move", "shift") else []
            if len(just_set) == 1:
                return replace(asked, label="move", when=when, targets=(just_set[0].id,))
            if (fired := self._planner.just_fired()) and self._now - fired.updated_at < _STILL_RINGING:
                return replace(asked, label="snooze", when=when, targets=(fired.id,), fired=True)
        return replace(asked, text=text, name=anchor * (when.day is None), when=when)

    def _list(self, clause: Clause) -> str:
        """A list that exists is known by any part of its name."""
        name, names = list_name(clause.name), {item.list_name for item in self._planner.items()}
        beside = clause.text[max(0, clause.spans.name[0] - len("list called ")) : clause.spans.name[1] + len(" list")]
        like = [other for other in names if set() < set(keywords(name)) <= set(keywords(other))]
        if name not in names and len(like) == 1:
            return like[0]
        return name if name in (*names, TO_DO, SHOPPING) or "list" in beside.lower() else ""

    def _adding(self, clause: Clause, asked: Command) -> Command | None:
        focus, name = self._focus, self._list(clause)
        start, end = clause.spans.subject
        quoted = re.search(r'["“].+["”]', clause.text)
        text = quoted[0] if quoted and quoted.start() <= end and start <= quoted.end() else clause.subject
        if not keywords(text):
            just_added = [one.id for one in self._in_focus() if isinstance(one, ListItem)]
            if name and focus.fresh and just_added and focus.label != "lists" and name != focus.list_name:
                return replace(asked, name=name, targets=tuple(just_added))
            text = ""
        if clause.label == "more" and not name and not (text and focus.fresh and focus.list_name):
            return None
        follows = focus.fresh and (clause.label, focus.list_name) != ("todo", SHOPPING)
        if not name and focus.list_name and (follows or clause.label not in _USUAL_LISTS):
            name = focus.list_name
        return replace(asked, text=text, name=name or _USUAL_LISTS.get(clause.label, TO_DO))

    def _rewording(self, clause: Clause, asked: Command) -> Command | None:
        found = self._in_focus() if self._focus.fresh and self._focus.label not in ("reminders", "lists") else []
        if clause.name:
            everything: list[Target] = [*self._planner.reminders(), *self._planner.items()]
            found = self._named(clause.name, found, clause) or self._named(clause.name, everything, clause)
        if len(found) != 1 or not keywords(clause.subject):
            return None
        text, when = text_and_time(clause)
        wrong = clause.name * (clause.label == "swap")
        return replace(asked, text=text, name=wrong, when=when, targets=(found[0].id,))

    def _moving(self, clause: Clause, asked: Command) -> Command | None:
        focus, (start, end) = self._focus, clause.spans.subject
        # "From 5 to 6": the last time is the new one, and any before it tell which reminder is meant.
        old, _, new = f"{clause.text[:start]} {clause.text[end:]}".rpartition(" to ")
        timed = re.search(r"(?i)\bin\b", new) or combined(mentions(new, self._now)).clock
        by = None if timed else loose_length(new)
        when = When() if by else loose_time(new, self._now)
        if not by and when == When():
            when = loose_time(old, self._now)
        by = -by if by and (clause.label == "earlier" or combined(clause.times).before) else by
        if not keywords(clause.subject) and focus.fresh and focus.label == "agenda" and when.day:
            return replace(asked, label="agenda")
        pool: list[Target] = [*self._planner.reminders()]
        if fired := self._planner.just_fired():
            if clause.label == "snooze" and not keywords(clause.subject) and not focus.fresh:
                return replace(asked, when=when, by=by, targets=(fired.id,), fired=True)
            pool += [fired] * (fired.status == "fired")
        if not (clause.kind.outright or by or when != When()):
            return None
        found = self._aimed(clause, replace(asked, when=when, by=by), pool, combined(mentions(old, self._now)))
        if found and not (found.targets or found.among) and clause.label == "snooze" and when != When():
            return self._setting(replace(clause, label="set"), replace(asked, label="set"))
        return replace(found, fired=True) if found and fired and found.targets == (fired.id,) else found

    def _closing(self, clause: Clause, asked: Command) -> Command | None:
        name, when = self._list(clause), combined(clause.times)
        reminders, items = self._planner.reminders(), self._planner.items(name or None)
        if clause.label in ("clear", "finish") and keywords(clause.subject):
            # A request that names something is never taken for the whole list.
            label = "remove" if clause.label == "clear" else "tick"
            return self._closing(replace(clause, label=label), replace(asked, label=label))
        if clause.label in ("clear", "finish"):
            names = {item.list_name for item in items}
            name = name or (names.pop() if len(names) == 1 else self._focus.list_name)
            return replace(asked, name=name, targets=tuple(item.id for item in items if item.list_name == name))
        if clause.label == "except":
            spared = [one for words in items_in(clause.subject) for one in self._named(words, items, clause)]
            rest = [item.id for item in items if spared and item not in spared and _same_list(item, spared[0])]
            return replace(asked, name=name, targets=tuple(rest), unfound=() if spared else (clause.subject,))
        if clause.label == "purge":
            chosen = due_then(when, reminders, self._now) if when.day else reminders
            if len(chosen) > 2 and {"both", "two"} & term_set(clause.text):
                chosen = sorted(chosen, key=lambda one: one.updated_at)[-2:] if not keywords(clause.subject) else chosen
            chosen = self._named(clause.subject, chosen, clause) if keywords(clause.subject) else chosen
            return replace(asked, targets=tuple(one.id for one in chosen))
        asked = replace(asked, name=name, when=when)
        if clause.label == "skip":
            return self._aimed(clause, asked, reminders, when)
        # "I've done that" ends a reminder too, but not a series.
        others = [one for one in reminders if clause.kind.action == "drop" or not one.repeat] * (not name)
        first, second = (reminders, items) if clause.label == "cancel" else (items, others)
        found = self._aimed(clause, asked, first, when)
        if (found and (found.targets or found.among)) or not second:
            return found
        other = self._aimed(clause, asked, second, when)
        return other if other and (other.targets or other.among) else found

    def _aimed(self, clause: Clause, asked: Command, pool: Sequence[Target], due: When) -> Command | None:
        """The command with its targets."""
        shown = [one for one in self._in_focus() if one in pool]
        subject = without(clause.subject, mentions(clause.subject, self._now))
        if clause.kind.action in ("move", "snooze") and subject.isdigit():
            subject = ""
        if placed := by_place(clause.text, shown) if not keywords(subject) or by_place(subject, shown) else []:
            return replace(asked, targets=(placed[0].id,))
        if not keywords(subject) and clause.label == "did":
            subject = clause.topic
        if not keywords(subject) and (within := named_within(clause.text, pool)):
            # The description was taken for a word of asking, as "call" may be.
            ids = tuple(one.id for one in within)
            return replace(asked, targets=ids) if len(ids) == 1 else replace(asked, among=ids)
        if not keywords(subject):
            return self._pointed(clause, asked, pool, shown, due)
        whole = any(set(keywords(subject)) <= set(keywords(one.text)) for one in pool)
        for words in [subject] if whole else items_in(subject):
            found = self._named(words, pool, clause)
            found = due_then(due, found, self._now) or found if len(found) > 1 else found
            if len(found) > 1 and not asked.among:
                asked = replace(asked, among=tuple(one.id for one in found))
            elif len(found) == 1:
                asked = replace(asked, targets=(*asked.targets, found[0].id))
            else:
                asked = replace(asked, unfound=(*asked.unfound, words))
        if not (asked.targets or asked.among) and clause.label != "did" and keywords(subject) != keywords(clause.topic):
            # Slang or a slip may have been taken for part of the description.
            found = named_within(clause.text, pool)
            asked = replace(asked, targets=(found[0].id,), unfound=()) if len(found) == 1 else asked
        if clause.label == "did" and not asked.targets:
            done = tuple(one.id for one in achieved(self._home.models, clause.text, pool))
            asked = replace(asked, targets=done, among=(), unfound=()) if done else asked
        return asked if asked.targets or asked.among or clause.kind.outright else None

    def _pointed(
        self, clause: Clause, asked: Command, pool: Sequence[Target], shown: list[Target], due: When
    ) -> Command | None:
        """For "it", "the 5pm one" or "my reminder"."""
        outright, focus = clause.kind.outright, self._focus
        if clause.label == "did" or not (outright or focus.fresh or clause.label == "skip"):
            return None
        said = set(keywords(clause.text))
        shown = [one for one in shown if said.issuperset(keywords(one.text))] or shown
        found = due_then(due, pool, self._now) or shown
        if not found and (outright or clause.label == "skip"):
            named_a_time = due != When() and clause.kind.action == "drop"
            found = (
                [] if named_a_time else [one for one in pool if outright or (isinstance(one, Reminder) and one.repeat)]
            )
        ids = tuple(one.id for one in found)
        together = (
            found == shown and clause.kind.action != "move" and focus.label not in ("reminders", "lists", "agenda")
        )
        if len(found) > 1 and not together:
            return replace(asked, among=ids)
        return replace(asked, targets=ids) if found or outright else None

    def _named(self, words: str, pool: Sequence[Target], clause: Clause) -> list[Target]:
        if clause.label == "did":
            # Having dealt with a thing is not having done all that mentions it, so its words must match.
            wanted = set(keywords(words))
            pool = [one for one in pool if wanted <= (own := set(keywords(one.text))) or own <= wanted]
        return described(self._home.models, words, pool, outright=clause.kind.outright)

    def _in_focus(self) -> list[Target]:
        return records(self._home, self._focus.about)


def _same_list(item: ListItem, other: Target) -> bool:
    return isinstance(other, ListItem) and item.list_name == other.list_name
