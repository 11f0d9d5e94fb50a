"""Questions about a named person: whether Kith knows them, and whether what matches was really true of them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from assistant.core.models import Models
from assistant.core.records import USER
from assistant.memory.passages import sentences
from assistant.memory.query import Query
from assistant.memory.ranking import Ranked, named_speakers
from assistant.memory.terms import keywords
from assistant.persona.language.words import BEING

_READ, _RENAMED = 8, 3
# By how much, in the reranker's logits, what is said of someone else must fit better for two people to be mixed up.
_MIXED_UP = 3.0
_GUESSING = re.compile(r"(?i)\b(?:would|might|likely)\b")
_SELF = re.compile(r"(?i)\b(?:I|me|my|we|our|us)\b")
_LISTENER = re.compile(r"(?i)\byour?\b|\?")
# "I'm so proud of you" is about the listener, and "I told you about my move" is not.
_OWN_NEWS = re.compile(r"\W*(?:I|My|We|Our)\b(?!'m (?:so |really )?(?:glad|proud|sorry|happy|sure)| bet| hope)")


def concerns_an_acquaintance(query: Query, found: Sequence[Ranked]) -> bool:
    """Whether the query asks for a fact about someone whom Kith knows only through the user, such as their sister."""
    if _GUESSING.search(query.text):
        return False
    if _speakers(query, found):
        return True
    told = " ".join(one.passage.text for one in found[:_READ] if one.passage.speaker == USER)
    return any(
        re.search(
            rf"(?i:\b(?:my|our) (?:\w+ )?{BEING})(?:,|'s name is| is| is called| is named)? {name}\b"
            rf"|\b{name} is (?:my|our)\b",
            told,
        )
        for name in re.findall(r"(?<=\s)[A-Z]\w+", query.text)
    )


def mixes_up_speakers(models: Models, query: Query, found: Sequence[Ranked]) -> bool:
    """Whether it asks about one imported speaker what was true of another.

    The reranker favours any passage that has the name, so the others' words are read again under that name.
    """
    named, read = _speakers(query, found), {one: one.relevance for one in found if one.relevance is not None}
    if len(named) != 1 or not read:
        return False
    (name,) = named
    topic = replace(query, subject=tuple(term for term in query.subject if term not in keywords(name)))
    own = [one for one in read if one.passage.speaker == name]
    others = [one for one in read if one.passage.speaker != name and _tells_of_itself(topic, one)]
    renamed = [f"{one.asked} {replace(one.passage, speaker=name).labelled}".strip() for one in others[:_RENAMED]]
    of_another = [read[one] for one in own if not _tells_of_itself(topic, one)]
    of_them = [read[one] for one in read if _tells_of_itself(topic, one) == (one in own)]
    of_another += models.reranker().score(query.text, renamed)
    return bool(of_another) and (not of_them or max(of_another) > max(of_them) + _MIXED_UP)


def _speakers(query: Query, found: Sequence[Ranked]) -> set[str]:
    return named_speakers(query, {one.passage.speaker for one in found if one.passage.kind != "document"})


def _tells_of_itself(topic: Query, found: Ranked) -> bool:
    """Whether the part of a turn that is on the topic is about its speaker, and not about their listener."""
    said = sentences(found.passage.text)
    theirs = [sentence for sentence in said if _LISTENER.search(sentence) and not _OWN_NEWS.match(sentence)]
    mine = [sentence for sentence in said if sentence not in theirs and _SELF.search(sentence)]
    lead = topic.coverage(" ".join([found.asked, *mine])) - topic.coverage(" ".join(theirs))
    return lead > 0 if lead else bool(found.asked) or len(mine) >= max(1, len(theirs))
