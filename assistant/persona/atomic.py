"""Between first-person facts and ATOMIC's wording, in which everything is about `PersonX`."""

import re

from assistant.language.person import as_named, forms, from_note, swapped, third_person
from assistant.language.sentences import sentence

_TEMPLATES = {
    "xAttr": "I am {}",
    "xEffect": "PersonX {}",
    "xIntent": "I want to {}",
    "xNeed": "I needed to {}",
    "xReact": "I feel {}",
    "xWant": "I want to {}",
    "oEffect": "Others {}",
    "oReact": "Others feel {}",
    "oWant": "Others want to {}",
}
_SPELLINGS = {f"person{gap}{letter}": f"Person{letter.upper()}" for gap in ("", " ") for letter in "xy"}
RELATIONS = tuple(_TEMPLATES)


def as_head(fact: str) -> str | None:
    """ "I walk my dog" as "PersonX walks PersonX's dog". None for a fact whose subject is not its speaker."""
    text = fact.rstrip(".").replace("'m ", " am ").replace("'ve ", " have ").replace("'re ", " are ")
    if not (found := re.match(r"(?:I|We) ([\w']+)( [\w']+)?(.*)", text)):
        return None
    first, second, rest = found[1], found[2] or "", found[3]
    adverb = second and not forms(first) and "'" not in first and first not in ("am", "are", "can", "will")
    verb = f"{first} {third_person(second.strip())}" if adverb else third_person(first) + second
    return f"PersonX {as_named(verb + rest, 'PersonX')}"


def as_sentence(relation: str, tail: str) -> str | None:
    """A tail as a first-person sentence. None for "none", and for a tail that does not fit its relation."""
    tail = swapped(tail.strip(" ."), _SPELLINGS)
    tail = re.sub(r"(?i)^(?:(?:PersonX|PersonY|he|she|they|others|x|y) )?(?:to )?", "", tail)
    if not re.fullmatch(r"[\w' -]{2,}", tail) or tail.lower() == "none" or "_" in tail:
        return None
    first, _, rest = tail.partition(" ")
    if not (len(tail.split()) <= 2 if relation.endswith(("Attr", "React")) else forms(first) or first == "is"):
        return None
    own = r"PersonX's|his|her|their" if relation.startswith("x") else "PersonX's"
    rest = swapped(re.sub(rf"\b(?:{own})(?= )", "my", rest), {"persony": "someone", "personx": "me"})
    text = _TEMPLATES[relation].format(first.lower())
    return sentence(f"{from_note(text, ['PersonX'])} {rest}")
