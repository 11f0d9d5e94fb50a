"""How people talk about their lists."""

import re
from dataclasses import dataclass

from assistant.dialogue.wording import LEAD, SMALL_WORDS, holds, is_all, words

TO_DO, SHOPPING = "to-do", "shopping"

_TO_DO = r"(?:to[ -]?dos?|tasks?|chores|jobs)"
_SHOPPING = r"(?:shopping|shoping|grocery|groceries)"
_LIST = (
    rf"(?P<list>(?:(?:my|the|our|a|a new|today's) )?(?:(?:{_TO_DO}|{_SHOPPING})(?: ?list)?|(?:[\w'-]+ ){{0,2}}?lists?))"
)
_ITEMS = r"(?P<items>.+?)"
_ADD = (
    r"(?:add(?:ing)?|put(?:ting)?|stick|pop|chuck|throw|jot(?: down)?|write(?: down)?|note(?: down)?|append|include"
    r"|bung|slap|toss|i need|we need)"
)
_ENDING = (
    r"(?:\W+(?:too|as well|also|again|for (?:today|tomorrow|later|this week(?:end)?)|today|right now|so far"
    r"|at the moment))?"
)
_TICK = r"(?:tick|check|cross|mark|strike|scratch|knock)"
_PATTERNS = (
    (
        "Add",
        rf"{_ADD}(?: (?:something|some things|an item|a few things))? (?:to|on|onto) {_LIST}(?:\s*[:,-]\s*{_ITEMS})?",
    ),
    ("Add", rf"{_ADD} {_ITEMS}(?: down)? (?:to|on|onto|on to|in|into) {_LIST}"),
    (
        "Add",
        rf"(?:start|make|create|begin|new)(?: me)? (?P<list>(?:an? )?(?:new )?(?:{_TO_DO}|{_SHOPPING}) list"
        rf"|a new \w+ list)(?:(?:\s*:| with)\s*{_ITEMS})?",
    ),
    ("Add", rf"(?:(?:add(?: an?)?|new|for) )?{_LIST}(?:\s*(?::|\+=?| - )\s*(?:add )?|,? add ){_ITEMS}"),
    ("Add", rf"{_ITEMS} (?:(?:needs? to|should|can|has to) (?:go|be)|goes|go) (?:on|onto|in) {_LIST}"),
    (
        "Tick",
        rf"{_TICK} (?:off )?{_ITEMS}(?: as (?:done|bought|complete\w*))? "
        rf"(?:off(?: of| on| from)?|on|from|in) {_LIST}(?: as done)?",
    ),
    ("Tick", rf"{_TICK} (?:off |out ){_ITEMS}"),
    ("Tick", rf"{_TICK} {_ITEMS} (?:off|out|(?:as )?(?:done|bought|complete\w*|finished))"),
    (
        "Remove",
        rf"(?:remove|delete|take|drop|scrap|erase|get rid of|get) {_ITEMS} (?:from|off(?: of)?|out of|on) {_LIST}",
    ),
    ("Remove", rf"(?:remove|delete) {_ITEMS}"),
    ("Clear", rf"(?:clear(?: out)?|empty|wipe|delete|reset|erase)(?: everything (?:on|from|off))? {_LIST}"),
    (
        "Show",
        r"(?:what(?:'?s| is| are| else is| (?:do|have|did) (?:i|we) (?:still )?(?:have|got|put|need)| "
        r"(?:items|things) are)|(?:is there |do i have )?anything)(?: (?:still|left|currently|else))* "
        rf"(?:on|in) {_LIST}",
    ),
    (
        "Show",
        r"(?:(?:show|read|list|see|view|check|open|display|print|give|tell|pull up|bring up|go (?:over|through))"
        r"(?: me)?(?: out| back)?(?: all)?|(?:let me|can i|could i|i want to|i'?d like to) see|what"
        rf"(?:'?s| is| are)) (?:what(?:'?s| is) on )?{_LIST}(?: back| out)?(?: to me)?",
    ),
    (
        "Show",
        rf"(?:(?:is|are|did i (?:put|add)|do (?:i|we) have) .{{1,40}}? (?:already )?(?:on|to) |what does "
        rf"|how long is |how many (?:things|items) are on ){_LIST}(?: say| look like| already| yet)?",
    ),
    ("Show", rf"(?P<list>(?:my )?(?:(?:{_TO_DO}|{_SHOPPING}) list|to-?dos|lists))|what lists do i have"),
    ("Show", r"what (?:else )?do (?:i|we) (?:still )?(?:need|have) to (?P<list>buy|get from the shops?|get done)"),
)
# "Put X on the waiting list" is about the world, and "add 3 to the list" about a program.
NOT_KITHS = (
    r"\b(?:waiting|wait|mailing|guest|linked|python|sorted|black|white|short|naughty|above|previous|following|this"
    r"|that)\b"
)
_PRONOUN = r"(?:it|that|this|them|those|these)(?: one)?|some(?:thing| more| things)?"
_WANTING = (
    r"(?:(?:i|we)(?:'ve| have|'re| are|'m)? )?(?:(?:ran|run|running|almost|nearly|all|still|just) )*"
    r"(?:out of|low on|need(?: to)?|have to|bought|got|finished|did|done)(?: (?:more|some))? (?P<items>.+)"
)


