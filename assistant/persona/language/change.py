"""The words with which people announce a change, and the sentences that test for one."""

import re

from assistant.persona.language.claim import Claim
from assistant.persona.language.words import ADVERB, NAME, NEGATION, pattern

ENDS = pattern(
    r"\b(?:no longer|any ?more|no more|used to|quit|stopped|g[ia]ven? up|g[ia]ven?"
    r" (?:\w+ ){0,3}(?:away|back(?! to (?:the|my) community))|sold"
    r"|got(?:ten)? rid|cancell?ed|deleted|left|dropped(?! to)|ditched|"
    r"died|passed away|put (?:\w+ ){0,3}(?:down|to sleep)|rehomed|lost|stolen|scrapped|total+ed|closed|shut down"
    r"|paid off|cut out|c[ao]me off|(?:went|gone) (?:right |completely )?off|'s gone|is gone|are gone|"
    r"finished|ended|done with|gr[eo]wn? out of|outgr[eo]wn?|recovered|cured|healed|cleared up|moved out|stepped"
    r" down|retired from|off the(?= \w)|packed in|shaved(?: off)?|donated|returned|got over)\b"
)
DEPARTS = pattern(
    r"\b(?:has |have |was |got )?(?:died|passed(?: away| on|\W*$)|put (?:\w+ ){0,3}(?:down|to sleep)|rehomed|sold"
    r"|lost (?=my|our)"
    r"|g[ia]ven? (?:\w+ ){0,3}away|ran away|left me|moved out|dumped|broke up)"
)
"""A person or pet leaving the speaker's life."""
REPLACES = pattern(
    r"\b(?:switch(?:ed)?(?= (?:to|from|my|over|me|\w+s)\b)|swapped|changed|replaced|traded|upgraded|moved|migrated"
    r"|transferred|converted|promoted|instead|"
    r"back to|from now on|(?:up|down) to|no more|any ?more)\b"
)
SWAPS = pattern(r"\b(?:switched|swapped|replaced|traded|upgraded|instead)\b")
HINTS = pattern(r"\b(?:(?<!right )now|nowadays|these days|again|finally|at last|became|turns out|actually)\b")
"""These mark additions as often as replacements."""
CORRECTS = pattern(
    r"\b(?:correction|typo|I meant|misspoke|my mistake|(?:was|(?:got|spel\w+|typed|had) \w+|the) wrong|scratch that"
    r"|I lied|mixed up)\b"
)
ADDS = pattern(
    r"\b(?:also|as well|(?:got|have|bought|adopted) (?:another|a second)|in addition|on the side|on top of|alongside)\b"
    r"|\btoo\b(?! (?!this|in\b|on\b|now|last|and|but|so\b|since)\w)"
)
ACQUIRES = pattern(
    r"(?:have |has )?(?:started|began|begun|took up|taken up|got|gotten|bought|adopted|joined|signed up|picked up"
    r"|found|made|ordered)\b"
)
PILES_UP = pattern(
    r"(?:have|has|own|keep|collect|speak|know|can|like|love|enjoy|hate|grow|play|(?:am|is)"
    r" (?:allergic|into|interested|learning))s?\b(?! been)"
)
"""Verbs whose objects accumulate: one more does not push out the last."""

TOPIC_HOLDS = {
    "work": "have a job",
    "study": "am a student",
    "love": "am in a relationship",
    "pregnancy": "am pregnant",
}


def no_longer(claim: Claim) -> str | None:
    return None if NEGATION.search(claim.state) else _with_adverb(claim, "no longer")


def still(claim: Claim) -> str:
    return _with_adverb(claim, "still") or claim.state


def _with_adverb(claim: Claim, adverb: str) -> str | None:
    state = re.sub(r"'ve got\b", " have", claim.state).replace("'m ", " am ").replace("'re ", " are ")
    state = re.sub(r"^(I|We)(?:'ve| have) been (.+?)(?: (?:for|since) .*)?\.$", r"I am \2.", state)
    state = re.sub(r"(?i)^these days | (?:now|these days)(?=\.)", "", state)
    found = re.match(r"((?:I|We)|(?!I |We )(?:\S+ ){0,5}?\S+) (am|is|are) (.+)", state)
    if found:
        return f"{found[1]} {found[2]} {adverb} {found[3]}"
    found = re.match(rf"(I|We|My \w+(?: {NAME})?) (?:(?!do ){ADVERB} )*(.+)", state)
    return f"{found[1]} {adverb} {found[2]}" if found else None
