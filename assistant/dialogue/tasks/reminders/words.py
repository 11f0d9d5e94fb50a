"""How people ask for reminders, and which of their words are the time and which the text."""

import re
from datetime import datetime

from assistant.dialogue.wording import LEAD, holds, is_all, opens, sentences, stems
from assistant.tasks.when.finding import Mention, combined, mentions, without
from assistant.tasks.when.parts import When

_NOUN = r"(?:reminder|reminer|remider|alarm|alert|nudge|ping|timer|notification|heads.up|shout|poke|buzz|prod)"
_CLAUSE = (
    rf"(?:^|[.,;:!?–—]\s*|\s-+\s|\s(?=so |(?:and )?(?:please|pls|can you|could you) )){LEAD}"
    r"(?:(?:don'?t forget|remember|be sure) to (?=remind|nudge|ping|tell me))?"
)
_SURE = (
    r"(?:(?:remind|remnd|rmind|remid|remined|reming|reminde|nudge|nudg|prod|poke|nag)(?:ing)? (?:me|us)(?: again)?"
    r"|remind(?= to )|(?:set|setting|add|create|make|put|pop|stick|schedule|send|give|drop|leave|new"
    r"|(?:(?:i|we)(?:'?d|'ll| would| will| could| might)? )?(?:really )?(?:need|want|like|love|appreciate|use|do with)"
    r"|(?:can|could|may) i (?:get|have))(?: to (?:set|add|create|make))?(?: up| in)?"
    r"(?: me| myself)?(?: (?:an?|another|the|my))?(?: (?:new|quick|little|recurring|repeating|gentle))?"
    r" (?:reminder|reminer|remider|nudge)(?: up| in)?(?: set)?(?: for me| to myself)?"
    r"|reminder(?: please| pls)?(?=\s*(?:$|[:,–—-]|to |for |about ))|(?:don'?t|do not) let me forget"
    r"|make sure (?:that )?i (?:remember|don'?t forget|do not forget)|help me (?:to )?(?:remember|not forget)(?= to )"
    r"|(?:i(?:'d| would)? (?:need|want|like) to|(?:can|could) i) (?:be|get) reminded|i(?:'ll| will)? need reminding)"
)
# These ask for a reminder only when they come with a time.
_TIMED = (
    r"(?:(?:ping|bug|alert|notify|buzz|prompt|pester|message|text|chase|warn|badger) me|wake me(?: up)?|get me up"
    r"|(?:tell|ask|get) me(?= to )|let me know(?= to | when it'?s|\W*$)|(?:shout|yell|holler) at me|jog my memory"
    rf"|(?:(?:set|add|create|start|put|give me|send me|i need|i want|i'?d like)(?: up)? (?:an? |my |the )?{_NOUN})"
    r"|reminder|alarm(?= for|\W*$)|timer(?= for|\W*(?:please|pls)?\W*$)|check (?:in with|on|up on) me|make sure "
    r"(?:that )?i|note to self|help me remember"
    r"|(?:i (?:must|need to|have to|should|'?ve got to) |must |gotta )?(?:remember|not forget|don'?t forget)(?= to )"
    r"|i (?:mustn'?t|can'?t) forget)"
)
# "Remind me what I said" asks about the past.
_ASKS = (
    r"\W*(?:(?:again|quickly|briefly|real quick|please)\W+)?(?:(?:of|about) )?"
    r"(?:what|who|whom|whose|where|which|why|how|if|whether|when(?! it'?s| i (?:get|am|'m))|did|do i|is|was|were|are)\b"
)
_PAST = r"\b(?:you (?:said|told|mentioned|\w+ed|gave)|(?:we|i) (?:\w+ed|said|told|spoke)|name of|earlier|last time)\b"
_JOINT = (
    r"\W*(?:(?:please|pls|plz|again|for me)\W+)*(?:that (?=i |i'|we |it|the |my |\w+ (?:is|has|are)\b)|that"
    r"(?= \w+ \w+ )|to |about |of |for |re:? |saying |called |titled |that says |so (?:that )?i "
    r"(?:can |remember to |don'?t forget to )?|when it'?s time to )?"
)
_TAIL = (
    r"(?:(?:^|[\s,;.!?-]+)(?:please|pls|plz|thanks|thank you|thx|ty|cheers|ok(?:ay)?|(?:will|would|can|could) "
    r"(?:you|ya)|for me|if you can|kith|so|and))*[\s,;:.!?–—-]*$"
)
# In a longer message, "I must remember to" is thinking aloud, and its time is about something else.
_SENTENCES_OF_A_HINT = 2
_MASK = "\0"
_OF_THE_SUBJECT = r"(?:for|about|from|of|due|until|till)\b"

