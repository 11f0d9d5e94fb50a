"""Between first-person facts and ATOMIC's wording, in which everything is about `PersonX`."""

import re

from assistant.language.person import forms, from_note, third_person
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
RELATIONS = tuple(_TEMPLATES)


def as_head(fact: str) -> str | None:
    """ "I walk my dog" as "PersonX walks PersonX's dog". None for a fact whose subject is not its speaker."""
    text = fact.rstrip(".").replace("'m ", " am ").replace("'ve ", " have ").replace("'re ", " are ")
    if not (found := re.match(r"(?:I|We) ([\w']+)( [\w']+)?(.*)", text)):
        return None
    first, second, rest = found[1], found[2] or "", found[3]
    adverb = second and not forms(first) and "'" not in first and first not in ("am", "are", "can", "will")
    verb = f"{first} {third_person(second.strip())}" if adverb else third_person(first) + second
    said = re.sub(r"\b(?:I|me|myself|we|us)\b", "PersonX", re.sub(r"\b(?:my|our)\b", "PersonX's", verb + rest))
    return f"PersonX {said}"


def as_sentence(relation: str, tail: str) -> str | None:
    """A tail as a first-person sentence. None for "none", and for a tail that does not fit its relation."""
    tail = re.sub(r"(?i)\bperson ?x\b", "PersonX", tail.strip(" ."))
    tail = re.sub(r"(?i)^(?:(?:PersonX|person ?y|he|she|they|others|x|y) )?(?:to )?", "", tail)
    if not re.fullmatch(r"[\w' -]{2,}", tail) or tail.lower() == "none" or "_" in tail:
        return None
    first, _, rest = tail.partition(" ")
    if not (len(tail.split()) <= 2 if relation.endswith(("Attr", "React")) else forms(first) or first == "is"):
        return None
    own = r"PersonX's|his|her|their" if relation.startswith("x") else "PersonX's"
    rest = re.sub(r"(?i)\bperson ?y\b", "someone", re.sub(rf"\b(?:{own})(?= )", "my", rest)).replace("PersonX", "me")
    text = _TEMPLATES[relation].format(first.lower())
    return sentence(f"{from_note(text, ['PersonX'])} {rest}")
