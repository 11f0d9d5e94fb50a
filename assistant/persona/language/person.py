"""Putting words into the first person: notes about "the user", and the "you" in a question."""

import re

from assistant.persona.language.words import (
    ADVERB,
    BEING,
    either,
    has_verb,
    inflect,
    lowered,
    verb_forms,
)


def from_note(note: str) -> str:
    """A line of another assistant's memory ("User lives in Leeds", "Has a dog", "Job: nurse") in the first person."""
    if found := re.fullmatch(r"([A-Za-z][a-z ]{1,24}): +(.+)", note):
        if not has_verb(found[2]) or "," in found[2]:
            return f"My {found[1].lower()} {'are' if re.search(r'[^su]s$', found[1]) else 'is'} {found[2]}"
        note = found[2]
    first = re.match(rf"(?:{ADVERB} )*([A-Za-z]+)", note, re.IGNORECASE)
    if (
        first
        and ("VBZ" in verb_forms(first[1]) or first[1].lower() in ("was", "doesn"))
        and not re.match(r"\w+ (?:are|is)\b", note)
    ):
        note = f"User {lowered(note)}"
    user = r"\b(?:the )?(?:user|human)" + ("" if re.search(r"(?i)\b(?:I|my|me)\b", note) else "|^(?:s?he|they)")
    if not re.search(rf"(?i)(?:{user})\b", note):
        return note
    # With someone else in the sentence, a later "he" or "she" may be that other person.
    subject = user if re.search(rf"(?i)\b{BEING}\b", note) else rf"{user}|\bs?he|\bthey"
    note = re.sub(rf"(?i)(?:{user})'s|\b(?:his|their|her(?= \w))\b", "my", note)
    note = re.sub(rf"(?i)(?:{subject}) ((?:{ADVERB} )*)([\w']+)", lambda m: f"I {m[1]}{_agreeing(m[2])}", note)
    if note.startswith("I "):
        note = re.sub(r"\b(and|but) (is|has|\w+s)(?= \w)", lambda m: f"{m[1]} {_coordinated(m[2])}", note)
    return re.sub(rf"(?i)(?:{user})\b", "me", note)


def turned_round(question: str) -> str:
    """Words addressed to the speaker, as the speaker would say them."""
    swaps = {
        "your": "my",
        "yours": "mine",
        "yourself": "myself",
        "you're": "I'm",
        "you've": "I've",
        "you": "me",
        "any": "",
    }
    question = re.sub(r"(?i)\b(when|where|that|if|while|before|after) you\b(?!')( were| are)?", _as_subject, question)
    return " ".join(
        re.sub(r"(?i)\b(?:you(?:'re|'ve|rself|rs|r)?|any)\b", lambda m: swaps[m[0].lower()], question).split()
    )


def _as_subject(found: re.Match[str]) -> str:
    return f"{found[1]} I" + {" were": " was", " are": " am"}.get(found[2], "")


def _agreeing(verb: str) -> str:
    irregular = {"is": "am", "are": "am", "were": "was", "isn't": "am not", "doesn't": "don't", "hasn't": "haven't"}
    return irregular.get(verb.lower()) or (inflect(verb, "VB") if "VBZ" in verb_forms(verb) else verb)


def _coordinated(word: str) -> str:
    common = re.fullmatch(
        either("is has works lives likes loves enjoys prefers uses wants owns plays speaks hates dislikes"), word
    )
    return _agreeing(word) if common else word