_ONE = r"(?:[\w':]+ ){0,5}?(?:reminders?|alarms?|nudges?)\b"
_REQUESTS = {
    "Cancel": rf"(?:cancel|delete|remove|drop|clear|scrap|kill|stop|ditch|turn off|switch off|get rid of|forget) {_ONE}"
    r"|(?:stop|quit) (?:reminding|nudging|nagging) me|(?:don'?t|no need to|you don'?t "
    r"(?:need|have) to) remind me (?:to|about)"
    rf"|i (?:don'?t|no longer) (?:need|want) (?:the|that|my) {_ONE}",
    "Move": rf"(?:move|change|reschedule|push|postpone|shift|delay|bump|snooze) {_ONE}|snooze\b(?! (?:button|is))",
    "List": r"(?:(?:show|list|see|view|check|read|display|tell|give|pull up|bring up|go through)(?: me| out)?|what"
    r"(?:'?s| are| is)"
    r"|(?:can|could|let) (?:i|me) see|when(?:'s| is))(?: all(?: of)?)?(?: (?:my|the|today's|tomorrow's))?"
    r"(?: (?:next|upcoming|current|active|pending))?"
    r" reminders?\b(?! app)|(?:what|which|how many) (?:\w+ )?(?:reminders|alarms) (?:do i|have|are|did|i)"
    r"|(?:(?:do i have|have i got|have i set|did i set|are there|is there|got) (?:any |an? )?|any )"
    r"(?:\w+ )?reminders?\b"
    r"|(?:my |upcoming )?reminders\W*$|what (?:are you|were you|did i ask you|have i asked you|will you"
    r"|am i).{0,25} remind",
}
ABOUT_REMINDERS = stems(
    "cancel delete remove drop clear scrap kill stop ditch turn switch rid forget quit reminding remind reminder alarm"
    " nudge nudging nagging don longer anymore more move change reschedule push postpone shift delay bump snooze back"
    " set make actually instead hey ok okay thanks kith"
)


def intent_of(text: str, now: datetime) -> str | None:
    """The intent that a message unmistakably asks for."""
    if holds(r"remind|alarm|nudg|nagging|snooze", text):
        for intent, pattern in _REQUESTS.items():
            if opens(rf"{LEAD}(?:{pattern})", text):
                return intent
    return "Add" if asks_for_reminder(text, now) else None


def asks_for_reminder(text: str, now: datetime) -> bool:
    if not holds(f"{_SURE}|{_TIMED}|{_NOUN}|(?:tell|ask|get|let) me|remember|forget", text):
        return False
    found = mentions(_timer_as_wait(text), now)
    bare = without(_timer_as_wait(text), [mention for mention in found if not mention.describing])
    timed = any(not mention.describing for mention in found)
    hinting = timed and len(sentences(text)) <= _SENTENCES_OF_A_HINT
    trigger = holds(rf"{_CLAUSE}(?:{_SURE}|{_TIMED})\b" if hinting else rf"{_CLAUSE}{_SURE}\b", bare)
    if not trigger and timed:
        trigger = holds(rf"(?<!\bto)(?<!\byou)(?<!\bthey) {LEAD}remind me(?: please| pls)?\W*$", bare)
    if not trigger:
        return bool(is_all(rf"{LEAD}(?:set (?:an? )?(?:alarm|timer)|wake me(?: up)?)", text))
    rest = bare[trigger.end() :]
    if opens(r"\W*(?:to|not to) ", rest) or not holds(r"remind(?:ing)? (?:me|us)", trigger[0]):
        return True
    if opens(_ASKS, rest) or (holds(_PAST, rest) and not (timed and opens(r" that ", rest))):
        return False
    return timed or bool(opens(r"\W*$| (?:about|that|later|please|i (?:need|have))\b", rest))