@dataclass(frozen=True)
class ListRequest:
    intent: str
    name: str
    items: tuple[str, ...]
    sure: bool
    """Whether the words alone show that it is about one of Kith's lists."""


def parse(text: str) -> ListRequest | None:
    if not holds(rf"list|{_TO_DO}|{_SHOPPING}|{_TICK}|remove|delete|(?:need|have) to", text):
        return None
    # The request may follow a reason: "we're out of rice, put it on the list".
    for start in (0, *(joint.end() for joint in re.finditer(r"[,.;!–—] | - | so ", text))):
        for intent, pattern in _PATTERNS:
            if match := is_all(rf"{LEAD}(?:{pattern}){_ENDING}", text[start:]):
                return _request(intent, match.groupdict(), text[:start])
    return None


def _request(intent: str, said: dict[str, str | None], before: str) -> ListRequest | None:
    phrase, items = said.get("list") or "", said.get("items") or ""
    if holds(NOT_KITHS, phrase):
        return None
    name, vague = list_named(phrase), is_all(_PRONOUN, items)
    if vague:
        reason = is_all(LEAD + _WANTING, re.sub(r"\W*(?: so )?$", "", before))
        items = reason["items"] if reason else ""
    if intent == "Remove" and is_all("everything|all", items):
        intent, items = "Clear", ""
    own = holds(r"^(?:my|our|a new)\b", phrase) or (phrase.lower() == "the list" and (items or intent == "Show"))
    named = intent == "Add" and holds(r"^the \w+ list", phrase)
    standard = name in (TO_DO, SHOPPING) and holds(r"list|^(?:my|our)\b|to-?do|groceries|buy|shop|get|^task", phrase)
    return ListRequest(intent, name, items_in(items, name), bool(standard or own or named or said == {"list": None}))


def list_named(text: str, bare: bool = False) -> str:
    """The list that a phrase names, if any. With `bare`, it need not say "list"."""
    if holds(rf"\b{_TO_DO}(?:\b|list)|get done", text):
        return TO_DO
    if holds(rf"\b{_SHOPPING}|^buy|the shop", text):
        return SHOPPING
    named = holds(r"((?:[\w'-]+ ){0,2})list\b", text)
    own = [
        w
        for w in words(named[1] if named else text if bare else "")
        if w not in SMALL_WORDS | {"new", "today", "whole", "entire"}
    ]
    return " ".join(own) if len(own) <= 2 else ""


def items_in(text: str, name: str) -> tuple[str, ...]:
    """Split at commas. A to-do such as "call mum and dad" is not split at its "and" unless it ends a series."""
    if quoted := re.findall(r'["“]([^"”]+)["”]', text):
        return tuple(quoted)
    joint = r"[,;]\s+(?:and |& )?" + (r"| and | & | \+ " if name != TO_DO or ", " in text else "")
    parts = (
        re.sub(r"^(?:some|the) |\s(?:please|pls|too|as well)$", "", part.strip(" .!?'"), flags=re.I)
        for part in re.split(joint, text)
    )
    return tuple(part for part in parts if part)
