"""Which of the real reminders and items a description means."""

import re
from collections.abc import Sequence
from datetime import datetime

import numpy as np

from assistant.core.models import Models
from assistant.core.tasks import ListItem, Reminder
from assistant.language.numbers import ORDINAL, number
from assistant.language.terms import keywords, terms
from assistant.language.when.parts import When
from assistant.memory.home import Home
from assistant.tasks.actions.command import Target
from assistant.tasks.lists import TO_DO

_JUDGED = 4
# NLI gives unrelated things well below this, and most paraphrases more.
_ABOUT_IT = 0.7
# "Two pints of milk" is the milk. With more words than that, it is something else that mentions it.
_SPARE_WORDS = 2


def described(models: Models, words: str, records: Sequence[Target], *, outright: bool) -> list[Target]:
    """Those that fit equally well: by their words, or else by meaning.

    Unless the request is `outright`, they must share a word, so that no ordinary message waits for NLI.
    """
    wanted = set(keywords(words)) or {words.lower()}
    own = {record.id: set(keywords(record.text)) or {record.text.lower()} for record in records}
    for fits in (wanted.__eq__, wanted.issubset, lambda has: has <= wanted and len(wanted - has) <= _SPARE_WORDS):
        if found := [record for record in records if fits(own[record.id])]:
            return found
    shared = {record.id: _shared(words, record) for record in records}
    if most := max(shared.values(), default=0):
        return [record for record in records if shared[record.id] == most]
    near = [record for record in records if outright or wanted & own[record.id]]
    if not (near and models.has("nli")):
        return []
    if len(near) > _JUDGED and models.has("embedder"):
        vectors = models.embedder().embed_queries([words, *(record.text for record in near)])
        near = [near[place] for place in np.argsort(-(vectors[1:] @ vectors[0]))]
    verdicts = models.nli().judge(
        [(f"Note: {record.text}.", f"The note is about {words}.") for record in near[:_JUDGED]]
    )
    return [record for record, verdict in zip(near, verdicts, strict=False) if verdict.entailment >= _ABOUT_IT]


def named_within(request: str, records: Sequence[Target]) -> list[Target]:
    """Those that any part of a request names. Its first word may be its verb, however that is spelt."""
    return [one for one in records if _shared(request.partition(" ")[2], one) or _shared(request, one)]


def _shared(words: str, record: Target) -> int:
    """How many words they share, where that shows them to be about one thing.

    A verb does not ("call Dad" is not "call Mum"), nor a word in another compound ("gas bill" is not "phone bill").
    """
    said, own = terms(words).split(), keywords(record.text)
    is_a_task = isinstance(record, Reminder) or record.list_name == TO_DO
    others = set(keywords(words)).difference(own)
    return sum(
        word in own[is_a_task:] and others.isdisjoint(said[max(0, place - 1) : place + 2])
        for place, word in enumerate(said)
    )


def achieved(models: Models, said: str, records: Sequence[Target]) -> list[Target]:
    """Those that a statement says were done, in other words than theirs: "rang the plumber"."""
    words = set(keywords(said))
    near = [record for record in records if words.intersection(keywords(record.text))][:_JUDGED]
    if exact := [record for record in near if words.issuperset(own := keywords(record.text)) and len(own) > 1]:
        return exact
    if not (near and models.has("nli")):
        return []
    verdicts = models.nli().judge([(f"I wrote: {said}", f"I did {record.text}.") for record in near])
    return [record for record, verdict in zip(near, verdicts, strict=True) if verdict.entailment >= _ABOUT_IT]


def due_then(when: When, records: Sequence[Target], now: datetime) -> list[Target]:
    def fits(due: datetime) -> bool:
        clock = when.clock is None or (when.clock[0] % 12, when.clock[1]) == (due.hour % 12, due.minute)
        part = when.clock or when.part is None or (when.part < 12) == (due.hour < 12)
        return when.day in (None, due.date()) and clock and bool(part)

    named = bool(when.day or when.clock or when.part)
    return [r for r in records if named and isinstance(r, Reminder) and fits(r.due_at.astimezone(now.tzinfo))]


def by_place(text: str, records: Sequence[Target]) -> list[Target]:
    """ "The second one", of those that were shown."""
    found = re.search(rf"(?i)(?:\b({ORDINAL}|last)(?= one| reminder| item|\W*$)|^(\d)\W*$)", text)
    if not found:
        return []
    said = (found[1] or found[2]).lower()
    return list(records[-1:] if said == "last" else records[number(said) - 1 : number(said)])


def records(home: Home, ids: Sequence[str]) -> list[Target]:
    """Those that can still be acted on, in the order given."""
    found: dict[str, Target] = {**home.store.get_many(Reminder, ids), **home.store.get_many(ListItem, ids)}
    return [found[id] for id in dict.fromkeys(ids) if id in found and found[id].status in ("waiting", "fired", "open")]
