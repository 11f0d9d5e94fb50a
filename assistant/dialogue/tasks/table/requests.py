"""Telling a request to a service from other talk, by the words of its schema and the names in its table."""

import re
from collections.abc import Callable

from assistant.dialogue.tasks.schema import Intent, Schema, in_words
from assistant.dialogue.tasks.table.names import spot
from assistant.dialogue.tasks.table.synonyms import widened
from assistant.dialogue.tasks.table.table import Table, is_place
from assistant.dialogue.wording import LEAD, holds, opens
from assistant.language.sentences import request_sentences
from assistant.language.terms import stems

_COMMIT = r"book(?:ing)?|reserv(?:e|ing|ations?)|order|buy|purchase|rent|hire|borrow|schedule"
_SEEK = r"find(?:ing)?|search(?:ing)?|look(?:ing)? (?:for|up)|locate|recommend|suggest|show me|get me"
_WISH = (
    r"(?:(?:i|we)(?:'d|'m|'re|'ll| would| am| are| will)? (?:\w+ly |also |just )?"
    r"(?:need|want|like|love|wish|wanna|plan|planning|feel like|fancy|in the mood|craving|trying|hoping"
    r"|have(?= to))"
    r"|(?:i|we)(?:'m|'re| am| are| was)(?= looking| searching)|need|help|assist|let'?s|(?:can|could) (?:i|we))\b"
)
_ENQUIRES = (
    r"(?:are|is) there|any(?:where)?|where(?:'s| is| are| can| could| should)|do you know(?: of)? (?:an?|any|some)"
    r"|what(?:'s| is| are) (?:an?|some)|(?:what|which) \w+s (?:do you|are)"
)
_SOMEWHERE = r"places?|somewhere|anywhere|someplace|spots?|out|where"
_OTHER_WORK = (
    r"\b(?:write|review of|recipes?|cook|translate|poem|story|job|work(?:ing)? (?:at|in)|open(?:ing)? an?"
    r"|complain\w*|tips?)\b"
)
_GENERIC = stems(
    "find search look get make book reserve reservation buy given selected select choice popular service location"
    " date place category city available specific particular based user leading provider portal"
)


class Requests:
    """`table` is called only for a message that may name a record, since a large table is slow to read."""

    def __init__(self, schema: Schema, table: Callable[[], Table]) -> None:
        self._schema, self._table = schema, table
        self.examples = tuple(text for i in schema.intents for text in (i.description or in_words(i.name), *i.examples))
        self.searches = [intent for intent in schema.intents if not intent.is_transactional]
        self.commits = [intent for intent in schema.intents if intent.is_transactional]
        names = " ".join(in_words(intent.name).partition(" ")[2] for intent in schema.intents)
        self._things = stems(f"{names} {in_words(schema.service_name)}") - _GENERIC
        self._related = widened(self._things) | stems(" ".join(self.examples)) - _GENERIC
        self.commit = "|".join([_COMMIT, *(re.escape(in_words(i.name).split()[0]) for i in self.commits)])
        """A pattern for the verbs that ask for a transaction."""

    def names_its_things(self, text: str) -> bool:
        return bool(stems(text) & self._things)

    def requested(self, text: str) -> str | None:
        for clause in (
            part for whole in request_sentences(text) for part in (whole, *re.split(r", | so | and ", whole)[1:])
        ):
            if not opens(rf"{LEAD}(?:{_WISH}|{_SEEK}|{self.commit}|{_ENQUIRES}|make|get)\b", clause) or holds(
                _OTHER_WORK, clause
            ):
                continue
            # "A restaurant" is enough, and so is "somewhere to eat", but "something to eat" may ask for a recipe.
            pointed = holds(rf"\b(?:{self.commit}|{_SOMEWHERE})\b", clause)
            if stems(clause) & (self._related if pointed else self._things):
                return self._wanted(text)
            if pointed and holds(rf"\b(?:{_SEEK}|{self.commit})\b", clause) and self._names_a_record(clause):
                return self._wanted(text)
        return None

    def _names_a_record(self, text: str) -> bool:
        """As in "book Forno Lento" or "find a Thai place". A town alone could be about anything."""
        slots = {slot for intent in self._schema.intents for slot in intent.required_slots if not is_place(slot)}
        named = spot(text, self._table(), sorted(slot for slot in slots if self._table().kinds[slot] == "text"), {}, "")
        return bool(named) and (self._table().title in named or bool(holds(rf"\b(?:{_SOMEWHERE})\b", text)))

    def suspected(self, text: str) -> str | None:
        seeks = holds(rf"\b(?:{_SEEK}|{self.commit}|{_ENQUIRES})\b", text) and stems(text) & self._related
        wishes = holds(rf"\b{_WISH}", text) and stems(text) & self._things
        return self._wanted(text) if (seeks or wishes) and not holds(_OTHER_WORK, text) else None

    def _wanted(self, text: str) -> str:
        commits = self.commits and holds(rf"\b(?:{self.commit})\b", text)
        return closest(self.commits if commits else self.searches or self.commits, text).name


def closest(intents: list[Intent], text: str) -> Intent:
    return max(intents, key=lambda intent: len(stems(text) & stems(f"{in_words(intent.name)} {intent.description}")))