def split_request(text: str, now: datetime) -> tuple[str, When]:
    """The text and the time of a request. A time that belongs to the subject ("the 3pm meeting") stays in the text."""
    text = _timer_as_wait(text)
    found = mentions(text, now)
    masked = _masked(text, [mention for mention in found if not mention.describing])
    start, end = _request_span(masked)
    chosen = _scheduling(text, masked, found, start, end)
    when = combined(chosen)
    if when.before or not chosen:
        when = when.filled_from(combined(m for m in found if m not in chosen and (when.before or m.when.clock)))
    kept = _masked(text, chosen)
    after, before = _tidy(kept[end:], joint=True), _tidy(re.sub(r"(?i)^(?:no+|nope|yes)\b", "", kept[:start]))
    if not after or is_all(r"it|that|this|then|(?:do|of|about) (?:it|that|this|so)|later|me", after):
        before = re.sub(
            r"^(?:(?:i|we)(?:'ve| have)? (?:really )?(?:need|have|got|want|must|should)"
            r"(?: to\b|(?<=must)|(?<=should))|need to|gotta)\s*",
            "",
            before,
            flags=re.I,
        )
        unnamed = (
            "wake up"
            if holds(r"wake me|get me up", text)
            else (m[0].lower() if (m := holds("alarm|timer", text)) else "")
        )
        after = before or unnamed
    return after, when


def subject_of(text: str) -> str:
    """An answer to "what about?", without the words that lead into it."""
    return _tidy(text, joint=True)


def _timer_as_wait(text: str) -> str:
    """Rewrite "a timer for ten minutes" and "a ten minute timer" as "a timer in ten minutes"."""
    length = r"(?:[\w.]+|half an)[ -]?(?:hour|hr|min(?:ute)?|sec(?:ond)?)s?"
    text = re.sub(rf"\b({length}) (timer|reminder|alarm)\b", r"\2 in \1", text, flags=re.IGNORECASE)
    return re.sub(rf"\b(timer|reminder|alarm) for (?={length}\b)", r"\1 in ", text, flags=re.IGNORECASE)


def _request_span(masked: str) -> tuple[int, int]:
    """Where the words that ask are. They are sought with the times taken out, as in "set a (daily) reminder"."""
    bare = " ".join(masked.replace(_MASK, " ").split())
    trigger = holds(rf"{_CLAUSE}(?:{_SURE}|{_TIMED})\b", bare) or holds(rf"\b(?:{_SURE}|{_TIMED}|{_NOUN})\b", bare)
    if trigger is None:
        return 0, 0
    places = [place for place, char in enumerate(masked) if char not in (" ", _MASK)]
    first, last = (len(bare[:edge].replace(" ", "")) for edge in trigger.span())
    return places[first], places[last - 1] + 1


def _masked(text: str, hidden: list[Mention]) -> str:
    for mention in hidden:
        text = text[: mention.start] + _MASK * (mention.end - mention.start) + text[mention.end :]
    return text


def _scheduling(text: str, masked: str, found: list[Mention], start: int, end: int) -> list[Mention]:
    """The mentions that say when to remind: those beside the request, or else the last."""
    usable = [mention for mention in found if not mention.describing]
    beside = [
        m
        for m in usable
        if m.end > start and is_all(r"\W*(?:(?:please|pls|for me|again)\W*)?", masked[end : max(end, m.start)])
    ]
    beside = beside or [m for m in usable if m.end <= start and is_all(LEAD, text[: m.start])]
    # "At five, remind me that the shop shuts at noon": a statement keeps its own times.
    statement = beside and opens(r"\W*that\b", masked[end:].replace(_MASK, " ")) and beside[0].when.clock
    others = [mention for mention in reversed(usable) if mention not in beside and not statement]
    others.sort(key=lambda mention: bool(opens(_OF_THE_SUBJECT, text[mention.start :])))
    chosen = list(beside)
    for mention in others:
        have, more = combined(chosen), mention.when
        overlaps = (have.day and more.day) or (have.clock and (more.clock or more.part)) or (have.repeat and more.day)
        complete = have.after or (have.before and not more.before)
        if not chosen or not (
            overlaps
            or complete
            or holds(r"\bto $", text[: mention.start])
            or (opens(_OF_THE_SUBJECT, text[mention.start :]) and not (more.until or more.lasting))
        ):
            chosen.append(mention)
    return chosen


def _tidy(text: str, joint: bool = False) -> str:
    text = " ".join(re.sub(rf"{_MASK}+(?:\s*(?:sharp\b|\)))?", " ", text).split())
    text = re.sub(r"\s+(?=[,.;!?])|\($", "", text)
    lead = opens(_JOINT if joint else rf"\W*{LEAD}", text)
    text = re.sub(_TAIL, "", text[lead.end() if lead else 0 :], flags=re.IGNORECASE).strip()
    if holds(r'^[^"“”]*["”]$', text.lstrip('"“')):
        return text.strip('"“”')
    return text.removesuffix("'") if text.count("'") == 1 and not text.endswith("s'") else text
