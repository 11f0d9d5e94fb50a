"""Replacing "she", "it" or a bare name with whom or what the speaker means, so that a fact stands alone."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from assistant.persona.language.words import ADVERB, BEING, MEN, NAME, NUMBER, PET, WOMEN, has_verb, pattern

_KIND = rf"(?:(?:best|old|older|younger|little|big|baby|twin|new|eldest|oldest|youngest|rescue) )?{BEING}"
_MENTION = pattern(
    rf"\b(?:my|our|your) (?P<kind>{_KIND})\b(?:,? (?P<name>{NAME}))?"
    rf"|\b(?:have|got|adopted) (?:an?|(?P<count>{NUMBER})) (?:[\w-]+ ){{0,3}}?(?P<had>{_KIND})\b(?:,? (?:called |named )?(?P<called>{NAME}))?"
)
_INTRODUCED = pattern(
    rf"\b(?:my|our|have an?|got an?) (?P<kind>{_KIND})(?:,|'s name is| is called| is named| called| named)? (?P<name>{NAME})"
)
_BELONGING = pattern(
    rf"\bmy (?:(?:new|older|younger|little|big|two|three) )?((?:wife|husband|partner|(?:girl|boy)friend|(?:grand)?(?:son|daughter|kid)s?|(?:grand)?children|(?:sister|brother)s?|{PET}|car|truck|garden|farm|boat|job|wheelchair|hearing aids?|pacemaker|insulin pump|inhaler))\b(?![ -](?:in-law|interview|search))"
)
_OPINION = r"(?:love|like|hate|enjoy|adore|dislike|prefer|stand|eat|drink|play)s?"
_APPOSITION = pattern(rf"\bmy ((?:new |current )?(?!{BEING}\b)[a-z]+), ({NAME}(?: {NAME})*)(?=,|$)")
_NOT_THEM = pattern(rf",| (?:from|at|in|of|next door|me|you|I|my|an?|the|{NAME})\b")
_PLACE = pattern(rf"\b(?:in|from|to|near|around|at) ({NAME}(?: {NAME})*)")
_THING = pattern(
    rf"\b(?:my|your|(?:have|own|bought|got) an?) ((?:new |old )?(?!{BEING}\b)[\w-]+)(?=[,.?!]| (?:is|was|has|and|for|but)\b)"
)
_PRONOUN = pattern(rf"^(?P<pronoun>he|she|they|his|her|their)\b(?P<short>'s|'re|'ve)?(?= (?:{ADVERB} )*(?P<next>\w+))")


def acquaintances(facts: Iterable[str]) -> dict[str, str]:
    """How the speaker would spell out each name or belonging in their facts: "ana" is "My sister Ana".

    A name that two people share is left out.
    """
    meanings: dict[str, set[str]] = {}
    for text in facts:
        for short, full in _introduced(text):
            meanings.setdefault(short, set()).add(full)
    return {short: full.pop() for short, full in meanings.items() if len(full) == 1}


@lru_cache(maxsize=20_000)
def _introduced(text: str) -> tuple[tuple[str, str], ...]:
    people = [(m["name"].lower(), f"My {m['kind'].lower()} {m['name']}") for m in _INTRODUCED.finditer(text)]
    things = [(m[1].lower(), f"My {m[1]}") for m in re.finditer(r"^My ((?:\w+ )?\w+) (?:is|are)\b", text)]
    return (*people, *things)


def introductions(clause: str) -> list[str]:
    """What a question takes for granted by naming someone: "a gift for my sister Ana?"."""
    return [
        f"I have a {found['kind'].lower()} called {found['name']}"
        for found in _INTRODUCED.finditer(clause)
        if found[0].lower().startswith("my ") and not found["kind"].endswith("s")
    ]


def belongings(clause: str) -> list[str]:
    """What a remark takes for granted: "it's my husband's turn" tells of a husband."""
    if named := _APPOSITION.search(clause):
        return [f"My {named[1]} is {named[2]}"]
    found = [match[1].lower() for match in _BELONGING.finditer(clause)]
    return [
        f"I have {'' if re.search(r'[^s]s$|children$', kind) else 'an ' if kind[0] in 'aeiou' else 'a '}{kind}"
        for kind in found
    ]


def resolved(clause: str, before: str, known: Mapping[str, str]) -> str:
    """The clause with its subject, or a lone "it", spelled out from the words `before` it."""
    for subject in (r"(?:the )?(\w+ \w+)", r"(?:the )?(\w+)"):
        found = re.match(subject, clause, re.IGNORECASE)
        # "Sam from work" and "Sam Patel" may be another Sam; "Mark my words" is nobody.
        if found and found[1].lower() in known and has_verb(clause) and not _NOT_THEM.match(clause[found.end() :]):
            return known[found[1].lower()] + clause[found.end() :]
    if found := re.fullmatch(
        r"(?i)(?:that's|that is|which is) where (I (?:live|work|grew up|was born))(?: now)?", clause
    ):
        places = _PLACE.findall(before)
        return f"{found[1]} in {places[-1]}" if places else clause
    if re.search(r"(?i)\b(?:live|lived|living|work|worked|moved|born|grew up|based) here\b", clause) and (
        places := _PLACE.findall(before)
    ):
        return re.sub(
            r"(moved )?\bhere\b", lambda here: f"{'moved to' if here[1] else 'in'} {places[-1]}", clause, count=1
        )
    before = re.sub(NAME, lambda name: known.get(name[0].lower(), name[0]), before)
    if (found := _PRONOUN.match(clause)) and (who := _someone(found["pronoun"].lower(), before)):
        if found["pronoun"].lower() in ("his", "her", "their"):
            return who + ("'" if who.endswith("s") else "'s") + clause[found.end() :]
        perfect = found["next"] in ("been", "got", "had", "gone", "moved", "started")
        verb = {"'s": " has" if perfect else " is", "'re": " are", "'ve": " have"}.get(found["short"], "")
        return who + verb + clause[found.end() :]
    if found := re.match(rf"(?i)((?:I|we)(?:'ve)? (?:{ADVERB} |don't |can't )*\w+ )(it|him|her|them)\b(?! \w+ing)", clause):
        things = set(_THING.findall(before))
        opinion = re.search(rf"\b{_OPINION} ((?:[\w-]+ ){{0,2}}[\w-]+)[.,]?\s*$", before)
        if opinion and re.search(rf"{_OPINION} $", found[1]) and found[2] in ("it", "them"):
            return f"{found[1]}{opinion[1]}{clause[found.end() :]}"
        what = _someone(found[2], before) if found[2] != "it" else f"my {things.pop()}" if len(things) == 1 else None
        if what and (
            found[2] != "her"
            or not re.match(r" (?!to|in|on|at|for|every|last|a\b|so|and|from)\w", clause[found.end() :])
        ):
            return f"{found[1]}m{what[1:]}{clause[found.end() :]}"
    return clause


def _someone(pronoun: str, before: str) -> str | None:
    for found in reversed(list(_MENTION.finditer(before))):
        kind = (found["kind"] or found["had"]).lower()
        plural = bool(re.search(r"(?<!s)s$|children$", kind))
        other_sex = WOMEN if pronoun in ("he", "his", "him") else MEN
        if plural == (pronoun in ("they", "their", "them")) and (plural or not re.search(rf"\b{other_sex}\b", kind)):
            count = found["count"] if plural else None
            return " ".join(filter(None, ["My", count, kind, found["name"] or found["called"]]))
    return None
