"""Changing whose mouth a sentence is in: "I", "you" or "the user". Only pronouns and their verbs change."""

import re
from collections.abc import Mapping, Sequence

from assistant.language.terms import keywords

# Keywords enough for a message to make sense by itself.
_STANDS_ALONE = 7
_TO_SECOND = {"i am": "you are", "i was": "you were", "i'm": "you're", "i": "you", "my": "your", "me": "you"}
_TO_SECOND |= {"myself": "yourself", "mine": "yours", "our": "your"}
_TO_FIRST = {"you are": "I am", "you were": "I was", "you're": "I'm", "you": "I", "your": "my", "yours": "mine"}
_TO_FIRST |= {"yourself": "myself"}
_AGREEING = {"is": "am", "are": "am", "were": "was", "isn't": "am not", "doesn't": "don't", "hasn't": "haven't"}
FIRST_PERSON = re.compile(r"\b(?:I|me|my|mine|we|us|our)\b", re.IGNORECASE)
OF_ONESELF = re.compile(r"\b(?:I|my|we|our)\b", re.IGNORECASE)
"""Narrower: a "me" alone, as in "tell me", says nothing about its speaker."""
THIRD_PERSON = re.compile(r"\b(?:he|she|it|they|him|her|them|his|its|their)\b", re.IGNORECASE)


def leans_back(message: str) -> bool:
    """Whether a message may need the one before it: it is short, or has a pronoun."""
    return len(keywords(message)) <= _STANDS_ALONE or bool(THIRD_PERSON.search(message))


def second_person(text: str) -> str:
    """The user's words about themselves, as Kith would say them back."""
    return swapped(text, _TO_SECOND)


def first_person(text: str) -> str:
    """Words addressed to the user, as the user would say them."""
    return swapped(text, _TO_FIRST)


def swapped(text: str, swaps: Mapping[str, str]) -> str:
    """With whole words replaced, whatever their case. The keys are in lower case."""
    return re.sub(rf"(?i)\b(?:{'|'.join(swaps)})\b", lambda found: swaps[found[0].lower()], text.replace("’", "'"))


def as_named(text: str, name: str) -> str:
    """With its speaker called by a name. Verbs stay as they are."""
    owning = dict.fromkeys(("my", "our"), f"{name}'s")
    return swapped(text, dict.fromkeys(("i", "me", "myself", "we"), name) | owning).replace(" us ", f" {name} ")


def from_note(note: str, names: Sequence[str] = ()) -> str:
    """A note about the user ("User lives in Leeds", "Has a dog") in the first person. `names` are theirs."""
    if re.search(r"\b(?:I|[Mm]y|me)\b", note) and not re.search(r"(?i)\buser\b", note):
        return note
    opening = re.match(r"(?:\w+ly )?([A-Za-z']+) (?!(?:are|is|were|was|has|have)\b)", note)
    if opening and (_agreeing(opening[1]) != opening[1] or opening[1].lower() == "was"):
        note = f"User {note[0].lower()}{note[1:]}"
    user = "|".join([r"(?:the )?(?:user|human)", *map(re.escape, names)])
    if not re.search(rf"(?i)\b(?:{user})\b", note):
        return note
    note = re.sub(rf"(?i)\b(?:{user})'s\b", "my", note)
    note = re.sub(rf"(?i)^(?:{user}) ((?:\w+ly )?)([\w']+)", lambda found: f"I {found[1]}{_agreeing(found[2])}", note)
    if note.startswith("I "):
        note = re.sub(r"\b(?:his|their|her(?= \w))\b", "my", note)
        note = re.sub(r"\b(and|but) (\w+s)(?= \w)", lambda found: f"{found[1]} {_agreeing(found[2])}", note)
    return re.sub(rf"(?i)\b(?:{user})\b", "me", note)


def third_person(verb: str) -> str:
    """The form of a verb that goes with "she", given the one that goes with "I"."""
    known = {form: other for other, form in _AGREEING.items() if other not in ("are", "were")} | {"are": "is"}
    return known.get(verb) or (_inflected(verb, "VBZ") if forms(verb) & {"VB", "VBD"} == {"VB"} else verb)


def _agreeing(verb: str) -> str:
    return _AGREEING.get(verb.lower()) or (_inflected(verb, "VB") if "VBZ" in forms(verb) else verb)


def has_finite_verb(text: str) -> bool:
    """Whether a word after the first can be a sentence's verb."""
    return any(
        word.endswith("n't") or forms(word) & {"VBZ", "VBD", "VBP"}
        for word in re.findall(r"[\w']+", text)[1:]
        if word.islower()
    )


def is_common_word(word: str) -> bool:
    import lemminflect

    return bool(lemminflect.getAllLemmas(word.lower()))


def forms(word: str) -> set[str]:
    """The Penn tags (VB, VBD, VBG, VBN, VBZ) that a word can have as a verb."""
    import lemminflect  # Slow to load, and seldom needed.

    bases = lemminflect.getAllLemmas(word.lower()).get("VERB", ())
    spelled = (lemminflect.getAllInflections(base, upos="VERB") for base in bases)
    return {tag for inflections in spelled for tag, spellings in inflections.items() if word.lower() in spellings}


def _inflected(verb: str, tag: str) -> str:
    import lemminflect

    return str(next(iter(lemminflect.getInflection(lemminflect.getLemma(verb.lower(), "VERB")[0], tag)), verb))
