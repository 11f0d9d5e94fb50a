"""What kind of thing a message asks for, told from its wording: a small model can't be trusted to say."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from assistant.core.records import Turn
from assistant.core.text import shorten
from assistant.memory.passages import sentences
from assistant.memory.terms import keywords
from assistant.persona.profile_topics import TOPICS, topic_words

Kind = Literal["memory", "subjective", "objective", "remark"]

_OPENING = (
    r"^(?:(?:and|so|but|ok(?:ay)?|hey|hi|kith|also|then|now|please|by the way|btw|sorry|quick question)\b[\s,:!]*)*"
)
_WH = r"(?:whats?|which|whos?|whom|whose|wheres?|whens?|how)\b"
_ASKS = re.compile(
    rf"{_OPENING}(?:{_WH}|why\b|(?:is|are|am|was|were|do|does|did|can|could|should|would|will|have"
    r"|has) (?:i|you|we|my|it|there|the|s?he|they)\b"
    r"|(?:tell|remind|give|show|list|explain|write|summari[sz]e|translate|describe|define|find|make|name|help|suggest"
    r"|recommend|plan|pick|choose|compare|calculate|convert|fix|draft|create)\b)"
)
# These open like questions, and go on to state something.
_TELLS = re.compile(rf"{_OPENING}(?:(?:when|what|where|how) (?:i|we|my|our)\b|what an? |how \w+\W*!)")
_RECOLLECTS = re.compile(
    r"\byou (?:mentioned|recommended|suggested|told me)\b[^?]*\bwhat was\b"
    r"|\bremind me (?!to\b)|\b(?:do|can) you (?:still |happen to )?(?:remember|recall)\b"
    r"|\bdo you know (?:\w+ ){0,4}(?:my|i|me)\b(?! (?:can|could|should))"
    r"|\b(?:did|have) (?:i|we|you) (?:ever |already )?(?:tell|told|say|said|mention|talk|discuss|ask"
    r"|recommend|suggest|give|gave)"
    r"|\bi (?:mentioned|told you)\b[^?]*\b(?:was|were|did)\b[^.]*\?|\b(?:previous|last|earlier) (?:chat"
    r"|conversation|discussion)\b|\b(?:know|tell me|learn(?:ed|t)) about (?:me|myself)\b|\bwho am i\b"
    r"|\b(?:what|which|who|where|when|how)\b[^?]*\byou (?:told|said|mentioned|recommended|suggested|gave|provided)\b"
)
# "Can you remind me how to bleed a radiator?" asks for what anyone might know, unless it was said before.
_COMMON_KNOWLEDGE = re.compile(
    r"\bhow to\b|\bi (?:need|should|can|have to)\b|\btypically\b|\bdo you know (?:if|whether|any|of)\b"
)
_WAS_SAID = re.compile(r"\b(?:(?:you|i|we) (?:said|say|told|mentioned|recommended|suggested)|previous|earlier)\b")
_ADVICE = re.compile(
    r"\b(?:recommend\w*|suggest\w*|advice|advise|tips?|ideas?|options|should (?:i|we)"
    r"|(?:i|we) (?:should|could|might|can)"
    r"|help me|(?:can|could|shall) (?:i|we)|would you|do you think|must-\w+|worth|looking for|recipe"
    r"|ways to|itinerary|for me"
    r"|(?:what|which|where) (?:are|is|'s) (?:some|a good|good|the best)|what's (?:a good|the best)|what are some"
    r"|(?:what|where|which \w+) to \w+|what's for|would (?:be|suit|go|work)|any good|(?:best|good) way)\b"
    r"|\b(?:which|what) [\w -]{1,40} (?:is|are|ha(?:s|ve)) (?:the )?best\b"
    rf"|{_OPENING}(?:plan|pick|choose|(?:find|make|build) me|give me (?:a|an|some))\b"
)
_PAST_SELF = re.compile(r"\b(?:did|was|were|had) (?:i|we|my|our)\b|\bhave (?:i|we) (?!got\b)\w")
_HOW_TO = re.compile(
    r"\bhow (?:do|would) (?:i|we)\b(?! (?:usually|normally|like|take my|know \w+\W*$|get to work))"
    r"|\bdo (?:i|we) (?:need|have to)\b"
    r"|\b(?:what|where|who|when) do (?:i|we) (?:do (?:if|when|about|with|now|next)|find|start|begin|put"
    r"|say|tell|write|call|ask|contact)\b"
    r"|\bwrong\b|\bmissing\b|\bmy (?:rights|chances|odds|code|function|script|query|program|essay"
    r"|error)\b|\bmean\b|\bif (?:i|my)\b"
)
_ABOUT_SELF = re.compile(
    rf"\b{_WH}.*?(?:\b(?:do|did|am|was|have|had|are|were|will|would) (?:i|we)\b"
    r"|\b(?:gave|told|sent|take|took|cost) me\b"
    r"|(?:'s|\b(?:is|are|does|do|has|of)) (?:my|our|mine)\b|\bi(?:'ve| have)? \w+ed\b)"
    r"|\bmy\b.*\b(?:was|were|did)\b|\b(?:was|were|did)\b.*\b(?:my|our|i)\b|\b(?:what|where|who|when)s my\b"
    # A reckoning over one's own things, but no "What helps when I have a cold?"
    r"|\b(?:how many|total|number of|cost of|name of)\b(?:(?!\b(?:when|if|because|since|while|that|for)\b)[^?.])*?"
    r"\b(?:i (?:got|have|had|own|bought|made|took|saw|spent|paid|met|read)\b(?! to\b)|(?:are|is) there in my\b)"
    r"|\bhow long ha(?:ve|d) (?:my|our)\b"
    r"|\bi (?:did|was|used to)\b.*\b(?:previously|before|earlier|last \w+)\W*$|\bhave i ever\b"
    r"|\btell me (?:about |what |where |when )?my\b|\bam i allergic\b|\bdo i (?:have|own) (?:an?|any)\b"
)
_YES_OR_NO = re.compile(rf"{_OPENING}(?:do|did|am|was|have|had|is|are|does|has|were|why did) (?:i|we|my|our)\b")
_LEANS_BACK = re.compile(
    r"^(?:and|what about|how about)\b|\b(?:he|she|him|her|his|hers|they|them|their|it|its|that|there|those|one)\b"
)
# A message with more keywords than this stands on its own, whatever its pronouns.
_FOLLOW_UP_KEYWORDS = 3
_FOLLOWED_CHARS = 160
_READ_CHARS = 1200


@dataclass(frozen=True)
class Request:
    text: str
    kind: Kind
    """`memory` asks what Kith was told; the answer to a `subjective` request depends on who asks."""
    only_memory: bool = False
    """Whether nothing but memory could answer it, so that without evidence Kith should say that it doesn't know."""
    follows: str = ""
    """The dialogue that a follow-up such as "and her brother?" leans on."""


