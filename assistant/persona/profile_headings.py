"""Which part of the profile a fact belongs to, told from its wording."""

import re

from assistant.core.profile import Heading
from assistant.persona.language.words import BEING

_I = r"\bi(?:'m| am|'d| would|'ve| have)?(?: (?:\w+ly|do|also|just|still|always|often|much|quite|very|so|now))*"
_NOT = r"(?:do not|don't|never|not|no longer)(?: \w+ly)?"
_PATTERNS: tuple[tuple[Heading, str], ...] = (
    (
        "instructions",
        rf"{_I} (?:{_NOT} )?(?:want|like|need|prefer|expect|ask|rather)(?: that| it when| it if)? you\b"
        r"|\b(?:prefer|like|want)s? (?:\w+ ){0,3}(?:answers|replies|responses)\b|\bcall me\b|\bto be called\b",
    ),
    (
        "constraints",
        r"allerg|intoleran|\bco?eliac|\bvegan\b|\bvegetarian\b|\bpesc[ae]tarian|\bkosher\b|\bhalal\b|\bdiabet"
        r"|\bteetotal"
        r"|\bcan(?:not|'t) tolerate\b|\bi(?:'m| am)? (?:on|follow) an? [\w -]+ diet\b|\bsober\b|\bpregnant\b"
        r"|wheelchair|\basthma|\bepilep|\w+-free diet|\bbudget\b|phobia|low tolerance|\bsensitiv(?:e|ity) to"
        rf"|{_I} (?:can't|cannot|can not|mustn't|must not|unable to|not allowed|must avoid|(?:have|need) to avoid)"
        rf"(?! (?:stand|wait|believe|bear))|{_I} {_NOT} (?:eat|drink|drive|fly|smoke|consume)\b"
        rf"|{_I} (?:refuse|strictly)",
    ),
    (
        "dislikes",
        rf"{_I} (?:hate|dislike|detest|despise|loathe|avoid|(?:can't|cannot) (?:stand|bear)|afraid|scared|opposed"
        rf"|terrified|tired of|averse"
        rf"|{_NOT} (?:like|enjoy|love|care for|want|a (?:big )?fan|into|keen|fond|interested))\b"
        r"|\b(?:aversion|fear of|uncomfortable with|not comfortable|and (?:avoid|dislike|hate))\b"
        r"|\bno interest\b|\bdistaste\b|\bdislike (?:for|of)\b"
        r"|\b(?:objection to|bias against|no-go|uninterested|won't consider|get (?:\w+ )?uncomfortable)\b"
        rf"|{_I} (?:won't|will (?:not|never)|{_NOT} (?:believe in|trust|support|do well))\b|\band never\b"
        r"|\b(?:not|n't) (?:for me|my (?:thing|style|cup of tea))\b|\bputs? me off\b|\b(?:sea|car|travel ?)sick"
        r"|\bmakes? me (?:feel )?(?:\w+ )?(?:uneasy|uncomfortable|anxious|nervous|sick|ill|nause\w+|dizzy|sneeze)\b"
        r"|\b(?:gives? me|triggers? my|upsets? my) (?:an? )?(?:\w+ )?"
        r"(?:migraine|headache|rash|stomach|heartburn|anxiety)"
        r"|\b(?:bores?|annoys?|irritates?|scares?|frightens?) me\b|\bsteer clear\b|\bstay away from\b"
        rf"|{_I} against\b|\bi find it (?:hard|difficult)\b"
        r"|\bi find .{0,80}\b(?:boring|annoying|tedious|stressful|overwhelming|distracting|un\w+ing|un\w+able)\b",
    ),
    (
        "preferences",
        rf"{_I} (?:prefer|rather|only|exclusively|insist|favou?r|value|prioriti[sz]e|opt|believe in"
        r"|\w+ (?:best|better))\b"
        r"|\bi find .{0,80}\b(?:more|most) \w+|\bi will only\b"
        rf"|\bpreference\b|\b(?:and|but|so) prefer\b|\bi (?:always|usually|never)\b|{_I} {_NOT} (?:wear|watch"
        r"|use|buy|read|listen|play|shop|do|go|take)\b",
    ),
    (
        "interests",
        rf"{_I} (?:interested|into|passionate|fascinated|curious|obsessed|(?:been )?learning|collect|play|follow"
        r"|practi[sc]e|an avid|a keen)\b|\bhobb(?:y|ies)\b|\b(?:spare|free) time\b",
    ),
    (
        "likes",
        rf"{_I} (?:like|love|enjoy|adore|fond|keen on|a (?:big |huge )?fan)\b(?! to (?:know|ask|see if))"
        r"|\bfavou?rite\b",
    ),
    (
        "biography",
        rf"\bmy name\b|{_I} (?:live|living|moved|work|working (?:as|at|for)|study|studied|studying|teach|grew up"
        r"|was born|come from|from|speak|married|single|divorced|engaged|retired|graduated|own"
        r"|\d+(?: years old)?\W*$)\b"
        rf"|\bi(?:'m| am) an? (?!bit|little|lot)|\bi have (?:an?|one|two|three|four|five|\d+) (?:\w+ )?{BEING}s?"
        rf"|\bmy (?:\w+ )?{BEING}s?(?:'s name)? (?:\w+ )?(?:is|are|lives|works)\b|\bmy (?:birthday|job)\b",
    ),
)
_HEADINGS = [(heading, re.compile(pattern)) for heading, pattern in _PATTERNS]
_NOT_BINDING = re.compile(
    r"^my (?!favou?rite|budget|diet|doctor)[\w' ]{1,30}? (?:is|are|has|have|can't)\b"
    r"|\b(?:no longer|am not|'m not) (?!able|allowed)"
)


def heading_of(text: str) -> Heading | None:
    """None for what is no part of a profile, such as a passing event."""
    plain = text.lower().replace("’", "'")
    found = next((heading for heading, pattern in _HEADINGS if pattern.search(plain)), None)
    # "My sister is vegan" and "I'm no longer vegan" bind nothing that the user does.
    return "biography" if found == "constraints" and _NOT_BINDING.search(plain) else found
