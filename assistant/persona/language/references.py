"""Replacing "she", "it" or a bare name with whom or what the speaker means, so that a fact stands alone."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from assistant.persona.language.words import ADVERB, BEING, MEN, NAME, NUMBER, PET, WOMEN, has_verb, pattern

_KIND = rf"(?:(?:best|old|older|younger|little|big|baby|twin|new|eldest|oldest|youngest|rescue) )?{BEING}"
_MENTION = pattern(
    rf"\b(?:my|our|your) (?P<kind>{_KIND})\b(?:,? (?P<name>{NAME}))?"
    rf"|\b(?:have|got|adopted) (?:an?|(?P<count>{NUMBER}))"
    rf" (?:[\w-]+ ){{0,3}}?(?P<had>{_KIND})\b(?:,? (?:called |named )?(?P<called>{NAME}))?"
)
_INTRODUCED = pattern(
    rf"\b(?:my|our|have an?|got an?) (?P<kind>{_KIND})(?:,|'s name is| is called| is named| called| named)?"
    rf" (?P<name>{NAME})"
)
_BELONGING = pattern(
    rf"\bmy (?:(?:new|older|younger|little|big|two|three)"
    rf" )?((?:wife|husband|partner|(?:girl|boy)friend|(?:grand)?(?:son|daughter|kid)s?|(?:grand)?children"
    rf"|(?:sister|brother)s?|{PET}|car|truck|garden|farm|boat|job|wheelchair|hearing aids?|pacemaker|insulin pump"
    rf"|inhaler))\b(?![ -](?:in-law|interview|search))"
)
_OPINION = r"(?:love|like|hate|enjoy|adore|dislike|prefer|stand|eat|drink|play)s?"
_APPOSITION = pattern(rf"\bmy ((?:new |current )?(?!{BEING}\b)[a-z]+), ({NAME}(?: {NAME})*)(?=,|$)")
_NOT_THEM = pattern(rf",| (?:from|at|in|of|next door|me|you|I|my|an?|the|{NAME})\b")
_PLACE = pattern(rf"\b(?:in|from|to|near|around|at) ({NAME}(?: {NAME})*)")
_THING = pattern(
    rf"\b(?:my|your|(?:have|own|bought|got) an?) ((?:new |old )?(?!{BEING}\b)[\w-]+)(?=[,.?!]|"
    rf" (?:is|was|has|and|for|but)\b)"
)
_THAT_IS_WHERE = pattern(r"(?:that's|that is|which is) where (I (?:live|work|grew up|was born))(?: now)?")
_ITS_VALUE = pattern(rf"it(?:'s| is) (?:actually |really |now )?((?:\W?\d|{NAME}).*)")
_HERE = pattern(r"\b(live|lived|living|work|worked|moved|born|grew up|based) here\b")
_LEFT_OUT = pattern(r"\b(?:no|without|skip|avoid|hold|leave out) (?:the |any )?(\w+)|\bleave (?:the )?(\w+) out")
_ALLERGIC_TO_THAT = pattern(r"((?:I'm|I am) (?:\w+ly |very )?(?:allergic|intolerant) to )(?:it|them)")
_SHUNNED = pattern(rf"\b(?:avoid|{_OPINION}) ((?:[\w-]+ ){{0,2}}[\w-]+)\W*$")
_OBJECT = pattern(
    rf"((?:I|we)(?:'ve| have)? (?:{ADVERB} |don't |can't )*\w+ )"
    r"(it|him|them|her(?=$| (?:to|in|on|at|for|every|last|a|so|and|from)\b))\b(?! \w+ing)"
)
# After "he hates mint", "I love it" is about mint; after "for asthma", "I've had it" is about asthma.
_ANTECEDENTS = (
    (_OPINION, pattern(rf"\b{_OPINION} ((?:[\w-]+ ){{0,2}}[\w-]+)\W*$")),
    (
        r"(?:'ve had|have had|I have|suffer from)",
        pattern(r"\b(?:for|with|about) ((?:(?!an? |the |me\b)[\w-]+ ?){1,2}?)\W*$"),
    ),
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
    """The clause with its subject, or a lone "it" or "here", spelled out from the words `before` it."""
    spelled_out = re.sub(NAME, lambda name: known.get(name[0].lower(), name[0]), before)
    found = _known_subject(clause, known) or _place(clause, before)
    return found or _pronoun_subject(clause, spelled_out) or _pronoun_object(clause, spelled_out) or clause


def _known_subject(clause: str, known: Mapping[str, str]) -> str | None:
    for subject in (r"(?:the )?(\w+ \w+)", r"(?:the )?(\w+)"):
        found = re.match(subject, clause, re.IGNORECASE)
        # "Sam from work" and "Sam Patel" may be another Sam; "Mark my words" is nobody.
        if found and found[1].lower() in known and has_verb(clause) and not _NOT_THEM.match(clause[found.end() :]):
            return known[found[1].lower()] + clause[found.end() :]
    return None


def _place(clause: str, before: str) -> str | None:
    if not (places := _PLACE.findall(before)):
        return None
    if found := _THAT_IS_WHERE.fullmatch(clause):
        return f"{found[1]} in {places[-1]}"
    if found := _HERE.search(clause):
        preposition = "to" if found[1] == "moved" else "in"
        return f"{clause[: found.end(1)]} {preposition} {places[-1]}{clause[found.end() :]}"
    return None


def _pronoun_subject(clause: str, before: str) -> str | None:
    if (value := _ITS_VALUE.match(clause)) and (
        owned := re.search(r"(?i)\b(?:about|for) my ((?:\w+ )?\w+)\W*$", before)
    ):
        return f"My {owned[1]} is {value[1]}"
    found = _PRONOUN.match(clause)
    if not found or not (who := _someone(found["pronoun"].lower(), before)):
        return None
    if found["pronoun"].lower() in ("his", "her", "their"):
        return who + ("'" if who.endswith("s") else "'s") + clause[found.end() :]
    perfect = found["next"] in ("been", "got", "had", "gone", "moved", "started")
    verb = {"'s": " has" if perfect else " is", "'re": " are", "'ve": " have"}.get(found["short"], "")
    return who + verb + clause[found.end() :]


def _pronoun_object(clause: str, before: str) -> str | None:
    if re.fullmatch(r"(?:I'm|I am) (?:\w+ly |very )?(?:allergic|intolerant)", clause) and (
        food := _LEFT_OUT.findall(before)
    ):
        return f"{clause} to {''.join(food[-1])}"
    if (allergy := _ALLERGIC_TO_THAT.fullmatch(clause)) and (thing := _SHUNNED.search(before)):
        return f"{allergy[1]}{thing[1]}"
    if not (found := _OBJECT.match(clause)):
        return None
    start, pronoun, rest = found[1], found[2].lower(), clause[found.end() :]
    if pronoun in ("it", "them"):
        for verb, antecedent in _ANTECEDENTS:
            if re.search(rf"{verb} $", start) and (named := antecedent.search(before)):
                return f"{start}{named[1]}{rest}"
    things = set(_THING.findall(before))
    what = _someone(pronoun, before) if pronoun != "it" else f"my {things.pop()}" if len(things) == 1 else None
    return f"{start}m{what[1:]}{rest}" if what else None


def _someone(pronoun: str, before: str) -> str | None:
    for found in reversed(list(_MENTION.finditer(before))):
        kind = (found["kind"] or found["had"]).lower()
        plural = bool(re.search(r"(?<!s)s$|children$", kind))
        other_sex = WOMEN if pronoun in ("he", "his", "him") else MEN
        if plural == (pronoun in ("they", "their", "them")) and (plural or not re.search(rf"\b{other_sex}\b", kind)):
            count = found["count"] if plural else None
            return " ".join(filter(None, ["My", count, kind, found["name"] or found["called"]]))
    return None
