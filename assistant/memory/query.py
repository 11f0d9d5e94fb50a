"""What a query asks for, as far as its wording shows."""

import re
from dataclasses import dataclass
from datetime import datetime

from assistant.language.sentences import sentences
from assistant.language.terms import fold, keywords, term_set, terms, words
from assistant.language.when.periods import Period, period_of

# The encoders read little more than this, and a query's point is at one end or the other.
_QUERY_CHARS = 600
# A closing question with fewer keywords than this leans on the sentences before it.
_STANDS_ALONE = 5
# Words about the asking, not about what is asked.
_ASKING = frozenset(keywords("remember remind recall tell mention say ask talk discuss chat conversation know please"))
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
    """All that is searched for."""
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
        """The share of the subject that a text mentions."""
        return len(term_set(text).intersection(self.subject)) / len(self.subject) if self.subject else 0.0


def read_query(message: str, now: datetime, follows: str = "") -> Query:
    """`follows` is the dialogue without which the message makes no sense."""
    own = " ".join(message.split())
    if len(own) > _QUERY_CHARS:
        own = f"{own[: _QUERY_CHARS // 2]} {own[-_QUERY_CHARS // 2 :]}"
    text = f"{follows} {own}".strip()
    plain = fold(text)
    period = period_of(own, now)
    beside_the_point = _ASKING.union(keywords(period.phrase) if period else ())
    subject = [term for term in keywords(own) if term not in beside_the_point]
    searched = {*keywords(text), *subject} or set(terms(text).split())
    phrases = ["".join(found) for found in QUOTED.findall(own)]
    phrases += [
        found
        for found in _IDENTIFIER.findall(own)
        if not found.replace("-", "").replace(":", "").replace("#", "").isalpha()
    ]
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
        about_user=not {"i", "my"}.isdisjoint(words(plain)) and not about_replies,
        about_replies=about_replies,
        about_past=bool(period or _THE_PAST.search(plain)),
        asks_when=bool(re.search(r"\b(?:when|how long|what (?:date|year|month))\b", plain)),
    )
