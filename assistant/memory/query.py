"""What a query asks for, as far as its wording shows."""

import re
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

from assistant.memory.passages import sentences
from assistant.memory.periods import Period, period_of
from assistant.memory.terms import fold, keywords, term_set, terms

# The encoders read little more than this, and a query's point is at one end or the other.
_QUERY_CHARS = 600
# The ways in which people ask about, state and change the commonest facts of a life.
_RELATED = [
    frozenset(keywords(group))
    for group in (
        "live moved relocated based address hometown city",
        "job work career profession occupation employer employed hired company",
        "name called",
        "age old born birthday turned",
        "car drive vehicle",
        "married wife husband spouse partner girlfriend boyfriend",
        "study degree major graduated university",
        "pet dog cat puppy kitten",
        "kids children son daughter",
        "sibling brother sister",
        "boss manager",
        "mother mom",
        "father dad",
        "diet vegan vegetarian",
        "allergy intolerant",
    )
]
# Asking about pets is asking about the dog, but asking about the dog is not asking about the cat.
_SPECIFIC = frozenset(keywords("dog cat puppy kitten son daughter brother sister wife husband girlfriend boyfriend"))
_YOUNG = {"dog": frozenset(keywords("puppy pup")), "cat": frozenset(keywords("kitten"))}
# A longer query has words enough of its own.
_FEW_KEYWORDS = 3
# A closing question with fewer keywords than this leans on the sentences before it.
_STANDS_ALONE = 5
# Words about the asking, not about what is asked.
_ASKING = frozenset(
    keywords(
        """remember remind recall tell mention say ask talk discuss chat conversation know please many long often kind
        type ago currently current previous earlier
        before now still really exactly ever thing anything something get wonder confirm happen initially originally
        typical usually recently lately frequently instead between since"""
    )
)
_RECKONING = re.compile(
    r"(?i)\bhow many (?:days|weeks|months|years|times|different)\b(?: (?:had |have )?passed)?"
    r"|\bin total\b|\b(?:the )?total(?: (?:number|amount) of)?\b|\bthe order of\b|\bcompared (?:to|with)\b"
    r"|(?<=\w )first(?=[,?])"
    r"|\b(?:(?:go|look|think|check)(?:ing)? (?:back|through|over)|follow(?:ing)? up)\b(?= \w+ (?:our|previous))"
    r"|\bI (?:think|wanted to)\b"
    r"|\bfrom (?:the )?(?:earliest|first)(?: to (?:latest|last))?"
)
_FOR_A_LIVING = re.compile(r"\bwhat do I do(?: for (?:a living|work)|(?=\W*$))", re.IGNORECASE)
QUOTED = re.compile(r'"([^"]+)"|“([^”]+)”|(?<!\w)\'([^\']{3,})\'(?!\w)')
_IDENTIFIER = re.compile(r"\w+(?:[-_./@:#]\w+)+")
_POLITE = re.compile(
    r"\b(?:can|could|would|do|will|thank) you\b|(?<!did )\byou(?:['’]d| would| can| could)? (?:recommend"
    r"|suggest|think)\b"
)
_THE_PAST = re.compile(
    r"\b(?:before|used? to|previous(?:ly)?|former(?:ly)?|earlier|originally|last|ago|ever|did|was|were|had)\b"
)


@dataclass(frozen=True, kw_only=True)
class Query:
    text: str
    """With the dialogue that it follows from, if any."""
    keywords: tuple[str, ...]
    """All that is searched for, related words included."""
    subject: tuple[str, ...]
    """The keywords of the query itself, less those that name a time or the asking."""
    phrases: tuple[str, ...]
    """Folded strings that should appear as written."""
    period: Period | None
    follows: bool
    own_turn: str = ""
    """The id of the turn that asks, which would otherwise be its own best match."""
    about_user: bool
    about_replies: bool
    about_past: bool
    asks_when: bool

    @property
    def point(self) -> str:
        """The closing question, if it can stand without the sentences that lead up to it, which mislead a reranker."""
        last = sentences(self.text)[-1]
        own = set(keywords(last)) - _ASKING
        return last if last.endswith("?") and len(own) >= _STANDS_ALONE and not self.follows else self.text

    def coverage(self, text: str) -> float:
        """The share of the subject that a text mentions, in those words or in related ones."""
        return 1 - len(self.missing(text)) / len(self.subject) if self.subject else 0.0

    def missing(self, text: str) -> list[str]:
        present = term_set(text)
        return [term for term in self.subject if present.isdisjoint(related(term))]


@lru_cache(maxsize=1000)
def related(term: str) -> frozenset[str]:
    """The term, and those that speak of the same matter."""
    group = next((group for group in _RELATED if term in group), frozenset())
    return _YOUNG.get(term, frozenset()) | {term} if term in _SPECIFIC else group | {term}


def read_query(message: str, now: datetime, follows: str = "") -> Query:
    """`follows` is the dialogue without which the message makes no sense."""
    own = " ".join(message.split())
    if len(own) > _QUERY_CHARS:
        own = f"{own[: _QUERY_CHARS // 2]} {own[-_QUERY_CHARS // 2 :]}"
    own = _FOR_A_LIVING.sub("What is my job", own)
    text = f"{follows} {own}".strip()
    plain = fold(text)
    period = period_of(own, now)
    beside_the_point = _ASKING.union(keywords(period.phrase) if period else ())
    subject = [term for term in keywords(_RECKONING.sub(" ", own)) if term not in beside_the_point]
    searched = {*keywords(text), *subject} or set(terms(text).split())
    if len(subject) <= _FEW_KEYWORDS:
        searched.update(*map(related, subject))
    phrases = ["".join(found) for found in QUOTED.findall(own)]
    phrases += [found for found in _IDENTIFIER.findall(own) if re.search(r"[\d_@/.]", found)]
    about_replies = bool(
        re.search(r"\b(?:you|your|our (?:\w+ )?(?:chat|conversation)|we (?:talk|discuss))", _POLITE.sub("", plain))
    )
    return Query(
        text=text,
        keywords=tuple(sorted(searched)),
        subject=tuple(subject),
        phrases=tuple(map(fold, phrases)),
        period=period,
        follows=bool(follows),
        about_user=bool(re.search(r"\b(?:i|my)\b", plain)) and not about_replies,
        about_replies=about_replies,
        about_past=bool(period or _THE_PAST.search(plain)),
        asks_when=bool(re.search(r"\b(?:when|how long|what (?:date|year|month))\b", plain)),
    )