def read_request(text: str, before: Sequence[Turn] = ()) -> Request:
    kind, only_memory = _classify(text)
    plain = text.lower().strip()
    earlier = [turn.text for turn in before[-6:] if turn.role == "user"]
    if not (earlier and kind != "remark" and _is_follow_up(plain)):
        return Request(text, kind, only_memory)
    # A chain of follow-ups leans on the message that began it.
    chain = [earlier.pop()]
    while earlier and _is_follow_up(chain[0].lower()):
        chain.insert(0, earlier.pop())
    follows = " ".join(shorten(message, _FOLLOWED_CHARS) for message in chain)
    if before[-1].role == "assistant":
        names = re.findall(r"(?<=[a-z,] )[A-Z][a-z]+", before[-1].text[:_FOLLOWED_CHARS])
        follows = " ".join([follows, *dict.fromkeys(name for name in names if name not in follows)])
    inherited, _ = _classify(chain[0])
    return Request(text, inherited if kind == "objective" and inherited != "remark" else kind, False, follows)


def is_request(sentence: str) -> bool:
    """Whether it plainly asks for something."""
    return sentence.endswith("?") or bool(re.match(r"(?i)(?:please )?(?:tell|show|give|remind) me\b", sentence))


def asks_memory(sentence: str) -> bool:
    return (is_request(sentence) or sentence[-1:].isalnum()) and _classify(sentence)[0] == "memory"


def _is_follow_up(plain: str) -> bool:
    return (
        bool(_LEANS_BACK.search(plain))
        and len(keywords(plain)) <= _FOLLOW_UP_KEYWORDS
        and not re.search(r"\b(?:my|i)\b", plain)
    )


def _classify(text: str) -> tuple[Kind, bool]:
    if len(text) > _READ_CHARS:
        text = f"{text[: _READ_CHARS // 2]}\n{text[-_READ_CHARS // 2 :]}"
    plain = text.lower().replace("’", "'")
    asking = [
        sentence
        for sentence in sentences(plain)
        if "?" in sentence or (_ASKS.match(sentence) and not _TELLS.match(sentence))
    ]
    asked = " ".join(asking)
    if asking and _RECOLLECTS.search(plain):
        return "memory", bool(_WAS_SAID.search(plain)) or not _COMMON_KNOWLEDGE.search(asked)
    if not asking:
        wants = re.search(
            r"\b(?:looking for|recommendations|suggestions|advice|i(?:'m| am) (?:hungry|bored)"
            r"|i(?: need| want|'d like|'d love) (?:a|an|some)\w*)\b",
            plain,
        )
        return "subjective" if wants else "remark", False
    if _ADVICE.search(asked) and not (_PAST_SELF.search(asked) and not re.search(r"\bshould\b", asked)):
        return "subjective", False
    if _HOW_TO.search(asked):
        topics = {topic for topic, count in zip(TOPICS, topic_words(text), strict=True) if count}
        return "subjective" if topics - {"computers and gadgets"} else "objective", False
    if _ABOUT_SELF.search(asked) and not re.search(rf"{_OPENING}why\b", asked):
        # What comes with the question, such as pasted text, may itself hold the answer.
        return "memory", "\n" not in plain.strip()
    return "memory" if _YES_OR_NO.match(asked) or re.search(
        r"^(?:what|which|how).* my\b", asked
    ) else "objective", False
